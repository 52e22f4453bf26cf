"""One Odoo process and its own PostgreSQL, side by side in a sandbox."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from teliti_verifiers.environment.disk import is_full, is_no_room, no_room
from teliti_verifiers.environment.libraries import OdooPython, find_python, odoo_python
from teliti_verifiers.environment.odoo import OdooSource, find_odoo, odoo_source
from teliti_verifiers.environment.postgres import DATABASE, ROLE, Cluster, Postgres, find_postgres, postgres
from teliti_verifiers.environment.progress import Command, last_error
from teliti_verifiers.environment.sandbox import Process, Sandbox, copy
from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.runtime.limits import Limit, watch

Event = dict[str, Any]
GUEST = Path(__file__).parent / "guest"
_FAULT = re.compile(rb'^{"event": "(failed|broke|crashed)"', re.MULTILINE)


@dataclass(frozen=True)
class Stack:
    """The programs that a module is tried on."""

    odoo: OdooSource
    python: OdooPython
    postgres: Postgres

    @classmethod
    def set_up(cls) -> "Stack":
        programs = postgres()  # First, as it is what a user may have to install by hand.
        return cls(odoo_source(), odoo_python(), programs)

    @classmethod
    def find(cls) -> "Stack | None":
        """None if a part has yet to be set up."""
        odoo, python, programs = find_odoo(), find_python(), find_postgres()
        return cls(odoo, python, programs) if odoo and python and programs else None

    def ships(self, addon: Path) -> bool:
        """Whether the addon is part of this Odoo, and so may be kept in a template."""
        return any((folder / addon.name).resolve() == addon.resolve() for folder in self.odoo.own_addons_paths)


@dataclass(frozen=True)
class Transcript:
    events: list[Event]
    exceeded: Limit | None
    status: int
    last_error: str


class Trial:
    """`template` is cloned, or else the database starts empty. Only a trial `for_template` may write bytecode."""

    def __init__(self, stack: Stack, sandbox: Sandbox, template: Path | None, for_template: bool = False) -> None:
        self.stack = stack
        self.sandbox = sandbox
        self.cluster = Cluster(stack.postgres, sandbox)
        self.addons = sandbox.directory("addons")
        self._template = template
        self._data = sandbox.directory("data")
        self._code = sandbox.directory("code")
        self._log = sandbox.folder / "odoo.log"
        self._events = sandbox.folder / "events"
        self._odoo: Process | None = None
        self._for_template = for_template
        if template and not for_template:
            self._bytecode = template / "bytecode"
        else:
            self._bytecode = sandbox.directory("bytecode", template / "bytecode" if template else None)
        shutil.copytree(GUEST, self._code / "guest", ignore=shutil.ignore_patterns("__pycache__"))
        self.config = self._code / "odoo.conf"
        self.config.write_text(self._configuration(), encoding="utf-8")
        sandbox.hand_over(self._code)

    def add(self, addons: Mapping[str, Path]) -> None:
        """Copy addons in, so that the sandbox can read them whatever their modes, and sees nothing beside them."""
        for name, path in addons.items():
            try:
                shutil.copytree(path, self.addons / name, symlinks=True, ignore=_not_source)
            except shutil.Error as error:
                raise CannotJudge(f"Could not copy {name} into the sandbox: {error.args[0][0][2]}") from error
        self.sandbox.hand_over(self.addons)

    def begin(self) -> Process:
        """Do all that needs no module: clone the database, and have Odoo import itself and the template's addons."""
        with self._events.open("ab") as channel:
            places = {"config": str(self.config), "addons": str(self.addons), "channel": channel.fileno()}
            self._odoo = self.start_python(["-m", "guest", json.dumps(places)], pass_fds=[channel.fileno()])
        self.start_database()  # While Odoo is being imported.
        _tell(self._odoo, "")
        return self._odoo

    def is_waiting(self) -> bool:
        """Whether it has begun, and both of its programs are still there to take a job."""
        return bool(self._odoo and self._odoo.poll() is None and self.cluster.is_ready())

    def run(
        self,
        install: Sequence[str],
        foreign: Sequence[str] = (),
        test: str = "",
        timeout: float = 0,
        on_fault: Callable[[], None] = lambda: None,
    ) -> Transcript:
        """Install addons, of which `foreign` are not Odoo's, and run the tests of one.

        `on_fault` may be called before the end, when a test or a use has failed.
        """
        odoo = self._odoo or self.begin()
        _tell(odoo, json.dumps({"install": list(install), "foreign": list(foreign), "test": test, "timeout": timeout}))
        with suppress(BrokenPipeError):
            odoo.stdin.close()  # type: ignore[union-attr]
        with self._events.open("rb") as channel:

            def look() -> None:
                if _FAULT.search(channel.read(2**20)):
                    on_fault()

            exceeded = watch(odoo, self.cluster.process, self.sandbox.folder, timeout, look)
            channel.seek(0)
            lines = channel.read(2**26).splitlines()
        events = list(filter(None, map(parse_event, lines)))
        if any(event["event"] == "overdue" for event in events):
            exceeded = "time"
        if not exceeded and not self.cluster.is_ready():
            raise self.cluster.failure("stopped during the run")
        return Transcript(events, exceeded, odoo.returncode, self.last_error())

    def start_database(self) -> None:
        if not self._template:
            self.cluster.create(data := self.sandbox.directory("cluster"), one_database=True)
            self.cluster.start(data)
            return
        try:
            copy(self._template / "filestore", self._data / "filestore")
            self.sandbox.hand_over(self._data / "filestore")
            self.cluster.start(self.sandbox.directory("cluster", self._template / "cluster"))
        except CannotJudge as error:
            if is_no_room(str(error)) or is_full(self.sandbox.folder):
                raise CannotJudge(no_room(self.sandbox.folder.parent, "set TMPDIR")) from error
            raise CannotJudge(f"{error}. If the template is damaged, delete {self._template}.") from error

    def start_python(self, arguments: Sequence[str], **options: Any) -> Process:
        odoo, python = self.stack.odoo, self.stack.python
        readable = [*python.folders, odoo.root, *odoo.own_addons_paths, self._code, self.addons, self.cluster.socket]
        writable = [self._data]
        (writable if self._for_template else readable).append(self._bytecode)
        env = {
            "PYTHONPATH": str(self._code),
            "PYTHONPYCACHEPREFIX": str(self._bytecode),
            "PYTHONDONTWRITEBYTECODE": "" if self._for_template else "1",
            "TELITI_ODOO_PACKAGE": str(odoo.package),
            "ODOO_RC": str(self.config),
        }
        with self._log.open("ab") as log:
            streams = {"stdin": subprocess.PIPE, "stdout": log, "stderr": log, **options}
            command: Command = [python.executable, "-s", *arguments]
            return self.sandbox.start(command, readable=readable, writable=writable, env=env, **streams)

    def save(self, template: Path) -> None:
        self.cluster.stop()
        for folder in (self.sandbox.folder / "cluster", self._data / "filestore", self._bytecode):
            copy(folder, template / folder.name)

    def last_error(self) -> str:
        with self._log.open("rb") as log:
            log.seek(max(0, os.fstat(log.fileno()).st_size - 2**16))
            return last_error(log.read(2**16).decode(errors="replace"))

    def _configuration(self) -> str:
        options = {
            "addons_path": ",".join(map(str, self.stack.odoo.own_addons_paths)),
            "data_dir": self._data,
            "db_host": self.cluster.socket,
            "db_name": DATABASE,
            "db_user": ROLE,
            "http_interface": "127.0.0.1",
            "log_level": "warn",
            "max_cron_threads": 0,
        }
        return "[options]\n" + "".join(f"{key} = {value}\n" for key, value in options.items())


def _tell(odoo: Process, line: str) -> None:
    assert odoo.stdin
    with suppress(BrokenPipeError):  # Its events and its log say why it has ended.
        odoo.stdin.write(f"{line}\n".encode())
        odoo.stdin.flush()


def _not_source(folder: str, names: list[str]) -> set[str]:
    special = (name for name in names if not any(test(Path(folder, name)) for test in _COPIED))
    return {".git", ".venv", "__pycache__", "node_modules", *special}


_COPIED = (Path.is_symlink, Path.is_file, Path.is_dir)


def parse_event(line: bytes) -> Event | None:
    with suppress(ValueError):  # The last line is cut short if the guest was killed.
        event = json.loads(line)
        if isinstance(event, dict) and "event" in event:
            return event
    return None
