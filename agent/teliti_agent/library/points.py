"""A document's points: the statements that lay down a rule, an amount or a time, word for word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from teliti_agent.accounting.amounts import find_numbers
from teliti_agent.accounting.dates import find_dates
from teliti_agent.language import Language, detect
from teliti_agent.library.layout import CELLS, MARKER
from teliti_agent.library.passages import Passage, Statement, statements_of
from teliti_agent.library.vocabulary import listed, words_of

# A procedure lays down most of its rules as "is recorded" or "dicatat".
_PASSIVE = {"en": r" (?:is|are) (?:\w+ly )?\w+(?:ed|en) ", "id": r" di(?!rek|nas|visi|skon)\w{4,} "}
KINDS = {
    "prohibition": ("Prohibition", "Larangan"),
    "approval": ("Approval", "Persetujuan"),
    "penalty": ("Penalty", "Sanksi"),
    "rule": ("Rule", "Aturan"),
    "amount": ("Amount", "Nominal"),
    "rate": ("Rate", "Tarif"),
    "deadline": ("Deadline or period", "Tenggat atau jangka waktu"),
    "table": ("Table row", "Baris tabel"),
}


@dataclass(frozen=True)
class Point:
    page: int
    heading: str
    statement: Statement
    kinds: tuple[str, ...]
    """None for a statement that is no point."""
    amounts: tuple[str, ...]
    rupiah: Decimal | None
    """Where it names one amount, which can be read in only one way."""
    rates: tuple[str, ...]
    times: tuple[str, ...]


def points_of(passages: Sequence[Passage]) -> list[Point]:
    language = detect(" ".join(passage.text for passage in passages[:20]))
    return [_point(passage, statement, language) for passage in passages for statement in statements_of(passage.text)]


def _point(passage: Passage, statement: Statement, language: Language) -> Point:
    text = statement.text.removeprefix(marker[0] if (marker := MARKER.match(statement.text)) else "")
    numbers = find_numbers(text, language)
    # Grouped figures alone are no money: they may be kilometres, or a regulation's number.
    amounts = [number for number in numbers if number.is_money and number.currency]
    rates, times = tuple(number.text for number in numbers if number.percent), tuple(_times(text))
    words = f" {' '.join(words_of(f'{statement.lead} {text}'))} "

    def says(kind: str) -> bool:
        return any(f" {cue} " in words for cue in listed(kind))

    kinds = [kind for kind in ("prohibition", "approval", "penalty") if says(kind)] or ["rule"] * (
        says("rule") or bool(re.search(_PASSIVE[language], words))
    )
    has = {"amount": any(number.is_money for number in numbers), "rate": rates, "deadline": times or says("deadline")}
    kinds += [kind for kind, found in has.items() if found]
    kinds = kinds or ["table"] * (CELLS in text)
    clear = len(amounts) == len(amounts[0].readings) == 1 and amounts[0].currency == "IDR" if amounts else False
    rupiah = amounts[0].readings[0] if clear and not amounts[0].rough else None
    spelt = tuple(number.text for number in amounts)
    return Point(passage.page, passage.heading, statement, tuple(kinds), spelt, rupiah, rates, times)


def _times(text: str) -> Iterator[str]:
    """Dates, days of the month, hours and lengths of time, as they are written."""
    reached = 0
    spans = [*find_dates(text), *(match.span() for match in _time().finditer(text))]
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= reached:
            yield text[start:end]
            reached = end


@cache
def _time() -> re.Pattern[str]:
    count, kind, unit = ("|".join(listed(name)) for name in ("count", "time_kind", "time_unit"))
    number = rf"(?:\d+(?:[.,]\d+)*|(?:{count})(?:[ -](?:{count})){{0,3}})(?: \([\w -]+\))?"
    length = rf"{number}(?: ?(?:-|–|to|sampai|hingga) ?{number})?[ -](?:(?:{kind}) )?(?:{unit})(?: (?:{kind}))?"
    day = rf"(?:tanggal|tgl\.?) \d+(?: (?:{'|'.join(listed('month'))})(?: \d{{4}})?)?|\d+(?:st|nd|rd|th)"
    return re.compile(rf"\b(?:{length}|{day}|pukul \d+(?:[.:]\d\d)?|\d\d?:\d\d)\b", re.IGNORECASE)
