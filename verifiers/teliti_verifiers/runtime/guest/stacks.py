"""From the stack of an error in the browser to lines of the module."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from .events import Place

MAX_FRAMES = 12
# Odoo puts a file's path before its minified text.
_HEADER = re.compile(r"/\* /(\w+)/(\S+\.js) \*/")


def places_in(stack: str, origin: str, folder: Path) -> Iterator[Place]:
    """`stack` is JavaScript's, or the traceback of a request that the server failed."""
    for file, line in reversed(re.findall(r'File "([^"]+)", line (\d+)', stack)):
        yield file, int(line)
    bundles: dict[str, list[str]] = {}
    for url, line, column in re.findall(rf"({re.escape(origin)}/web/assets/\S+\.js):(\d+):(\d+)", stack)[:MAX_FRAMES]:
        if url not in bundles:
            bundles[url] = build_opener(ProxyHandler({})).open(url).read().decode().split("\n")
        before = bundles[url][: int(line)]
        header = next(filter(None, map(_HEADER.fullmatch, reversed(before))), None)
        if header and header[1] == folder.name and (file := folder / header[2]).is_file():
            yield str(file), _line_of(before[-1], int(column) - 1, file.read_text(encoding="utf-8", errors="replace"))


def _line_of(minified: str, column: int, source: str) -> int:
    """Minifying drops only spaces and comments, so the text around the column is in the source too."""
    lines = ["".join(line.split()) for line in source.split("\n")]
    text, ahead, behind = "".join(lines), "".join(minified[column:].split()), "".join(minified[:column].split())
    for reach in (40, 20, 10, 5):
        for before in (behind[-reach:], ""):
            if (found := text.find(before + ahead[:reach])) >= 0:
                offset = found + len(before)
                return next((n for n, line in enumerate(lines, 1) if (offset := offset - len(line)) < 0), 1)
    return 1
