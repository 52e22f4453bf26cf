"""The periods that questions name. A question looks back, unless it is about what falls due."""

import datetime
import re
from collections.abc import Sequence

from teliti_agent.accounting.dates import MONTHS, Period
from teliti_agent.accounting.periods import parse_span

LONGEST_PERIOD = 11
# These are terms of their own, though `parse_span` would pass over them.
_LEADS = frozenset(
    "for of over during in from between the on dated per untuk selama sepanjang periode period dari antara pada"  # noqa: SIM905
    " yang sejak mulai since sekarang now".split()
)
_NO_PERIOD = re.compile(
    r"\d{1,3}(st|nd|rd|th)?( (of )?((this|last|next|the) \w+|(bulan|tahun) (ini|depan)))?|\d\d? ?- ?\d\d?"
)
_EDGE = re.compile(r"(?:the )?(?:(awal|start of|beginning of)|akhir|end of) (?!.* (?:sampai|to|until) )(.+)")
_SAME = {"saat ini": "sekarang", "now": "today", "beginning of": "start of", "bulan sekarang": "bulan ini"}
_SAME |= {
    "tahun sekarang": "tahun ini",
    "tahun buku": "tahun",
    "fy ?": "",
    "month end": "end of this month",
    "end of the": "end of this",
    "start of the": "start of this",
}


def names_period(text: str, before: Sequence[str], following: str, today: datetime.date) -> bool:
    """`before` holds the words that lead up to the text, and `following` the next."""
    words = re.findall(r"\w+", text)
    if text in ("the month", "the year", "the quarter", "the week"):
        return bool(before) and before[-1] in ("for", "during") and following != "of"
    if not words or words[0] in _LEADS or _NO_PERIOD.fullmatch(text) or text.startswith(("bulan tahun", "bulan 20")):
        return False
    # "January and March" is two periods.
    if {"and", "dan"} & set(words) and not {"between", "antara"} & set(before):
        return False
    return period_of(text, today) is not None


def edge_of(text: str) -> str | None:
    """`start` or `end`, where the text names one edge of a period."""
    edge = _EDGE.fullmatch(text)
    return edge and ("start" if edge[1] else "end")


def is_range(text: str) -> bool:
    return bool(re.search(r" sampai | to |s[/.]d|[-–]", text))


def period_of(text: str, today: datetime.date, *, ahead: bool = False) -> Period | None:
    """A month without its year is the last that has begun or, with `ahead`, the nearest."""
    text = re.sub(r"^month of (?!this|the|last)|^year (?=20)", "", re.sub(r"^the (?=\w+$)", "this ", text))
    for written, meant in _SAME.items():
        text = re.sub(rf"\b{written}\b", meant, text)
    text = re.sub(r"\b((?:awal|akhir) (?:tahun|bulan|minggu))(?= sampai|$)", r"\1 ini", text)
    if edge := _EDGE.fullmatch(text):
        whole = period_of(edge[2], today, ahead=ahead)
        day = whole and (whole.first if edge[1] else whole.last)
        return Period(day, day) if day else None
    if month := re.fullmatch(r"bulan (?:ke )?(\d\d?)(?: (?:tahun )?(20\d\d))?", text):
        names = [name for name, number in MONTHS.items() if number == int(month[1])]
        text = " ".join(filter(None, [*names[:1], month[2]])) if names else ""
    named, _, last = re.sub(r" (?:lalu|kemarin|ini)$|^(?:last|this) ", "", text).rpartition(" ")
    if last in MONTHS and (undated := f"{named} {last}".strip()):
        years = [each for step in (-1, 0, 1) if (each := parse_span(f"{undated} {today.year + step}", today))]
        if text.startswith("last ") or text.endswith(("lalu", "kemarin")):
            years = [each for each in years if each.last < today]
        begun = [each for each in years if each.first <= today or ahead]
        if begun and not text.startswith("this "):
            return min(begun, key=lambda each: abs(each.first - today))
    return parse_span(text, today)
