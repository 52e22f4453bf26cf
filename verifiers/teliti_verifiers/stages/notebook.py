"""The findings of one stage: one for each cause, with its fix."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from teliti_verifiers.findings import Edit, Finding, Outcome, Severity
from teliti_verifiers.index.addon import MANIFEST
from teliti_verifiers.index.files import Fault
from teliti_verifiers.module import Subject

Fix = Sequence[Edit]


class Place(NamedTuple):
    file: str
    line: int


class Notebook:
    def __init__(self, subject: Subject, stage: str) -> None:
        self.subject, self.stage = subject, stage
        self.findings: list[Finding] = []
        self._reported: set[tuple[object, ...]] = set()
        self._latest: tuple[object, ...] = ()
        self._fixes: dict[object, list[Edit]] = {}

    def add(self, severity: Severity, rule: str, place: Place, message: str, hint: str = "", fix: Fix = ()) -> None:
        self.findings.append(Finding(self.stage, rule, severity, place.file, place.line, message, hint, fix))
        # A comment speaks for its own line, so the same cause is still to be told elsewhere.
        if self.subject.suppression.covers(self.findings[-1]):
            self._reported.discard(self._latest)
        self._latest = ()

    def error(self, rule: str, place: Place, message: str, hint: str = "", fix: Fix = ()) -> None:
        self.add("error", rule, place, message, hint, fix)

    def warning(self, rule: str, place: Place, message: str, hint: str = "", fix: Fix = ()) -> None:
        self.add("warning", rule, place, message, hint, fix)

    def fault(self, fault: Fault) -> None:
        source, fix = self.subject.sources.text(fault.file), list[Edit]()
        if fault.rule in ("csv-syntax", "manifest-syntax") or "<?xml." in fault.hint:
            fix = source.without_preamble() or (source.with_commas() if fault.rule == "csv-syntax" else [])
        self.error(fault.rule, Place(fault.file, fault.line), fault.message, fault.hint, fix)

    def too_deep(self, file: str) -> None:
        if self.subject.notes.setdefault(("too deep", file), self.stage) == self.stage and self.first("deep", file):
            message = "The code is nested too deeply for its names to be checked."
            self.warning("python-nesting", Place(file, 1), message, "Break the longest expression into steps.")

    def shared(self, rule: str, cause: object, fix: Fix) -> Fix:
        """The fix of a cause that has one finding, however many places it is met in. It grows with each of them."""
        edits = self._fixes.setdefault(cause, [])
        for edit in fix:
            line = self.subject.sources.text(edit.file).line_at(edit.start)
            if not self.subject.suppression.covers(Finding(self.stage, rule, "warning", edit.file, line, "")):
                edits.append(edit)
        return edits

    def in_manifest(self, text: str) -> Place:
        return Place(MANIFEST, self.subject.sources.manifest.line_of(text))

    def soften(self, start: int) -> None:
        """Turn the findings from `start` on into warnings. Odoo installs a module whose demo data fails, for one."""
        self.findings[start:] = [replace(finding, severity="warning") for finding in self.findings[start:]]
        # The same cause may still be met where it is an error.
        self._reported = {cause for cause in self._reported if cause[-1] != "error"}

    def first(self, *cause: object) -> bool:
        """Whether this cause is met for the first time, so that one cause gives one finding."""
        new = cause not in self._reported
        self._reported.add(cause)
        self._latest = cause if new else ()
        return new

    def outcome(self, unchecked: str = "") -> Outcome:
        """The findings, with this stage's share of the broken references. `unchecked` says why some is left."""
        references = [finding for finding in self.subject.references if finding.stage == self.stage]
        return Outcome([*self.findings, *references], unchecked, complete=not unchecked)
