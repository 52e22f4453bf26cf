"""Tell what a repair did: whether its finding is gone, and which new errors it caused rather than uncovered."""

import re
from difflib import SequenceMatcher
from fnmatch import fnmatchcase

from teliti_agent.history import Files
from teliti_agent.history.files import changed
from teliti_verifiers import Finding, Report

# The verifier cannot look past a fault of these kinds.
HIDE_OTHERS = (
    *("*-unknown", "*-syntax", "*-missing", "xpath-*", "dependency-*", "manifest-*"),
    *("view-type", "attrs-removed", "data-schema", "tag-removed", "value-invalid", "name-undefined"),
)
# These are looked for only once the rest of a view, or of the access rows, is right.
LOOKED_FOR_LAST = ("view-schema", "access-missing")


def cause(finding: Finding) -> tuple[str, str]:
    """The same wherever one fault is met."""
    return finding.rule, re.sub(r", named in .*|, line \d+, column \d+| line \d+", "", finding.message)


def errors(report: Report) -> list[Finding]:
    return [finding for finding in report.findings if finding.severity == "error"]


def objection(finding: Finding, before: Report, old: Files, after: Report, new: Files) -> str:
    """Why the edit from `old` to `new` is no repair of this finding, or the empty string."""
    if after.error:
        return after.error
    lines = _lines_now(old.get(finding.file, b""), new.get(finding.file, b""), finding.line)
    for each in after.findings:
        is_same = cause(each) == cause(finding) or (each.rule == finding.rule and each.rule.endswith("-syntax"))
        if is_same and each.file == finding.file and each.line in lines and not each.edits:
            return "it does not mend this"
    known = set(map(cause, before.findings))
    checked = {stage.name for stage in before.stages if not stage.note}
    hides = finding.stage == "runtime" or any(fnmatchcase(finding.rule, each) for each in HIDE_OTHERS)
    words = _words_changed(old, new)
    for each in after.findings:
        if cause(each) in known or each.edits:
            continue
        in_plain_sight = each.stage in checked and (not hides or finding.stage == "runtime" != each.stage)
        if (each.severity == "error" and in_plain_sight and each.rule not in LOOKED_FOR_LAST) or (
            words & _names(each.message) and (each.severity == "error" or each.rule.endswith("-unknown"))
        ):
            return f"it causes {each.rule}: {each.message}"
    return ""


def _lines_now(old: bytes, new: bytes, line: int) -> range:
    for kind, start, end, first, last in SequenceMatcher(None, old.splitlines(), new.splitlines()).get_opcodes():
        if start < line <= end:
            moved = line - start + first
            return (
                range(moved, moved + 1)
                if kind == "equal" or end - start == last - first
                else range(first + 1, last + 1)
            )
    return range(line, len(new.splitlines()) + 2)


def _words_changed(old: Files, new: Files) -> set[str]:
    def words(lines: set[bytes]) -> set[str]:
        whole = re.findall(r"\w[\w.]*\w", b" ".join(lines).decode(errors="replace"))
        return {*whole, *(each.rpartition(".")[2] for each in whole)}

    sides = [[set(files.get(name, b"").splitlines()) for files in (old, new)] for name in changed(old, new)]
    return {word for first, second in sides for word in words(first - second) ^ words(second - first)}


def _names(message: str) -> set[str]:
    """Those of a message's words that are not English."""
    names = [quoted or bare for quoted, bare in re.findall(r"'([\w.]+)'|(\w*[._]\w[\w.]*\w)", message)]
    return {*names, *(name.rpartition(".")[2] for name in names if name.count(".") > 1)}
