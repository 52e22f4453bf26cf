"""Findings that the developer has chosen to ignore, by a comment or a setting."""

import io
import re
import tokenize
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase

from teliti_verifiers.findings import Finding
from teliti_verifiers.module import Subject

DIRECTIVE = re.compile(r"teliti:\s*ignore(-file)?\s*\[([^\]]*)\]", re.IGNORECASE)
WHOLE_FILE = 0
# No comment makes a PASS of a module that did not install, or whose tests did not pass.
RUNTIME_ERRORS_TO_IGNORE = ("use-error", "use-denied", "report-error", "style-error")


class Suppression:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._files: dict[str, dict[int, set[str]]] = {}

    def covers(self, finding: Finding) -> bool:
        if (finding.stage, finding.severity) == ("runtime", "error") and finding.rule not in RUNTIME_ERRORS_TO_IGNORE:
            return False
        if any(
            rule == finding.rule and fnmatchcase(finding.file, files) for rule, files in self._subject.options.ignore
        ):
            return True
        if finding.file not in self._files:
            self._files[finding.file] = self._read(finding.file)
        return any(finding.rule in self._files[finding.file][line] for line in (WHOLE_FILE, finding.line))

    def _read(self, file: str) -> dict[int, set[str]]:
        """A comment covers its own line or, if it stands alone, the next. In XML that means the whole tag there."""
        rules: dict[int, set[str]] = defaultdict(set)
        source = self._subject.sources.text(file)
        if b"teliti:" not in source.content.lower():
            return rules
        for line, comment in self._comments(file):
            for whole_file, names in DIRECTIVE.findall(comment):
                alone = re.fullmatch(rb"\s*(#.*|//.*|<!--((?!-->).)*-->|/\*((?!\*/).)*\*/)\s*", source.lines[line - 1])
                line += bool(alone)
                covered = self._subject.sources.markup(file).lines_of_tag(line) if file.endswith(".xml") else [line]
                for each in [WHOLE_FILE] if whole_file else covered:
                    rules[each].update(re.findall(r"[\w-]+", names.lower()))
        return rules

    def _comments(self, file: str) -> Iterator[tuple[int, str]]:
        """Text in a string or an attribute is data, whatever it says."""
        source = self._subject.sources.text(file)
        if file.endswith(".py"):
            with suppress(tokenize.TokenError, SyntaxError, ValueError):
                for token in tokenize.tokenize(io.BytesIO(source.content).readline):
                    if token.type == tokenize.COMMENT:
                        yield token.start[0], token.string
        elif file.endswith(".xml"):
            yield from self._subject.sources.markup(file).comments
        elif not file.endswith(".csv"):
            for line, text in enumerate(source.lines, 1):
                if found := re.search(rb"(?:^|\s)/[/*](.*)", text):
                    yield line, found[1].decode(errors="replace")
