"""Keep what was read from Odoo's source on disk, for as long as the files it came from are unchanged."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from teliti_verifiers.environment.cache import cache_dir
from teliti_verifiers.environment.disk import write_whole

T = TypeVar("T")


def remembered(folder: Path, kind: str, read: Callable[[], tuple[T, Iterable[str]]]) -> T:
    """Return the value that `read` gives, along with the paths under `folder` that it depends on."""
    entry = cache_dir() / "index" / _format() / f"{folder.name}-{_digest(os.fsencode(folder))}-{kind}.json"
    with suppress(OSError, ValueError):
        status = entry.stat()
        stamps, value = _load(entry, status.st_ino, status.st_size, status.st_mtime_ns)
        if stamps == _stamps(folder, stamps):
            return cast(T, value)
    value, sources = read()
    body = json.dumps([_stamps(folder, sources), value], separators=(",", ":")).encode()
    # A cache that cannot be written only costs time.
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        write_whole(entry, _digest(body).encode() + b"\n" + body)
    return cast(T, json.loads(body)[1])


@lru_cache(maxsize=4096)
def _load(entry: Path, *version: int) -> Any:
    """A folder of modules asks for the same entries again and again. Callers share the value, and leave it as it is."""
    checksum, _, body = entry.read_bytes().partition(b"\n")
    if checksum.decode() != _digest(body):
        raise ValueError(f"{entry} is damaged")
    return json.loads(body)


@cache
def _format() -> str:
    """The format's version is the text of the readers, so a change to one cannot meet an old entry."""
    readers = "addon catalogue classes client code data exports files records signatures store"
    return _digest(b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in readers.split()))


def _digest(content: bytes) -> str:
    return hashlib.sha1(content, usedforsecurity=False).hexdigest()[:16]


def _stamps(folder: Path, sources: Iterable[str]) -> dict[str, str]:
    stamps = dict.fromkeys(sources, "absent")
    for source in stamps:
        with suppress(OSError):
            status = os.stat(f"{folder}/{source}")  # noqa: PTH116 (pathlib triples the cost of a warm start)
            stamps[source] = f"{status.st_size}:{status.st_mtime_ns}"
    return stamps
