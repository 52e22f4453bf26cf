"""One database with its PostgreSQL and its files, and the Odoo commands that work on it."""

import os
import secrets
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from teliti_agent.hosting.addon import addon_variables, addons_path
from teliti_agent.hosting.processes import Part, Processes, open_processes
from teliti_verifiers.environment.cache import cache_dir
from teliti_verifiers.environment.postgres import DATABASE, ROLE, Cluster
from teliti_verifiers.environment.sandbox import Sandbox, copy
from teliti_verifiers.runtime.trial import GUEST, Stack


class Installation:
    """`folder` holds `cluster`, which is PostgreSQL's, and `odoo`, which is Odoo's data folder."""

    def __init__(self, stack: Stack, sandbox: Sandbox, folder: Path, database: str = DATABASE) -> None:
        self.stack, self.sandbox, self.folder, self.database = stack, sandbox, folder, database
        self.cluster = Cluster(stack.postgres, sandbox)
        self.config = sandbox.folder / "odoo.conf"
        self.log = folder / "odoo.log"
        self.addons_paths = [*stack.odoo.own_addons_paths, addons_path()]

    @property
    def filestore(self) -> Path:
        return self.folder / "odoo/filestore" / self.database

    def create(self, template: Path | None) -> None:
        """Fill the folder with a copy of a template, or else with an empty database."""
        (self.folder / "odoo").mkdir(mode=0o700)
        self.filestore.parent.mkdir()
        data = self.sandbox.directory(self.folder / "cluster", template / "cluster" if template else None)
        if template:
            copy(template / "filestore", self.filestore)
        else:
            self.cluster.create(data, one_database=True)
        if self.database != DATABASE:
            self.cluster.rename_database(data, self.database)

    def save(self, template: Path) -> None:
        copy(self.folder / "cluster", template / "cluster")
        copy(self.filestore, template / "filestore")

    @contextmanager
    def running(self, durable: bool = False) -> Iterator[None]:
        """PostgreSQL runs, and so may the commands below. They are stopped before it is."""
        self.sandbox.hand_over(self.folder / "cluster")
        self.cluster.start(self.folder / "cluster", durable)
        self.configure()
        try:
            with open_processes() as processes:
                self._processes: Processes = processes
                yield
        finally:
            if self.cluster.is_ready():
                self.cluster.stop()

    def configure(self, **more: object) -> None:
        options = {
            "addons_path": ",".join(map(str, dict.fromkeys(self.addons_paths))),
            "admin_passwd": secrets.token_urlsafe(),
            "data_dir": self.folder / "odoo",
            "db_host": self.cluster.socket,
            "db_port": 5432,
            "db_name": self.database,
            "db_user": ROLE,
            "http_interface": "127.0.0.1",
            "list_db": False,
            "log_level": "warn",
            # A stack for each deprecated call in Odoo, and a line for each request, would bury what matters.
            "log_handler": "py.warnings:ERROR,httpx:WARNING,longpolling:WARNING",
            **more,
        }
        self.config.touch(mode=0o600)
        self.config.write_text("[options]\n" + "".join(f"{k} = {v}\n" for k, v in options.items()), encoding="utf-8")

    def start_python(self, arguments: Sequence[str | Path], **streams: Any) -> Part:
        """Start Odoo's Python."""
        command = [self.stack.python.executable, *arguments]
        return self._processes.start("Odoo", command, self.log, self._variables(), **streams)

    def start_odoo(self, command: str, *arguments: str, **streams: Any) -> Part:
        return self.start_python([GUEST / "launch.py", command, "--config", self.config, *arguments], **streams)

    def install(self, *addons: str) -> None:
        """Install addons, or upgrade those that are installed."""
        names = ",".join(addons)
        odoo = self.start_odoo("server", "--init", names, "--update", names, "--stop-after-init", "--no-http")
        if odoo.process.wait():
            raise odoo.failure(f"could not install {names}")

    def call(self, function: Callable[..., None], *texts: str) -> None:
        """Call a function of Teliti's with Odoo's `env` and the texts, in Odoo's process, and commit."""
        script = f"from {function.__module__} import {function.__name__} as work\n"
        script += f"work(env, *{texts!a})\nenv.cr.commit()\n"
        odoo = self.start_odoo("shell", "--no-http", stdin=subprocess.PIPE)
        odoo.process.communicate(script.encode())
        if odoo.process.returncode:
            raise odoo.failure(f"could not {function.__name__.replace('_', ' ')}")

    def _variables(self) -> Mapping[str, str]:
        secret = ("TELITI_ADMIN_PASSWORD", "TELITI_API_KEY")
        # Odoo lets these overrule its configuration file, and would then work on another database of the user's.
        foreign = ("ODOO_", "OPENERP_", "PG", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE", *secret)
        return {
            "PYTHONPYCACHEPREFIX": str(cache_dir() / "python/bytecode"),
            **addon_variables(),
            **{name: value for name, value in os.environ.items() if not name.startswith(foreign)},
            "TELITI_CACHE": str(cache_dir()),
            "TELITI_ODOO_PACKAGE": str(self.stack.odoo.package),
        }
