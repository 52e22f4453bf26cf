"""From a sample such as "SPK/2026/0001" to a numbering."""

import re

from teliti_agent.coding.logic.clauses import Unreadable
from teliti_agent.coding.spec import Numbering

_STAMPS = {
    "year": r"20\d\d|yyyy|tahun|thn|year",
    "y": r"yy",
    "month": r"mm|bulan|bln|month|0[1-9]|1[0-2]",
    "day": r"dd",
}


def read_numbering(sample: str) -> Numbering:
    # A roman month or a code that depends on the record is more than a sequence can give.
    if re.search(r"(?<=/)(I[VX]|[VX]?I{1,3}|V)(?=/)", sample) or len(sample) > 40:
        raise Unreadable
    counters = [
        found
        for found in re.finditer(r"(?i)\d+|(?<![a-z])(x{2,}|n{3,}|urut|nomor)(?![a-z])|#+", sample)
        if not re.fullmatch(r"20\d\d", found[0])
    ]
    if not counters:
        return Numbering(prefix=_stamped(sample) + "/" * sample[-1:].isalnum())
    counter = max(reversed(counters), key=lambda found: (not re.match("[1-9]", found[0]), len(found[0])))
    before, digits = sample[: counter.start()], counter[0]
    if re.fullmatch(r"20\d\d0\d+", digits):
        before, digits = f"{before}{{year}}", digits[4:]
    return Numbering(prefix=_stamped(before), suffix=_stamped(sample[counter.end() :]), digits=min(len(digits), 12))


def _stamped(text: str) -> str:
    for name, pattern in _STAMPS.items():
        text = re.sub(
            rf"(?i)(?<![a-z\d{{])[{{<\[]?(?:%\()?({pattern})(?:\)s)?[}}>\]]?(?![a-z\d}}])", f"{{{name}}}", text
        )
    return text
