"""Moves of folders that are whole at every moment."""

import ctypes
import fcntl
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from teliti_agent.deploying.server import Declined

WAIT_SECONDS = 10
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def exchange(one: Path, other: Path) -> None:
    """Swap what is at two paths, of which one may be nothing, in one step. Python has no call for it."""
    if not (one.exists() and other.exists()):
        one.rename(other) if one.exists() else other.rename(one)
    elif ctypes.CDLL(None, use_errno=True).renameat2(_AT_FDCWD, bytes(one), _AT_FDCWD, bytes(other), _RENAME_EXCHANGE):
        number = ctypes.get_errno()
        raise OSError(number, f"Cannot exchange two folders in one step ({os.strerror(number)})", str(other))
    flush(one.parent, other.parent)


def flush(*paths: Path) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def claim(folder: Path) -> Iterator[int]:
    """Be the only deployment to a folder. The lock lasts while any process has the descriptor that this yields."""
    descriptor, deadline = os.open(folder, os.O_RDONLY | os.O_DIRECTORY), time.monotonic() + WAIT_SECONDS
    try:
        while not _locks(descriptor):
            if time.monotonic() > deadline:
                raise Declined(f"Another deployment to {folder} is under way.")
            time.sleep(0.05)
        yield descriptor
    finally:
        os.close(descriptor)


def _locks(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def link_new_files(source: Path, target: Path) -> None:
    """Give a filestore the files of another that it lacks. Odoo names a file by its content, so none is replaced."""
    for folder, _, names in os.walk(source):
        twin = target / Path(folder).relative_to(source)
        if not twin.exists():
            twin.mkdir()
            shutil.copymode(twin.parent, twin)
            own_like(twin, twin.parent)
        for name in names:
            if not os.path.lexists(twin / name):
                own_like(Path(folder, name), twin)
                os.link(Path(folder, name), twin / name, follow_symlinks=False)


def own_like(path: Path, model: Path) -> None:
    """What root makes must still be Odoo's to use."""
    if os.geteuid() == 0:
        owner = model.stat()
        for each in (path, *path.rglob("*")):
            os.chown(each, owner.st_uid, owner.st_gid, follow_symlinks=False)
