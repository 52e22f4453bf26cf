"""Modules that `teliti up --module` loads. The books keep a copy of each, so that a later start does not miss it."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from teliti_agent.deploying.snapshot import Snapshot, take_snapshot
from teliti_agent.hosting.addon import ADDON, addons_path
from teliti_agent.hosting.admitting import let_the_admin_in
from teliti_agent.hosting.database import Database
from teliti_agent.hosting.installation import Installation
from teliti_verifiers import CannotJudge, Options, Report, Subject, Verdict, verify
from teliti_verifiers.environment.progress import step
from teliti_verifiers.environment.sandbox import temporary_folder
from teliti_verifiers.module import one_module
from teliti_verifiers.runtime.trial import Stack
from teliti_verifiers.settings import settings_for


class DoesNotPass(Exception):
    def __init__(self, module: Path, report: Report) -> None:
        super().__init__(f"{module} does not pass")
        self.module, self.report = module, report


def copies_in(books: Installation) -> Path:
    (folder := books.folder / "modules").mkdir(exist_ok=True)
    return folder


@contextmanager
def gather(stack: Stack, modules: Sequence[Path], verified: bool) -> Iterator[list[Snapshot]]:
    """Snapshots of the modules, and of those of their dependencies that lie beside them."""
    named = list(dict.fromkeys(map(one_module, modules)))
    sources: dict[str, Path] = {}
    for module in named:
        subject = Subject(module, (*(each.parent for each in named), *settings_for(module).addons_path, addons_path()))
        if module.name == ADDON or any((each / module.name).exists() for each in stack.odoo.own_addons_paths):
            raise CannotJudge(f"There is an addon named {module.name} already, which Odoo would load in its place.")
        if missing := subject.scope.missing:
            raise CannotJudge(f"{module.name} needs {', '.join(missing)}: put that beside it, or give it a --module.")
        for name, path in {**subject.closure(), module.name: module}.items():
            if name != ADDON and not stack.ships(path) and sources.setdefault(name, path).resolve() != path.resolve():
                raise CannotJudge(f"There are two modules named {name}: {sources[name]} and {path}.")
    with temporary_folder() as folder:
        snapshots = [take_snapshot(path, folder) for path in sources.values()]
        for module in named if verified else ():
            with step(f"Verifying {module.name}"):
                options = Options(ignore=settings_for(module).ignored_in(module))
                report = verify(folder / module.name, addons_paths=[addons_path()], options=options)
            if report.verdict == Verdict.ERROR:
                raise CannotJudge(report.error)
            if report.verdict == Verdict.FAIL:
                raise DoesNotPass(module, report)
        yield snapshots


def load(books: Installation, snapshots: Sequence[Snapshot]) -> None:
    """Install or upgrade them. If that fails, the books get back the copies that they had."""
    if not (names := [snapshot.name for snapshot in snapshots]):
        return
    copies = copies_in(books)
    with step(f"Installing {', '.join(names)}"), temporary_folder() as earlier:
        shutil.copytree(copies, earlier, dirs_exist_ok=True)
        try:
            for snapshot in snapshots:
                shutil.rmtree(copies / snapshot.name, ignore_errors=True)
                snapshot.copy_into(copies)
            books.install(*names)
            if passed_over := [name for name in names if name not in Database(books).installed()]:
                raise CannotJudge(f"Odoo passed over {', '.join(passed_over)}")
        except CannotJudge as error:
            for copy in earlier.iterdir():
                shutil.rmtree(copies / copy.name)
                shutil.copytree(copy, copies / copy.name)
            raise CannotJudge(f"{str(error).rstrip('.')}. `teliti verify` shows the file and line.") from error
        books.call(let_the_admin_in, *names)
