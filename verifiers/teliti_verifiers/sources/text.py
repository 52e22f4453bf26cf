"""A file's bytes, by line."""

import csv
import io
import re
from bisect import bisect_right
from codecs import BOM_UTF8
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from teliti_verifiers.findings import Edit
from teliti_verifiers.index.files import Unreadable, read_bytes


class Source:
    """Each method that mends returns its edits, and none where it cannot be sure of them."""

    def __init__(self, folder: Path, file: str) -> None:
        self.file, self.content = file, b""
        with suppress(Unreadable):
            self.content = read_bytes(folder, file)

    @cached_property
    def lines(self) -> list[bytes]:
        return self.content.splitlines(keepends=True)

    @cached_property
    def starts(self) -> list[int]:
        return [0, *accumulate(map(len, self.lines))]

    @cached_property
    def _newline(self) -> str:
        return "\r\n" if b"\r\n" in self.content else "\n"

    def line(self, number: int) -> str:
        text = self.lines[number - 1] if 0 < number <= len(self.lines) else b""
        return text.decode("utf-8-sig", errors="replace").rstrip()

    def line_at(self, offset: int) -> int:
        return min(bisect_right(self.starts, offset), len(self.lines))

    def indent(self, offset: int) -> str:
        line = self.line(self.line_at(offset))
        return line[: len(line) - len(line.lstrip())]

    def edit(self, start: int, end: int, text: str) -> list[Edit]:
        """New lines end as the file's do."""
        return [Edit(self.file, start, end, re.sub(r"\r?\n", self._newline, text).encode())]

    def remove(self, start: int, end: int) -> list[Edit]:
        """With its lines, if nothing else is on them."""
        first, last = self.starts[self.line_at(start) - 1], self.starts[self.line_at(end - 1)]
        alone = not self.content[first:start].strip() and not self.content[end:last].strip()
        return self.edit(first, last, "") if alone else self.edit(start, end, "")

    def substitute(self, start: int, end: int, pattern: str, text: str) -> list[Edit]:
        matches = re.compile(pattern.encode()).finditer(self.content, start, end)
        return [edit for found in matches for edit in self.edit(found.start(), found.end(), text)]

    def append_line(self, text: str) -> list[Edit]:
        gap = "\n" if self.content and not self.content.endswith(b"\n") else ""
        return self.edit(len(self.content), len(self.content), f"{gap}{text}\n")

    def without_preamble(self) -> list[Edit]:
        """Drop a byte-order mark and blank lines from the start."""
        body = self.content.removeprefix(BOM_UTF8).lstrip(b"\r\n\t ")
        return self.edit(0, len(self.content) - len(body), "") if body and body != self.content else []

    def with_commas(self) -> list[Edit]:
        """Rewrite a table that a spreadsheet saved with another separator."""
        separators = [each for each in ";\t|" if each in self.line(1)]
        if len(separators) != 1 or "," in self.line(1):
            return []
        try:
            rows = list(csv.reader(io.StringIO(self.content.decode()), delimiter=separators[0]))
        except (csv.Error, UnicodeError):
            return []
        # Where the separator is a semicolon, a comma in a number is its decimal point, which Odoo would not take.
        if any(re.fullmatch(r"-?[\d.]+,\d+", cell) for row in rows for cell in row):
            return []
        csv.writer(table := io.StringIO(), lineterminator=self._newline).writerows(rows)
        return [Edit(self.file, 0, len(self.content), table.getvalue().encode())]
