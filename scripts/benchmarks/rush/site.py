"""Kept books under a multi-worker `teliti up`, their users, and the parts that can be killed."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil
import psycopg2

from rush.servers import Front, two_servers
from teliti_agent.hosting.child import Up
from teliti_agent.hosting.processes import free_port
from teliti_agent.hosting.rpc import Session

PARTNERS = ("PT Arunika Boga", "CV Saujana Kemasan", "PT Tirtayasa Kargo")
PATIENCE_SECONDS = 120
T = TypeVar("T")


def until(condition: Callable[[], T], pause: float = 0.1) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still not so after {PATIENCE_SECONDS} s.")
        time.sleep(pause)
    return result


class Site:
    def __init__(self, data: str, front: Front, workers: int) -> None:
        self.front, self._workers, self._port = front, workers, free_port()
        self._env = {**os.environ, "TELITI_DATA": data}
        self.errands: list[Any] = []

    def start(self) -> None:
        self.up = Up(f"--workers={self._workers}", f"--model={self.front.url}", env=self._env, port=self._port)
        self.up.__enter__()
        command = self._odoo().cmdline()
        self.socket = Path(command[command.index("--config") + 1]).with_name("socket")

    def hire(self, clerks: int) -> None:
        admin = self.up.login()
        admin("res.partner", "create", [{"name": name, "is_company": True} for name in PARTNERS])
        groups = [admin.ref("account.group_account_manager")] * 2 + [admin.ref("account.group_account_user")] * clerks
        users = [{"name": f"User {at}", "login": f"user{at}", "group_ids": [group]} for at, group in enumerate(groups)]
        ids = admin("res.users", "create", users)
        # Hashing each password would take as long as many requests.
        copy = "UPDATE res_users SET password = (SELECT password FROM res_users WHERE id = %s) WHERE id = ANY(%s)"
        self.sql(copy, admin.uid, ids)
        sessions: list[Session] = [self.up.login(user["login"]) for user in users]
        self.approvers, self.clerks = sessions[:2], sessions[2:]

    @contextmanager
    def cursor(self) -> Iterator[psycopg2.extensions.cursor]:
        """Its work is undone unless it is committed."""
        with closing(psycopg2.connect(host=self.socket, user="odoo", dbname=self.up.database)) as connection:
            yield connection.cursor()

    def sql(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        with self.cursor() as cursor, cursor.connection:
            cursor.execute(query, values)
            return cursor.fetchall() if cursor.description is not None else []

    def runs_in(self, *states: str) -> list[int]:
        return [run for (run,) in self.sql("SELECT id FROM teliti_run WHERE state IN %s ORDER BY id", states)]

    def workers(self, *, cron: bool) -> list[psutil.Process]:
        """Odoo lowers the priority of its cron workers."""
        odoo, found = self._odoo(), []
        for worker in odoo.children():
            with suppress(psutil.NoSuchProcess):
                found += [worker] * (worker.cmdline() == odoo.cmdline() and (worker.nice() > odoo.nice()) == cron)
        return found

    def postgres(self) -> list[psutil.Process]:
        """The postmaster comes first."""
        return self._parts(lambda part: part.name() == "postgres")

    def memory(self) -> int:
        """The proportional set size of Odoo, PostgreSQL and the model servers, which counts a shared page once."""
        total, models = 0, [server.process.pid for server in self.front.servers]
        for part in [*self._parts(bool), *map(psutil.Process, [self.up.process.pid, *models])]:
            with suppress(psutil.NoSuchProcess):
                total += part.memory_full_info().pss
        return total

    def _odoo(self) -> psutil.Process:
        return self._parts(lambda part: "--config" in part.cmdline())[0]

    def _parts(self, wanted: Callable[[psutil.Process], bool]) -> list[psutil.Process]:
        found = []
        for part in psutil.Process(self.up.process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                found += [part] * wanted(part)
        return found


@contextmanager
def open_site(clerks: int, workers: int = 2, model: str | None = None) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as data, two_servers(model) as front:
        (site := Site(data, front, workers)).start()
        try:
            site.hire(clerks)
            yield site
        finally:
            front.writing.set()
            site.up.stop()
