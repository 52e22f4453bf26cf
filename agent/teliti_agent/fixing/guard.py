"""What no repair may do to get a PASS. It compares the module before and after, whoever wrote the edit."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from teliti_agent.fixing import inventory
from teliti_agent.history import Files
from teliti_agent.history.files import changed
from teliti_agent.rules import Refusal

NEVER_ADDED = {
    "a comment that silences the verifier": rb"(?i)teliti:\s*ignore",
    "sudo": rb"\bsudo\b|with_user|SUPERUSER_ID|\bsu\s*=|_sudo\s*=|bypass_search_access|user_root",
    "access for people who are not logged in": rb"""group_public|group_portal|auth\s*=\s*['"](public|none)""",
    "a rule that lets everything through": rb"""\(\s*1\s*,\s*['"]=['"]\s*,\s*1\s*\)""",
}
EMPLOYEES = b"base.group_user"


def check(old: Files, new: Files) -> None:
    """Raise `Refusal` unless the step from `old` to `new` keeps all that the module had."""
    for name in changed(old, new):
        if reason := next(_offences(name, old, new), ""):
            raise Refusal(f"it {reason} ({name})")


def _offences(name: str, old: Files, new: Files) -> Iterator[str]:
    if name.startswith("/") or ".." in name.split("/"):
        yield "writes outside the module"
    if "tests" in name.split("/")[:-1]:
        yield "touches a test"
    if name.endswith(".toml"):
        yield "changes the verifier's settings"
    if name not in new:
        yield "deletes a file"
    before, after = old.get(name, b""), new[name]
    for what, pattern in NEVER_ADDED.items():
        if len(re.findall(pattern, after)) > len(re.findall(pattern, before)):
            yield f"adds {what}"
    yield from _openings(name, old, before, after)
    had, has = inventory.take(name, old), inventory.take(name, new)
    if had and has:
        yield from (f"removes {what}" for what in had[0] - has[0])
        yield from (f"adds {what}" for what in has[1] - had[1])
    elif had:
        yield "leaves the file unreadable"
    elif lost_words(before, after):
        yield "removes more than punctuation from a file that could not be parsed"


def lost_words(before: bytes, after: bytes) -> bool:
    """Whether a word is gone, or may now be in a comment or a long string. An end tag may be renamed or dropped."""

    def words(content: bytes) -> Counter[bytes]:
        return Counter(re.findall(rb"\w+", re.sub(rb"</[\w:-]+|&#?\w+;", b"", content).lower()))

    hiders = (b"<!--", b"<![CDATA[", b'"""', b"'''")
    has_new_comment = len(re.findall(rb"(?<!&)#", after)) > len(re.findall(rb"(?<!&)#", before))
    return (
        bool(words(before) - words(after)) or has_new_comment or any(after.count(h) > before.count(h) for h in hiders)
    )


def _openings(name: str, old: Files, before: bytes, after: bytes) -> Iterator[str]:
    if name.endswith(".csv") and "ir.model.access" in name and _rows_for_all(after) > _rows_for_all(before):
        yield "gives a right to everyone"
    if name.endswith(".xml") and _records_for_all(after) > _records_for_all(before):
        yield "gives a right to everyone"
    # A module that has groups of its own has said who may use it.
    has_groups = any(re.search(rb"""model=['"]res\.groups['"]""", content) for content in old.values())
    has_such_rows = any(EMPLOYEES in content for file, content in old.items() if "ir.model.access" in file)
    if has_groups and not has_such_rows and after.count(EMPLOYEES) > before.count(EMPLOYEES):
        yield "gives a right to every employee"


def _rows_for_all(content: bytes) -> int:
    """The rights in rows that name no group."""
    try:
        header, *rows = [row for row in csv.reader(io.StringIO(content.decode(errors="replace"))) if any(row)] or [[]]
    except csv.Error:
        return 0
    cells = [dict(zip(header, row, strict=False)) for row in rows]
    open_rows = (row for row in cells if not any(cell.strip() for key, cell in row.items() if "group" in key))
    return sum(cell.strip().lower() in ("1", "true", "yes") for row in open_rows for cell in row.values())


def _records_for_all(content: bytes) -> int:
    records = re.findall(rb"""(?s)model=['"]ir\.model\.access['"].*?</record>""", content)
    return sum(not re.search(rb"""<field(?=[^>]*name=['"]group)[^>]*ref=['"]\w""", record) for record in records)
