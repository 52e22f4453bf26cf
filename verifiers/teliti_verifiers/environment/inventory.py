"""The size of each file of a cache entry, kept in its marker. A file that is lost or cut short no longer fits it."""

import os
from pathlib import Path

from teliti_verifiers.environment.disk import write_whole

MARKER = ".complete"


def seal(folder: Path) -> None:
    """Mark the entry complete, as it is now."""
    lines = []
    for parent, children, names in os.walk(folder):
        children[:] = [name for name in children if name != "__pycache__"]
        for file in (Path(parent, name) for name in names if _is_listed(name)):
            lines.append(b"%d %s\0" % (file.lstat().st_size, os.fsencode(file.relative_to(folder))))
    write_whole(folder / MARKER, b"".join(lines))


def _is_listed(name: str) -> bool:
    # Half of Odoo's files translate it into languages that Teliti never loads.
    return name == "id.po" or not (name == MARKER or name.endswith((".po", ".pot")))


def damage(folder: Path) -> str:
    """The first file that is not as it was built, or the empty string. An empty marker lists none."""
    # What follows the last NUL is empty, unless the marker itself was cut short.
    *lines, _ = (folder / MARKER).read_bytes().split(b"\0")
    root = os.open(folder, os.O_RDONLY)
    try:
        for line in filter(None, lines):
            size, _, name = line.partition(b" ")
            try:
                if b"%d" % os.lstat(name, dir_fd=root).st_size != size:
                    return os.fsdecode(name)
            except (FileNotFoundError, NotADirectoryError):
                return os.fsdecode(name) or MARKER
            except PermissionError:
                pass  # Another user built it, and a database's folder is closed to all but its owner.
    finally:
        os.close(root)
    return ""
