"""A module's files as they are written: for showing a line, and for edits that keep everything else as it is."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, cast

from teliti_verifiers.findings import Finding
from teliti_verifiers.sources.manifest import ManifestSource
from teliti_verifiers.sources.markup import MarkupSource
from teliti_verifiers.sources.python import PythonSource
from teliti_verifiers.sources.text import Source

__all__ = ["ManifestSource", "MarkupSource", "PythonSource", "Source", "Sources"]

S = TypeVar("S", bound=Source)


class Sources:
    """A file that cannot be read is empty here, and so gives no line and no edit."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[tuple[type[Source], str], Source] = {}

    def text(self, file: str) -> Source:
        return self._as(Source, file)

    def markup(self, file: str) -> MarkupSource:
        return self._as(MarkupSource, file)

    def python(self, file: str) -> PythonSource:
        return self._as(PythonSource, file)

    @property
    def manifest(self) -> ManifestSource:
        return self._as(ManifestSource, "__manifest__.py")

    def pinpoint(self, finding: Finding) -> Finding:
        """libxml2 gives the line where a tag ends. Give the line with the name at fault, or else the tag's first."""
        if not finding.file.endswith(".xml") or finding.rule == "xml-syntax":
            return finding
        source = self.markup(finding.file)
        if not (tags := source.tags_at(finding.line)):
            return finding
        lines = range(source.line_at(tags[0].start), finding.line + 1)
        names = re.findall(r"""['"]([\w.-]+)['"]""", finding.message)
        named = (line for name in names for line in lines if name.encode() in source.lines[line - 1])
        return replace(finding, line=next(named, lines.start))

    def _as(self, kind: type[S], file: str) -> S:
        if (kind, file) not in self._read:
            self._read[kind, file] = kind(self._folder, file)
        return cast(S, self._read[kind, file])
