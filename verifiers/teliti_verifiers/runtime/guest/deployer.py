"""Install or upgrade an addon on a database that is in use: python -m guest.deployer."""

import logging
import threading
from typing import Any

from . import events, program

_STORED = """
    SELECT field.model, field.name, field.relation_table FROM ir_model_fields field
    JOIN ir_model model ON model.id = field.model_id AND model.transient IS NOT TRUE
    JOIN ir_model_data data ON data.model = 'ir.model.fields' AND data.res_id = field.id
    WHERE data.module = %s AND field.store AND field.name !~ '^(create|write)_(uid|date)$' ORDER BY 1, 2
"""
_UNFINISHED = "SELECT name FROM ir_module_module WHERE state LIKE 'to %%' ORDER BY name"


def work(job: program.Job) -> None:
    from odoo.modules.neutralize import neutralize_database
    from odoo.modules.registry import Registry
    from odoo.sql_db import db_connect
    from odoo.tools import config

    from .install import SchemaErrors
    from .smoke import try_out

    addon, database = job["addon"], config["db_name"][0]
    threading.current_thread().dbname = database  # type: ignore[attr-defined]
    with db_connect(database).cursor() as cursor:
        if job["rehearsal"]:
            neutralize_database(cursor)
        cursor.execute(_STORED, [addon])
        before = {field: _count(cursor, *field) for field in cursor.fetchall()}
    logging.getLogger("odoo.schema").addHandler(SchemaErrors(logging.ERROR))
    _blame_imports(addon, job["bystanders"])
    events.emit("turn", addon=addon)
    registry = Registry.new(database, install_modules=[addon], upgrade_modules=[addon])
    with registry.cursor() as cursor:
        cursor.execute(_UNFINISHED, [])
        if unfinished := [name for (name,) in cursor.fetchall()]:  # Odoo only logs this.
            raise RuntimeError(f"Odoo could not load {', '.join(unfinished)}")
        for (model, name, relation), count in before.items():
            if (lost := count - _count(cursor, model, name, relation)) > 0:
                events.emit("lost", model=model, field=name, count=lost)
    events.emit("installed", addons=list(registry.updated_modules))
    events.emit("collected", count=0)
    if job["rehearsal"] and addon in registry.updated_modules:
        events.emit("using")
        try:
            try_out(addon)
        except Exception as error:
            events.emit("use-broken", **events.describe(error))


def _count(cursor: Any, model: str, field: str, relation: str | None) -> int:
    """How many values a field holds."""
    from odoo.tools import SQL, sql

    table = relation or model.replace(".", "_")
    if not (sql.table_exists(cursor, table) if relation else sql.column_exists(cursor, table, field)):
        return 0
    cursor.execute(SQL("SELECT count(%s) FROM %s", 1 if relation else SQL.identifier(field), SQL.identifier(table)))
    return int(cursor.fetchone()[0])


def _blame_imports(addon: str, bystanders: list[str]) -> None:
    """An addon that has nothing to do with this one, and cannot be imported, lacks a library on this machine."""
    from odoo.modules import loading

    load = loading.load_openerp_module

    def announce(name: str) -> None:
        events.emit("turn", addon="" if name in bystanders else addon)
        load(name)
        events.emit("turn", addon=addon)

    loading.load_openerp_module = announce


if __name__ == "__main__":
    program.run(work)
