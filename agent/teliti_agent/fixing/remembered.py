"""A repair that passed, kept as the lines that it replaced, so that it fits the same fault in any module."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from teliti_agent.fixing.repair import CERTAIN, MARGIN, SURE, Repair, repair
from teliti_agent.fixing.site import Site
from teliti_agent.fixing.trial import cause
from teliti_agent.history import Files
from teliti_agent.history.files import changed
from teliti_agent.memory.lessons import Lessons
from teliti_verifiers.findings import Edit
from teliti_verifiers.sources import Source

MAX_LINES = 40


def cue(site: Site) -> list[str]:
    return [*cause(site.finding), site.text.line(site.line).strip()[:500]]


def as_lesson(site: Site, chosen: Repair, by: str, old: Files, new: Files) -> dict[str, Any] | None:
    """Each hunk names its file, with the empty string for the finding's own."""
    hunks = [
        {"file": "" if name == site.file else name, "old": before, "new": after}
        for name in changed(old, new)
        for before, after in _hunks(*(files.get(name, b"").decode(errors="replace") for files in (old, new)))
    ]
    if sum(len(hunk["old"]) + len(hunk["new"]) for hunk in hunks) > MAX_LINES:
        return None
    # Where a line belongs depends on the lines around it, of which the cue says nothing.
    if all([each.strip() for each in hunk["old"]] == [each.strip() for each in hunk["new"]] for hunk in hunks):
        return None
    return {"cue": cue(site), "answer": {"summary": chosen.summary, "by": by, "hunks": hunks}}


def _hunks(old: str, new: str) -> Iterator[tuple[list[str], list[str]]]:
    before, after = old.splitlines(), new.splitlines()
    for kind, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
        if kind == "insert":
            # The line above says where it goes, or at the top the line below.
            start, end, first, last = (start - 1, end, first - 1, last) if start else (0, 1, first, last + 1)
        if kind != "equal":
            yield before[start:end], after[first:last]


def recall(site: Site, lessons: Lessons, proposed: Sequence[Repair]) -> list[Repair]:
    """The same line can have another fault behind it. So a lesson yields where the module now speaks for another
    repair, and one that code drew from the module holds only while the module still speaks for it."""
    if not (lesson := lessons.recall("repair", cue(site))):
        return []
    odds = {each.summary: each.odds for each in reversed(proposed)}
    own = odds.pop(lesson.answer["summary"], 0)
    if lesson.answer.get("by") == "code" and own < SURE:
        return []
    if any(each >= SURE and each > own + MARGIN * (lesson.answer.get("by") == "you") for each in odds.values()):
        return []
    places = ((site.subject.sources.text(hunk["file"] or site.file), hunk) for hunk in lesson.answer["hunks"])
    parts = [_replace(source, hunk["old"], hunk["new"], 0 if hunk["file"] else site.line) for source, hunk in places]
    return [repair(lesson.answer["summary"], CERTAIN, *parts)]


def _replace(source: Source, old: list[str], new: list[str], line: int) -> list[Edit]:
    """Where the old lines are, however indented: at the finding's line, or else at their one place."""
    lines, wanted = [source.line(each + 1).strip() for each in range(len(source.lines))], [each.strip() for each in old]
    starts = [at for at in range(len(lines)) if old and lines[at : at + len(old)] == wanted]
    if len(starts := [at for at in starts if at < line <= at + len(old)] or starts) != 1:
        return []
    start, was = source.starts[starts[0]], old[0][: len(old[0]) - len(old[0].lstrip())]
    moved = (source.indent(start) + each.removeprefix(was) if each and each.startswith(was) else each for each in new)
    return source.edit(start, source.starts[starts[0] + len(old)], "".join(f"{each}\n" for each in moved))
