"""Writing to a disk that may be full."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from teliti_verifiers.errors import CannotJudge


def write_whole(file: Path, content: bytes) -> None:
    """All or nothing, so that a full disk or Ctrl-C never leaves half a file. An existing file keeps its mode."""
    if file.exists() and not file.is_file():  # Such as /dev/stdout, which must not be replaced.
        file.write_bytes(content)
        return
    file = file.resolve()
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".teliti-") as scratch:
        (draft := Path(scratch, file.name)).write_bytes(content)
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)


def no_room(folder: Path, otherwise: str) -> str:
    return f"The disk that holds {folder} is full: free some space, or {otherwise}."


def is_no_room(error: OSError | str) -> bool:
    """By its text, since `shutil.Error` keeps no more than that of each cause."""
    return any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT))


def is_full(folder: Path) -> bool:
    """For a program that failed, and whose log could not take the reason."""
    return shutil.disk_usage(folder).free < 2**20


@contextmanager
def writing_in(folder: Path, otherwise: str) -> Iterator[None]:
    """Say which disk is full, since the error of a failed write names no file."""
    try:
        yield
    except OSError as error:
        if is_no_room(error):
            raise CannotJudge(no_room(folder, otherwise)) from error
        raise
