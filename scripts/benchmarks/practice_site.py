"""An Odoo site to deploy to, with a PostgreSQL of its own, and two versions of a module. The tests use it too."""

import hashlib
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from teliti_agent.deploying.server import Server
from teliti_agent.deploying.snapshot import digest_of
from teliti_verifiers.environment.postgres import DATABASE, ROLE, Cluster
from teliti_verifiers.environment.sandbox import Sandbox, copy, open_sandbox
from teliti_verifiers.runtime.templates import template_for
from teliti_verifiers.runtime.trial import Stack

TELITI = Path(sys.executable).with_name("teliti")
MODEL = """\
from odoo import fields, models


class Book(models.Model):
    _name = "shelf.book"
    _description = "Book"

    name = fields.Char(required=True)
"""
ACCESS = (
    "id,name,model_id:id,group_id:id,perm_read,perm_write,perm_create\na,a,model_shelf_book,base.group_user,1,1,1\n"
)
# It commits halfway and writes to the filestore, so an upgrade in place could not be taken back.
MIGRATION = """\
from odoo import SUPERUSER_ID, api


def migrate(cr, version):
    cr.execute("UPDATE shelf_book SET code = upper(name)")
    cr.commit()
    api.Environment(cr, SUPERUSER_ID, {})["ir.attachment"].create({"name": "migrated", "raw": b"by version 2"})
"""


def write_shelf(folder: Path, version: int, more: str = "") -> Path:
    """Version 2 adds a field, which its migration fills in. `more` goes into the model."""
    manifest = {"name": "Shelf", "version": f"19.0.{version}.0.0", "author": "Teliti", "license": "LGPL-3"}
    files = {
        "__manifest__.py": repr(manifest | {"depends": ["base"], "data": ["ir.model.access.csv"]}),
        "__init__.py": "from . import book\n",
        "book.py": MODEL + "    code = fields.Char()\n" * (version > 1) + more,
        "ir.model.access.csv": ACCESS,
        **({"migrations/19.0.2.0.0/post-code.py": MIGRATION} if version > 1 else {}),
    }
    for name, text in files.items():
        (folder / "shelf" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "shelf" / name).write_text(text)
    return folder / "shelf"


class Site:
    """Its database `shop` starts with `base` installed."""

    def __init__(self, sandbox: Sandbox, folder: Path) -> None:
        stack = Stack.set_up()
        template, cluster = template_for(stack, ()), Cluster(stack.postgres, sandbox)
        data = sandbox.directory("cluster", template / "cluster")
        role = f"ALTER ROLE {ROLE} CREATEDB PASSWORD '{(password := secrets.token_urlsafe())}'\n"
        cluster.administer(data, "postgres", role, "could not let Odoo make databases")
        (data / "pg_hba.conf").write_text(f"local all {ROLE} scram-sha-256\n")
        cluster.start(data)
        self.folder, self.binaries = folder, stack.postgres.binaries
        self.addons, self.config, self.filestore = (
            folder / "addons",
            folder / "odoo.conf",
            folder / "data/filestore/shop",
        )
        self.server = Server({"host": str(cluster.socket), "port": "5432", "user": ROLE, "password": password})
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("PG", "ODOO_"))}
        self.env["TELITI_DATA"] = str(folder / "teliti")
        self.addons.mkdir(parents=True)
        self.filestore.parent.mkdir(parents=True)
        copy(template / "filestore" / DATABASE, self.filestore)
        self.sql(f"CREATE DATABASE shop TEMPLATE {DATABASE}", "postgres")
        options = {f"db_{key}": value for key, value in self.server.named.items()}
        options |= {"addons_path": str(self.addons), "data_dir": str(folder / "data")}
        self.config.write_text("[options]\n" + "".join(f"{key} = {value}\n" for key, value in options.items()))

    def sql(self, query: str, database: str = "shop") -> list[tuple[Any, ...]]:
        with self.server.connect(database, "site") as session:
            return session.rows(query)

    def command(self, module: Path, *options: str) -> list[str]:
        place = [f"--addons={self.addons}", "--database=shop", f"--config={self.config}"]
        return [str(TELITI), "deploy", str(module), *place, *options]

    def run(self, command: list[str]) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(command, env=self.env, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    def kill_at(self, command: list[str], line: str, before: Callable[[str], object] = str) -> float:
        """SIGKILL the command's process group when it prints `line`. Returns the seconds until all was quiet.

        `before` is called with each line up to that one.
        """
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, env=self.env, text=True, start_new_session=True, **streams) as process:
            assert process.stderr
            said = ""
            for said in process.stderr:
                before(said)
                if said.startswith(line):
                    os.killpg(process.pid, 9)
                    killed = time.monotonic()
                    process.stderr.read()
                    return time.monotonic() - killed
        raise RuntimeError(f"The command ended before {line!r}, with {said!r}")

    def state(self, database: str = "shop") -> dict[str, Any]:
        """Everything about the site that a deployment could change."""
        variables = self.env | self.server.variables() | {"PGDATABASE": database}
        dump = subprocess.run([self.binaries / "pg_dump"], env=variables, capture_output=True, check=True).stdout
        stored = self.sql("SELECT store_fname, checksum FROM ir_attachment WHERE store_fname IS NOT NULL", database)
        return {
            "dump": hashlib.sha256(re.sub(rb"(?m)^\\(un)?restrict .*", b"", dump)).hexdigest(),
            "folders": {folder.name: digest_of(folder) for folder in self.addons.iterdir()},
            "databases": self.sql("SELECT datname, datallowconn FROM pg_database ORDER BY 1", "postgres"),
            "filestores": sorted(folder.name for folder in self.filestore.parent.iterdir()),
            "damaged files": [name for name, checksum in stored if _checksum(self.filestore / name) != checksum],
        }

    def save(self) -> Callable[[], None]:
        """Returns what brings the site back to this."""
        self.sql("CREATE DATABASE saved TEMPLATE shop", "postgres")
        folders = {folder: self.folder / f"saved-{folder.name}" for folder in (self.addons, self.filestore)}
        for folder, saved in folders.items():
            copy(folder, saved)

        def restore() -> None:
            self.sql("DROP DATABASE shop", "postgres")
            self.sql("CREATE DATABASE shop TEMPLATE saved", "postgres")
            for folder, saved in folders.items():
                shutil.rmtree(folder)
                copy(saved, folder)

        return restore


def _checksum(file: Path) -> str | None:
    return hashlib.sha1(file.read_bytes()).hexdigest() if file.exists() else None


@contextmanager
def open_site(folder: Path) -> Iterator[Site]:
    with open_sandbox() as sandbox:
        yield Site(sandbox, folder)
