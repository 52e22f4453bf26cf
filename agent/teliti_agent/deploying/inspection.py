"""Find out, before anything is done, whether the target can take the module."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from teliti_agent.deploying.server import Declined, Session
from teliti_agent.deploying.target import Target
from teliti_verifiers import CannotJudge
from teliti_verifiers.environment.odoo import SERIES

_RIGHTS = """
    SELECT datallowconn, pg_get_userbyid(datdba), current_user, rolcreatedb OR rolsuper
    FROM pg_database, pg_roles WHERE datname = %s AND rolname = current_user
"""
_STORED = "SELECT store_fname FROM ir_attachment WHERE store_fname IS NOT NULL ORDER BY id DESC LIMIT 50"


@dataclass(frozen=True)
class Contents:
    """Of the target's database."""

    versions: dict[str, str]
    """Of each addon that is installed."""
    extensions: list[str]


def inspect_database(target: Target, session: Session) -> Contents:
    name = target.database
    if not (rights := session.rows(_RIGHTS, name)):
        raise CannotJudge(f"There is no database {name} at {session.address}.")
    [(is_open, owner, role, may_create)] = rights
    if not is_open:
        raise Declined(f"{name} is closed to connections. If a deployment was cut short, run that one again.")
    # Tables made by another role, even a superuser, would be closed to Odoo.
    if role != owner:
        raise CannotJudge(f"{name} belongs to the role {owner}, and the connection is {role}'s: connect as Odoo does.")
    if not may_create:
        raise CannotJudge(f"The upgrade is made on a copy, so {role} needs the right to make one: CREATEDB.")
    if session.rows("SELECT 1 FROM pg_replication_slots WHERE database = %s", name):
        raise Declined(f"{name} has a logical replication slot, which would not follow it to the upgraded copy.")
    with target.server.connect(name) as odoo:
        if odoo.rows("SELECT to_regclass('ir_module_module')") == [(None,)]:
            raise CannotJudge(f"{name} is not an Odoo database.")
        addons = odoo.rows("SELECT name, state, latest_version FROM ir_module_module ORDER BY name")
        stored = [file for (file,) in odoo.rows(_STORED)]
        extensions = [extension for (extension,) in odoo.rows("SELECT extname FROM pg_extension ORDER BY oid")]
    if waiting := [f"{addon} ({state})" for addon, state, _ in addons if state.startswith("to ")]:
        raise Declined(f"{name} has addons that wait for Odoo, and would go along: {', '.join(waiting[:5])}.")
    versions = {addon: str(version) for addon, state, version in addons if state == "installed"}
    if not versions.get("base", "").startswith(f"{SERIES}."):
        raise CannotJudge(f"{name} is not a database of Odoo {SERIES}: its `base` is {versions.get('base')}.")
    if stored and not any((target.filestore / file).exists() for file in stored):
        raise CannotJudge(f"The files of {name} are not in {target.filestore}: set data_dir, or ODOO_DATA_DIR.")
    if target.filestore.exists() and os.geteuid() not in (0, target.filestore.stat().st_uid):
        raise CannotJudge(f"{target.filestore} belongs to another user: deploy as the one that Odoo runs as.")
    return Contents(versions, extensions)


def inspect_folder(target: Target, module: Path, own_paths: Iterable[Path]) -> None:
    """`own_paths` are Odoo's."""
    live = target.addons / module.name
    if module.resolve().is_relative_to(live.resolve()) or target.addons.is_relative_to(module.resolve()):
        raise Declined(f"{live} is, or lies with, the module itself. Deploy from a copy outside {target.addons}.")
    if live.is_symlink() or os.path.lexists(live / ".git"):
        raise Declined(f"{live} is a link or a git repository, which a deployment would replace. Move it away first.")
    if live.exists() and not (live / "__manifest__.py").is_file():
        raise Declined(f"{live} is there already, and is no module.")
    for folder in (*own_paths, *target.addons_paths[: target.addons_paths.index(target.addons)]):
        if (folder / module.name / "__manifest__.py").exists():
            raise Declined(f"Odoo would load {folder / module.name}, which comes before {target.addons}.")
    if unwritable := [each for each in (target.addons, live) if each.exists() and not os.access(each, os.W_OK)]:
        raise CannotJudge(f"Cannot write in {unwritable[0]}.")
