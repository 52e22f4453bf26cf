"""Whether two document numbers are the same one, however each is spelt."""

import re

_LABEL = re.compile(r"^\s*(nomor|nomer|number|no|ref)\b\W*(?=\w)", re.IGNORECASE)
# The same for PostgreSQL, with all that a skeleton leaves out.
SKELETON_PATTERN = r"^\s*(nomor|nomer|number|no|ref)\y\W*(?=\w)|[^a-z1-9]"


def skeleton(reference: str) -> str:
    """Equal for references that are the same, and for few others, so that a database can narrow by it."""
    return re.sub(r"[^a-z1-9]", "", _LABEL.sub("", reference).lower())


def same_reference(left: str, right: str) -> bool:
    """INV/2026/007 is "no. inv-2026-7" and "INV2026007", but not INV/2026/070."""
    one, other = _parts(left), _parts(right)
    if not one or not other:
        return False
    return "".join(one) == "".join(other) or [p.lstrip("0") for p in one] == [p.lstrip("0") for p in other]


def _parts(reference: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", _LABEL.sub("", reference).lower())
