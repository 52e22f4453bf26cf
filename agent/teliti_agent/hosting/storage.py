"""Where books are kept: in the user's data folder, or for one run."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from teliti_agent.data import data_dir
from teliti_agent.hosting.installation import Installation
from teliti_agent.hosting.templates import assistant_template
from teliti_verifiers.environment.sandbox import open_sandbox
from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.runtime.trial import Stack

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,62}")
RESERVED = ("postgres", "template0", "template1")
MAX_LOG_BYTES = 2**23


def check_name(database: str) -> None:
    if database in RESERVED:
        raise CannotJudge(f"The name {database} is PostgreSQL's own: choose another with --database.")
    if not NAME.fullmatch(database):
        raise CannotJudge("A database's name is up to 63 letters, digits, - and _, and starts with a letter or digit.")


@contextmanager
def claim(database: str) -> Iterator[None]:
    """Be the only one to use the kept books of that name."""
    try:
        data_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(data_dir() / f"{database}.lock").acquire(timeout=0)
    except Timeout as error:
        message = f"Another `teliti up` is using the database {database}: stop it, or name another with --database."
        raise CannotJudge(message) from error
    except OSError as error:
        raise CannotJudge(f"Cannot write to {data_dir()} ({error.strerror}): set TELITI_DATA.") from error
    with lock:
        yield


def are_kept(database: str) -> bool:
    return (data_dir() / database).exists()


@contextmanager
def temporary_books(stack: Stack, database: str) -> Iterator[Installation]:
    template = assistant_template(stack)
    with open_sandbox(confined=False) as sandbox:
        installation = Installation(stack, sandbox, sandbox.folder, database)
        installation.create(template)
        with installation.running():
            yield installation


@contextmanager
def kept_books(stack: Stack, database: str) -> Iterator[Installation]:
    folder = data_dir() / database
    if not folder.exists():
        _create(stack, folder)
    _check_cluster(stack, folder)
    # Root's PostgreSQL runs as another user, who can reach a private folder only through the sandbox's mounts.
    with open_sandbox(confined=os.geteuid() == 0) as sandbox:
        installation = Installation(stack, sandbox, folder, database)
        if installation.log.exists() and installation.log.stat().st_size > MAX_LOG_BYTES:
            installation.log.replace(installation.log.with_suffix(".old.log"))
        with installation.running(durable=True):
            yield installation


def _create(stack: Stack, folder: Path) -> None:
    """Under another name until it is whole, so that a folder of books never has to be cleared away."""
    template, draft = assistant_template(stack), folder.with_name(f"{folder.name}.new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    with open_sandbox(confined=os.geteuid() == 0) as sandbox:
        Installation(stack, sandbox, draft, folder.name).create(template)
    os.sync()
    draft.rename(folder)


def _check_cluster(stack: Stack, folder: Path) -> None:
    try:
        made_by = (folder / "cluster/PG_VERSION").read_text().strip()
    except OSError as error:
        raise CannotJudge(f"{folder} holds no books of Teliti's: name others with --database.") from error
    if made_by != stack.postgres.version.partition(".")[0]:
        raise CannotJudge(f"{folder} was made by PostgreSQL {made_by}: name its programs' folder in TELITI_POSTGRES.")
