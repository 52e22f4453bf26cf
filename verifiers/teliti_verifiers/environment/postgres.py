"""A private PostgreSQL cluster, run from the machine's own binaries on a Unix socket."""

import os
import re
import shutil
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from teliti_verifiers.environment import system
from teliti_verifiers.environment.progress import last_error
from teliti_verifiers.environment.sandbox import Process, Sandbox
from teliti_verifiers.errors import CannotJudge

DATABASE, ROLE = "teliti", "odoo"
OLDEST = 13
OTHERWISE = "name the folder of its `initdb` in TELITI_POSTGRES"
_SEARCH = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql*/bin")
_ONE_DATABASE = f"""
CREATE ROLE {ROLE} LOGIN
CREATE DATABASE {DATABASE} OWNER {ROLE}
REVOKE ALL ON DATABASE postgres FROM PUBLIC
GRANT CONNECT ON DATABASE postgres TO {ROLE}
REVOKE CREATE ON SCHEMA public FROM PUBLIC
UPDATE pg_database SET datistemplate = false
DROP DATABASE template0
DROP DATABASE template1
"""
_ANY_DATABASE = f"CREATE ROLE {ROLE} LOGIN CREATEDB\n"
# No line admits the superuser, so nothing that connects can become one.
_ACCESS = f"local all {ROLE} trust\n"
_SETTINGS = ("listen_addresses=", "port=5432", "jit=off", "min_wal_size=2MB", "max_wal_size=256MB", "timezone=UTC")
_DISPOSABLE = ("fsync=off", "synchronous_commit=off", "full_page_writes=off", "autovacuum=off")


@dataclass(frozen=True)
class Postgres:
    binaries: Path
    version: str


def postgres() -> Postgres:
    """Return the PostgreSQL to use, installing the system's package if there is none."""
    if not (found := find_postgres()):
        system.install("postgresql", OTHERWISE)
        found = find_postgres()
    if not found:
        raise CannotJudge(f"PostgreSQL's programs were not found: {OTHERWISE}.")
    return found


def find_postgres() -> Postgres | None:
    if chosen := os.environ.get("TELITI_POSTGRES"):
        path = Path(chosen).expanduser()
        if found := _newest([path, path / "bin", *([path.resolve().parent] if path.is_file() else [])]):
            return found
        raise CannotJudge(
            f"TELITI_POSTGRES must be the folder with `initdb` and `postgres` of release {OLDEST} or later."
        )
    on_path = [Path(initdb).resolve().parent] if (initdb := shutil.which("initdb")) else []
    return _newest([*on_path, *(folder for pattern in _SEARCH for folder in Path("/").glob(pattern))])


def _newest(folders: list[Path]) -> Postgres | None:
    found = {}
    for folder in {folder.resolve() for folder in folders}:
        if shutil.which("initdb", path=folder) and (server := shutil.which("postgres", path=folder)):
            banner = subprocess.run([server, "--version"], capture_output=True, text=True).stdout
            if (version := re.search(r"(\d+)[.\d]*", banner)) and int(version[1]) >= OLDEST:
                found[int(version[1]), folder] = Postgres(folder, version[0])
    return found[max(found)] if found else None


class Cluster:
    """The server of one data folder. It ends with its sandbox."""

    process: Process

    def __init__(self, programs: Postgres, sandbox: Sandbox) -> None:
        self.socket = sandbox.directory("socket")
        self._programs = programs
        self._sandbox = sandbox
        self._log = sandbox.folder / "postgres.log"

    def create(self, data: Path, one_database: bool = False) -> None:
        """Fill an empty folder with a cluster. Odoo's role may create databases, or else owns the only one."""
        locale = ["--encoding=UTF8", "--locale=C", "--lc-ctype=C.UTF-8"]
        initdb = ["initdb", "--no-sync", "--wal-segsize=1", "--username=postgres", "--auth=reject", *locale]
        single = ["postgres", "--single", "-F"]
        schema = _ONE_DATABASE if one_database else _ANY_DATABASE
        steps = [(initdb, ""), ([*single, "-c", "exit_on_error=on", "postgres"], schema)]
        if one_database:  # Odoo adds this to a database that it creates, and also does without it if it is absent.
            steps.append(([*single, DATABASE], "CREATE EXTENSION pg_trgm\n"))
        for command, sql in steps:
            process = self._run(command, data)
            process.communicate(sql.encode())
            if process.returncode:
                raise self.failure("could not create a cluster")
        (data / "pg_hba.conf").write_text(_ACCESS)

    def add_extensions(self, data: Path, names: list[str]) -> None:
        """To the only database of a stopped cluster, since Odoo's role may not create them all."""
        plain = [name for name in names if re.fullmatch(r"[\w-]+", name)]
        statements = [f'CREATE EXTENSION IF NOT EXISTS "{name}" CASCADE\n' for name in plain]
        # Odoo does the same, to index on it, and a dump does not say so.
        statements += ["ALTER FUNCTION unaccent(text) IMMUTABLE\n"] * ("unaccent" in names)
        self.administer(data, DATABASE, "".join(statements), "lacks an extension here that the database uses")

    def rename_database(self, data: Path, name: str) -> None:
        """Give the only database of a stopped cluster another name, which holds no double quote."""
        renaming = f'ALTER DATABASE {DATABASE} RENAME TO "{name}"\n'
        self.administer(data, "postgres", renaming, f"could not name the database {name}")

    def administer(self, data: Path, database: str, statements: str, failure: str) -> None:
        """Run statements, one to a line, as the superuser of a stopped cluster."""
        process = self._run(["postgres", "--single", "-c", "exit_on_error=on", database], data)
        process.communicate(statements.encode())
        if process.returncode:
            raise self.failure(failure)

    def start(self, data: Path, durable: bool = False) -> None:
        settings = (*_SETTINGS, *(() if durable else _DISPOSABLE))
        self._data = data
        (data / "postmaster.pid").unlink(missing_ok=True)
        self.process = self._run(["postgres", "-k", str(self.socket), *(f"--{setting}" for setting in settings)], data)
        deadline = time.monotonic() + 120
        while not self.is_ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise self.failure("did not start")
            time.sleep(0.01)

    def is_ready(self) -> bool:
        """The server keeps its state in its pid file, which is also what `pg_ctl` reads."""
        try:
            return self.process.poll() is None and "\nready" in (self._data / "postmaster.pid").read_text()
        except FileNotFoundError:
            return False

    def stop(self) -> None:
        """Shut down cleanly, so that the data folder can be kept."""
        if self.process.poll() is None:
            top = psutil.Process(self.process.pid)
            # Bubblewrap passes no signal on. Parents are listed before their children.
            family = [top, *top.children(recursive=True)]
            next(process for process in family if process.name() == "postgres").send_signal(signal.SIGINT)
        if self.process.wait():
            raise self.failure("did not stop cleanly")

    def failure(self, what: str) -> CannotJudge:
        return CannotJudge(f"PostgreSQL {what}: {last_error(self._log.read_text(errors='replace'))}")

    def _run(self, command: list[str], data: Path) -> Process:
        binaries = self._programs.binaries
        with self._log.open("ab") as log:
            return self._sandbox.start(
                [binaries / command[0], *command[1:]],
                readable=[path for name in ("bin", "lib", "share") if (path := binaries.parent / name).is_dir()]
                + [binaries],
                writable=[data, self.socket],
                env={"PGDATA": str(data)},
                server=True,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
            )
