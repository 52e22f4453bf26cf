"""Start the parts in order, and watch them."""

import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import httpx

from teliti_agent.deploying.snapshot import Snapshot
from teliti_agent.hosting import storage
from teliti_agent.hosting.addon import addon_digest, addon_version
from teliti_agent.hosting.database import Database
from teliti_agent.hosting.front import open_front
from teliti_agent.hosting.installation import Installation
from teliti_agent.hosting.model import Model, enter_model, is_administrators, start_model
from teliti_agent.hosting.processes import free_ports, reserve_port
from teliti_agent.hosting.templates import install_addon
from teliti_agent.hosting.tryout import copies_in, gather, load
from teliti_agent.memory.encoder import load_encoder
from teliti_agent.releases import newer_addon
from teliti_verifiers.environment.progress import step
from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.runtime.trial import Stack

START_SECONDS = 300
SCHEDULER_SECONDS = 10
LOOK_SECONDS = 2


@dataclass(frozen=True)
class Settings:
    database: str
    port: int
    admin_password: str | None
    model: str | None
    workers: int
    temporary: bool
    modules: tuple[Path, ...] = ()
    """To try out."""

    def __post_init__(self) -> None:
        storage.check_name(self.database)
        password = self.admin_password
        if password is not None and not (password.isprintable() and password.strip() and len(password) <= 200):
            raise CannotJudge("The admin's password is 1 to 200 printable characters, not all spaces.")


class Assistant:
    """Odoo, on books whose PostgreSQL is running."""

    def __init__(self, settings: Settings, books: Installation, model: Model) -> None:
        self.settings, self.books, self.model = settings, books, model
        self.url = f"http://127.0.0.1:{settings.port}"
        self.new_password = ""
        self._database = Database(books)
        # The modules that are tried out and the folders of the user's odoo.conf, which templates do without.
        books.addons_paths += [copies_in(books), *books.stack.odoo.addons_paths]
        books.configure()

    @property
    def login(self) -> str:
        return self._database.admin_login()

    @property
    def modules(self) -> list[str]:
        """Those that are being tried out, from this start or an earlier one."""
        return sorted(self._database.installed() & {folder.name for folder in copies_in(self.books).iterdir()})

    def prepare(self, tryouts: Sequence[Snapshot]) -> None:
        database = self._database
        database.take_identity()
        if not database.has_addon(digest := addon_digest()):
            with step("Upgrading the addon"):
                install_addon(self.books, digest)
        load(self.books, tryouts)
        database.schedule_runs()
        self.model.wait_until_warm()
        enter_model(database, self.model, self.settings.model)
        if not database.parameter("web.base.url.freeze"):
            database.set_parameter("web.base.url", self.url)
        if self.settings.admin_password:
            database.set_admin_password(self.settings.admin_password)

    def start(self, parts: ExitStack) -> None:
        port, workers = self.settings.port, self.settings.workers
        http_port, websocket_port = free_ports(2) if workers else (port, port)
        self.books.configure(http_port=http_port, gevent_port=websocket_port, workers=workers)
        self._odoo = self.books.start_odoo("server")
        pages = ((http_port, "/web/login"), (websocket_port, "/websocket/health"))
        if not self._wait(lambda: all(self._serves(*page) for page in pages), START_SECONDS):
            raise self._odoo.failure("did not start")
        self._wait(self._database.wake_scheduler, SCHEDULER_SECONDS)
        if workers:
            parts.enter_context(open_front(port, http_port, websocket_port))
        # Last, so that a start that fails leaves no password that nobody has seen.
        if not self._database.has_admin_password():
            self.new_password = secrets.token_urlsafe(12)
            self._database.set_admin_password(self.new_password)

    def watch(self) -> NoReturn:
        """Raises `CannotJudge` when a part has died. Odoo replaces a dead worker, but lets it sleep for a minute."""
        standing = self._database.watch_queue()
        while True:
            if next(standing):
                self._database.schedule_runs()
                self._database.wake_scheduler()
            self._wait(lambda: False, LOOK_SECONDS)

    def _wait(self, condition: Callable[[], bool], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not (met := condition()) and time.monotonic() < deadline:
            self._check()
            time.sleep(0.1)
        return met

    def _check(self) -> None:
        if self.books.cluster.process.poll() is not None:
            raise self.books.cluster.failure("stopped")
        for part in filter(None, (self.model.part, self._odoo)):
            part.check()

    def _serves(self, port: int, path: str) -> bool:
        with suppress(httpx.TransportError):
            # Odoo answers once it has loaded the database.
            page = httpx.get(f"http://127.0.0.1:{port}{path}", timeout=5, trust_env=False, verify=False)
            if page.is_server_error:
                raise self._odoo.failure(f"cannot serve {path}")
            return True
        return False


@contextmanager
def run_assistant(settings: Settings) -> Iterator[Assistant]:
    """Enters when all is ready. Leaving stops Odoo, then PostgreSQL, then the model."""
    with ExitStack() as parts:
        if not settings.temporary:
            parts.enter_context(storage.claim(settings.database))
        reserve_port(settings.port).close()
        stack = Stack.set_up()
        tryouts = parts.enter_context(gather(stack, settings.modules, verified=not settings.temporary))
        serving, model = parts.enter_context(ExitStack()), None
        # New books have no say in the model, so it loads while they are made.
        if settings.temporary or not storage.are_kept(settings.database):
            model = serving.enter_context(start_model(settings.model))
        open_books = storage.temporary_books if settings.temporary else storage.kept_books
        books = parts.enter_context(open_books(stack, settings.database))
        if reason := newer_addon(Database(books).addon_version(), addon_version()):
            raise CannotJudge(reason)
        if not model and is_administrators(Database(books), settings.model):
            model = Model("the server that an administrator chose in Odoo's settings")
        assistant = Assistant(settings, books, model or serving.enter_context(start_model(settings.model)))
        load_encoder()
        assistant.prepare(tryouts)
        reserve_port(settings.port).close()  # A first set-up takes minutes, in which it may have been taken.
        with step("Starting Odoo"):
            assistant.start(parts)
        yield assistant
