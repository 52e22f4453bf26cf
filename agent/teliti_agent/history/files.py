"""A module's files, read and written byte for byte."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from teliti_verifiers.errors import CannotJudge

Files = dict[str, bytes]
"""The content of each regular file, by its path within the module."""

MAX_FILES, MAX_BYTES = 20_000, 256 * 2**20
NOT_KEPT = {".git", ".hg", ".svn", ".venv", "__pycache__", "node_modules", ".mypy_cache", ".ruff_cache"}
DRAFT = ".teliti-draft"
# Below a file, so that nothing can ever be read or written there.
NOWHERE = "/dev/null/outside-the-module"


def read_files(folder: Path) -> Files:
    files: Files = {}
    size = 0
    for name, entry in _walk(folder):
        if entry.is_file(follow_symlinks=False):
            size += entry.stat().st_size
            if len(files) >= MAX_FILES or size > MAX_BYTES:
                raise CannotJudge(f"{folder} is over the limit of {MAX_FILES} files or {MAX_BYTES >> 20} MB.")
            files[name] = Path(entry).read_bytes()
    return files


def changed(old: Files, new: Files) -> list[str]:
    return sorted(name for name in old.keys() | new.keys() if old.get(name) != new.get(name))


def put(folder: Path, name: str, content: bytes | None) -> None:
    """Replace or, with None, remove one file. It is never seen half written."""
    file = folder / name
    draft = file.with_name(DRAFT)
    if content is None:
        file.unlink(missing_ok=True)
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        draft.unlink(missing_ok=True)
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
            with suppress(PermissionError):
                os.chown(draft, file.stat().st_uid, file.stat().st_gid)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def lay_out(files: Files, folder: Path, like: Path) -> None:
    """Make `folder` hold just these files, and the links of `like`. No link of the copy leads to the user's files."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for name, entry in _walk(like):
        if entry.is_symlink() and not os.path.lexists(link := folder / name):
            target = Path(os.path.realpath(entry))
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(os.path.relpath(target, Path(entry).parent) if target.is_relative_to(like) else NOWHERE)


def _walk(folder: Path, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name in NOT_KEPT or entry.name == DRAFT:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(Path(entry), f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry
