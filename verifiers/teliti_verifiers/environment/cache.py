"""The folder that holds everything Teliti sets up, and the one way to put something in it."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from teliti_verifiers.environment.disk import writing_in
from teliti_verifiers.environment.inventory import MARKER as MARKER
from teliti_verifiers.environment.inventory import damage, seal
from teliti_verifiers.errors import CannotJudge

ELSEWHERE = "set TELITI_CACHE"
# The development database changes as it is used, and cannot be made again.
_WRITTEN_IN_USE = "development-"
_whole: dict[Path, int] = {}


def cache_dir() -> Path:
    """Return the cache folder, which may not exist yet. scripts/environment.sh follows the same rule."""
    chosen = os.environ.get("TELITI_CACHE")
    return (Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("teliti")).absolute()


def provided(name: str) -> Path | None:
    """Return the entry if it is complete and undamaged, without building it."""
    folder = cache_dir() / name
    return folder if not _damage(folder) and (folder / MARKER).exists() else None


def provide(name: str, build: Callable[[Path], None]) -> Path:
    """Return the folder `cache_dir()/name`, which `build` fills the first time. It is handed over empty.

    The entry is built in place, because virtual environments cannot be moved, and counts only once it has its
    marker. So whatever an interrupted build leaves is cleared by the next. One whose files change is built again.
    """
    if folder := provided(name):
        return folder
    folder = cache_dir() / name
    with locked(name):
        if not provided(name):
            try:
                with writing_in(cache_dir(), ELSEWHERE):
                    _discard(folder)
                    folder.mkdir()
                    folder.chmod(0o755)
                    build(folder)
                    if name.startswith(_WRITTEN_IN_USE):
                        (folder / MARKER).touch()
                    else:
                        seal(folder)
            except BaseException as error:
                shutil.rmtree(folder, ignore_errors=True)
                if isinstance(error, OSError):
                    raise CannotJudge(f"Could not set up {folder}: {error}") from error
                raise
    return folder


def discard_damaged(pattern: str) -> None:
    """Delete the damaged entries that match."""
    damaged = [marker.parent for marker in cache_dir().glob(f"{pattern}/{MARKER}") if _damage(marker.parent)]
    for folder in damaged:
        with locked(str(folder.relative_to(cache_dir()))), suppress(OSError):
            if _damage(folder):  # Unless another run has mended it meanwhile.
                _discard(folder)


def _damage(folder: Path) -> str:
    """An entry that was found whole is not looked over again by this process, as Odoo has thousands of files."""
    with suppress(OSError):
        if _whole.get(folder) != (built := (folder / MARKER).stat().st_mtime_ns):
            if file := damage(folder):
                return file
            _whole[folder] = built
    return ""


def _discard(folder: Path) -> None:
    if file := _damage(folder):
        print(f"{folder / file} is damaged, so {folder.name} is set up again.", file=sys.stderr)
    if folder.is_symlink():
        folder.unlink()
    elif folder.exists():
        (folder / MARKER).unlink(missing_ok=True)
        shutil.rmtree(folder)


def mark_used(folder: Path) -> None:
    """Keep an entry from being pruned."""
    with suppress(OSError):
        os.utime(folder / MARKER)


def prune(pattern: str, keep: int) -> None:
    """Delete the entries that match, but for the `keep` that were used last and any used in the last minute."""
    used = []
    for marker in cache_dir().glob(f"{pattern}/{MARKER}"):
        with suppress(OSError):
            used.append((marker.stat().st_mtime, marker))
    for moment, marker in sorted(used, reverse=True)[keep:]:
        if moment < time.time() - 60:
            marker.unlink(missing_ok=True)
            shutil.rmtree(marker.parent, ignore_errors=True)


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Hold an entry's lock, which the kernel releases if this process dies."""
    # Imported here so that a finished set-up does not pay for it.
    from filelock import FileLock, Timeout

    from teliti_verifiers.environment.progress import step

    path = cache_dir() / f"{name}.lock"
    lock = FileLock(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=1)
    except Timeout:
        with step(f"Waiting for another run to set up {name}"):
            lock.acquire()
    except OSError as error:
        raise CannotJudge(f"Cannot write to {cache_dir()} ({error.strerror}): set TELITI_CACHE.") from error
    try:
        yield
    finally:
        lock.release()
