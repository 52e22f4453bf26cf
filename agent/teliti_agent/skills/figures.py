"""Find the amounts and dates of a text that its sources do not hold."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from teliti_agent.accounting.amounts import Number, find_numbers
from teliti_agent.accounting.dates import MONTHS, find_dates, parse_period, spell_month
from teliti_agent.language import Language

_LANGUAGES: tuple[Language, ...] = ("en", "id")
# "May" is as often a verb, and counts only in a full date.
_MONTH_NAMES = {spell_month(date(2000, n, 1), each).split()[0] for n in range(1, 13) for each in _LANGUAGES} - {"May"}
_MONTH = re.compile(rf"\b(?:{'|'.join(sorted(_MONTH_NAMES))})\b")
_YEAR = re.compile(r"\d{4}|\d[-/.]\d+[-/.]\d")
_LIST_MARK = re.compile(r"^ *\d\d?[.)](?= |$)", re.MULTILINE)


class Stranger(NamedTuple):
    start: int
    end: int
    text: str


class Sources:
    def __init__(self, texts: Sequence[str], language: Language, today: date) -> None:
        self._language, self._today = language, today
        # Each text is read alone, so that no figure is made of the end of one and the start of the next.
        numbers = [number for text in texts for number in find_numbers(text, language)]
        self._spellings = {number.text.casefold() for number in numbers}
        self._values = {(value, unit) for n in numbers if len(n.readings) == 1 for value, unit in _meanings(n)}
        written = [text[start:end] for text in texts for start, end in find_dates(text)]
        self._spellings |= {each.casefold() for each in written}
        self._days = {period.first for each in written if (period := parse_period(each, today))}
        named = (name for text in texts for name in _MONTH.findall(text.title()))
        self._months = {day.month for day in self._days} | {MONTHS[name.lower()] for name in named}

    def strangers(self, text: str) -> list[Stranger]:
        """In the order of the text."""
        dates = find_dates(text)
        found = [(start, end) for start, end in dates if not self._has_date(text[start:end])]
        skipped = [*dates, *(mark.span() for mark in _LIST_MARK.finditer(text))]
        loose = [(n.start, n.end) for n in find_numbers(text, self._language) if self._is_strange(n)]
        loose += [month.span() for month in _MONTH.finditer(text) if MONTHS[month[0].lower()] not in self._months]
        found += [(start, end) for start, end in loose if not any(a <= start and end <= b for a, b in skipped)]
        return [Stranger(start, end, text[start:end]) for start, end in sorted(found)]

    def _has_date(self, written: str) -> bool:
        if written.casefold() in self._spellings:
            return True
        if not (period := parse_period(written, self._today)):
            return False
        if _YEAR.search(written):
            return period.first in self._days
        return any((day.month, day.day) == (period.first.month, period.first.day) for day in self._days)

    def _is_strange(self, number: Number) -> bool:
        """A count in words, such as "one of", is no amount. Any number in figures may be one, or a term in days."""
        if not (number.is_money or number.percent or re.search(r"\d", number.text)):
            return False
        if number.text.casefold() in self._spellings:
            return False
        return not number.readings or any((abs(value), _unit(number)) not in self._values for value in number.readings)


def _unit(number: Number) -> str:
    return "%" if number.percent else number.currency or ""


def _meanings(number: Number) -> Iterator[tuple[Decimal, str]]:
    """An amount may be repeated without its currency, and one that has none is in rupiah."""
    value = abs(number.readings[0])
    yield value, _unit(number)
    if not number.percent:
        yield value, ""
        if not number.currency and (number.is_money or value >= 10_000):
            yield value, "IDR"
