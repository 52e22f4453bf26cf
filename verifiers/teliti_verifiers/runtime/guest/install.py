"""Install addons as `odoo -i` does, and say whose turn it is so that a failure can be blamed."""

import logging
import threading
from typing import Any
from unittest.mock import patch

import odoo.service.server
from odoo.modules import db, loading
from odoo.modules.module import Manifest, initialize_sys_path
from odoo.modules.module_graph import ModuleGraph
from odoo.modules.registry import Registry
from odoo.sql_db import db_connect
from odoo.tools import config

from . import events


class SchemaErrors(logging.Handler):
    """Odoo only logs a constraint that PostgreSQL refuses, and carries on without it."""

    def emit(self, record: logging.LogRecord) -> None:
        events.emit("refused", text=str(record.msg))


def configure(config_file: str, addons: str) -> None:
    config.parse_config(["--config", config_file], setup_logging=True)
    initialize_sys_path()
    # Not through the configuration, which drops a folder unless it holds a well-formed addon.
    odoo.addons.__path__.append(addons)
    odoo.service.server.load_server_wide_modules()


def import_installed() -> None:
    """Import the template's addons in the order that an install would, which comes to them before any new one."""
    with db_connect(config["db_name"][0]).cursor() as cursor:
        if not db.is_initialized(cursor):
            return
        cursor.execute("SELECT name FROM ir_module_module WHERE state = 'installed'")
        graph = ModuleGraph(cursor, mode="update")
        graph.extend([name for (name,) in cursor.fetchall()])
    for addon in graph:
        loading.load_openerp_module(addon.name)


def install(names: list[str], foreign: list[str]) -> list[str]:
    """Install `names`, and return all that is installed. The database knows every addon but the `foreign` ones."""
    database = config["db_name"][0]
    threading.current_thread().dbname = database  # type: ignore[attr-defined]
    if foreign:
        logging.getLogger("odoo.schema").addHandler(SchemaErrors(logging.ERROR))
        _follow(foreign)
    registry = Registry.new(database, install_modules=names)
    with registry.cursor() as cursor:
        cursor.execute("SELECT name FROM ir_module_module WHERE state = 'installed'")
        installed = [name for (name,) in cursor.fetchall()]
    events.emit("installed", addons=installed)
    return installed


def _follow(foreign: list[str]) -> None:
    from odoo.addons.base.models.ir_module import IrModuleModule

    update_list, load = IrModuleModule.update_list, loading.load_openerp_module
    reached = False

    def list_foreign(self: Any) -> Any:
        # Reading Odoo's 600 manifests again would take longer than installing a small module.
        IrModuleModule.update_list = update_list
        events.emit("turn", addon=foreign[-1])
        manifests = list(filter(None, map(Manifest.for_addon, foreign)))
        with patch.object(Manifest, "all_addon_manifests", lambda: manifests):
            return update_list(self)

    def announce(name: str) -> None:
        nonlocal reached
        reached = reached or name in foreign
        if name in foreign or not reached:
            events.emit("turn", addon=name if reached else "")
        load(name)

    IrModuleModule.update_list, loading.load_openerp_module = list_foreign, announce
