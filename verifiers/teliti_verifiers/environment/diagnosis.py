"""The state of each part that verification needs, found without setting anything up."""

import os
import platform
import shutil
import sys
from collections.abc import Callable
from typing import Literal, NamedTuple

from teliti_verifiers.environment import system
from teliti_verifiers.environment.cache import cache_dir
from teliti_verifiers.environment.libraries import find_python
from teliti_verifiers.environment.odoo import find_odoo
from teliti_verifiers.environment.postgres import OTHERWISE, find_postgres
from teliti_verifiers.environment.sandbox import OPT_OUT, open_sandbox
from teliti_verifiers.errors import CannotJudge


class Row(NamedTuple):
    part: str
    state: Literal["ready", "later", "broken"]
    """Teliti sets up what is `later` when it is first needed. What is `broken` needs the user."""
    detail: str


def diagnose() -> list[Row]:
    checks = {
        "Cache": _cache,
        "Odoo": _odoo,
        "Odoo's Python": _libraries,
        "PostgreSQL": _postgres,
        "Sandbox": _sandbox,
    }
    rows = [Row("Python", "ready", f"{platform.python_version()}, {sys.executable}")]
    for part, check in checks.items():
        rows += examine(part, lambda: [_row(part, check())])  # noqa: B023 (it is called at once)
    return rows


def examine(part: str, check: Callable[[], list[Row]]) -> list[Row]:
    """One part's fault must not hide the state of the others."""
    try:
        return check()
    except (CannotJudge, OSError) as error:
        return [Row(part, "broken", str(error))]


def _row(part: str, detail: str | None) -> Row:
    return Row(part, "ready", detail) if detail else Row(part, "later", "set up when it is first needed")


def _cache() -> str:
    nearest = next(path for path in (cache_dir(), *cache_dir().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise CannotJudge(f"Cannot write to {cache_dir()}: set TELITI_CACHE.")
    return f"{cache_dir()}, {shutil.disk_usage(nearest).free / 1e9:.0f} GB free"


def _odoo() -> str | None:
    odoo = find_odoo()
    return f"{odoo.series}, {odoo.package}" if odoo else None


def _libraries() -> str | None:
    python = find_python()
    return str(python.executable) if python else None


def _postgres() -> str | None:
    if found := find_postgres():
        return f"{found.version}, {found.binaries}"
    system.check_installable("postgresql", OTHERWISE)
    return None


def _sandbox() -> str | None:
    if bwrap := shutil.which("bwrap"):
        with open_sandbox():
            return f"bubblewrap, {bwrap}"
    system.check_installable("bubblewrap", OPT_OUT)
    return None
