"""Template databases: stopped clusters in the cache, each with a set of Odoo's own addons installed.

A run copies one and starts its own server on the copy, so runs share nothing that can be written. Other addons are
never kept in a template: they are code under verification, and they change.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from teliti_verifiers.environment.cache import MARKER, cache_dir, provide
from teliti_verifiers.environment.progress import step
from teliti_verifiers.environment.sandbox import open_sandbox
from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.runtime.trial import Stack, Trial

FORMAT = 1
_NOT_INSTALLED = {"static", "i18n", "tests", "__pycache__", ".git"}


@dataclass(frozen=True)
class Template:
    folder: Path
    asked: frozenset[str]
    installed: frozenset[str]
    """With what Odoo adds by `auto_install`, as it does on any database."""


def template_for(stack: Stack, addons: Iterable[str], confined: bool = True) -> Path:
    """Return the template that holds just these addons, which include their own dependencies."""
    return _template(stack, f"templates/{fingerprint(stack)}", frozenset({"base", *addons}), confined)


def find_template(stack: Stack, addons: Iterable[str]) -> Path | None:
    """What `template_for` would return, or None if it would have to build it."""
    return _complete(_cached(f"templates/{fingerprint(stack)}"), frozenset({"base", *addons}))


def _complete(templates: list[Template], wanted: frozenset[str]) -> Path | None:
    return min((each.folder for each in templates if each.asked <= wanted <= each.installed), default=None)


def _template(stack: Stack, family: str, wanted: frozenset[str], confined: bool) -> Path:
    fitting = [template for template in _cached(family) if template.asked <= wanted]
    if complete := _complete(fitting, wanted):
        return complete
    if not fitting and wanted != {"base"}:
        _template(stack, family, frozenset({"base"}), confined)
        return _template(stack, family, wanted, confined)
    # Adding addons to a database is how real ones grow, and ends with the same addons installed.
    parent = max(fitting, key=lambda template: len(template.installed), default=None)
    return provide(f"{family}/{_digest(sorted(wanted))}", partial(_build, stack, wanted, parent, confined))


def _cached(family: str) -> list[Template]:
    found = []
    for marker in sorted((cache_dir() / family).glob(f"*/{MARKER}")):
        try:
            asked, installed = json.loads((marker.parent / "addons.json").read_text())
        except (OSError, ValueError):
            marker.unlink(missing_ok=True)  # It is built anew when it is next wanted.
        else:
            found.append(Template(marker.parent, frozenset(asked), frozenset(installed)))
    return found


def _build(stack: Stack, wanted: frozenset[str], parent: Template | None, confined: bool, folder: Path) -> None:
    new = sorted(wanted - parent.installed if parent else wanted)
    listed = ", ".join(new[:4]) + (f" and {len(new) - 4} more" if len(new) > 4 else "")
    with step(f"Preparing a template database with {listed}"), open_sandbox(confined) as sandbox:
        trial = Trial(stack, sandbox, parent.folder if parent else None, for_template=True)
        transcript = trial.run(new)
        events = {event["event"]: event for event in transcript.events}
        installed = events.get("installed", {}).get("addons", [])
        if "crashed" in events or "finished" not in events or not wanted.issubset(installed):
            crash = events.get("crashed")
            reason = " ".join(f"{crash['kind']}: {crash['text']}".split())[:300] if crash else transcript.last_error
            if transcript.exceeded:
                reason = f"it exceeded the cap on {transcript.exceeded}"
            raise CannotJudge(f"Odoo could not install its own {listed} ({reason}). `teliti doctor` shows the set-up.")
        trial.save(folder)
    (folder / "addons.json").write_text(json.dumps([sorted(wanted), sorted(installed)]))


def fingerprint(stack: Stack) -> str:
    """Changes with whatever shapes a database: PostgreSQL, the Python, and any file of Odoo that is installed."""
    odoo = stack.odoo
    folders = {odoo.package, *(path for path in odoo.own_addons_paths if not path.is_relative_to(odoo.package))}
    files = []
    if (odoo.root / MARKER).exists():  # Teliti's own copy is never edited.
        folders.remove(odoo.package)
        files.append(odoo.root / MARKER)
    for top in folders:
        for folder, children, names in os.walk(top, followlinks=True):
            children[:] = set(children) - _NOT_INSTALLED
            files += [Path(folder, name) for name in names if name.endswith((".py", ".xml", ".csv", ".sql"))]
    return _digest([FORMAT, stack.postgres, stack.python.executable, sorted(map(_stamp, files))])


def _stamp(file: Path) -> tuple[str, int, int]:
    status = file.stat() if file.exists() else file.lstat()
    return str(file), status.st_size, status.st_mtime_ns


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]
