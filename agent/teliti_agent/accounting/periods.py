"""Stretches of time as people name them: a month, a quarter, a week, or from one date to another."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from teliti_agent.accounting.dates import (
    MONTHS,
    SPAN,
    Period,
    months_on,
    parse_period,
    shifted,
    spell_date,
    spell_month,
)
from teliti_agent.language import Language, say

ALL_TIME = Period(date.min, date.max)

_ORDINALS = {
    word: number
    for words in (
        "1 2 3 4",
        "i ii iii iv",
        "first second third fourth",
        "1st 2nd 3rd 4th",
        "pertama kedua ketiga keempat",
        "satu dua tiga empat",
    )
    for number, word in enumerate(words.split(), 1)
}
_MONTHS_IN = {
    **dict.fromkeys(("q", "tw", "kuartal", "triwulan", "quarter"), 3),
    **dict.fromkeys(("h", "semester", "half"), 6),
}
_NTH, _PART = "|".join(_ORDINALS), "|".join(_MONTHS_IN)
_NOW, _BEFORE = "ini|berjalan|this|current", "lalu|kemarin|sebelumnya|last|previous"
_LEAD_IN = r"^(?:(?:for|of|over|during|in|from|between|the|untuk|selama|sepanjang|periode|period|dari|antara) )+"
_UNTIL = r" ?(?:\b(?:sampai dengan|sampai|hingga|s/d|s\.d\.?|sd|to|through|until|till|and|dan)(?!\w)|–|\.\.|-) ?"


def parse_span(text: str, today: date) -> Period | None:
    """None if the whole text names no one stretch of time."""
    text = re.sub(_LEAD_IN, "", " ".join(text.casefold().split()).strip(".,"))
    text = re.sub(r"'s$|\b(?:yang|yg) ", "", text)
    if since := re.fullmatch(r"(?:sejak|mulai|since) (.+?)(?: (?:sampai|hingga|until) (?:sekarang|now))?", text):
        start = _single(since[1], today)
        return Period(start.first, today) if start and start.first <= today else None
    if period := _single(text, today):
        return period
    ranges = set(_ranges(text, today))
    return ranges.pop() if len(ranges) == 1 else None


def spell_span(period: Period, language: Language) -> str:
    first, last = (spell_date(day, language) for day in (period.first, period.last))
    if period == _months(period.first.replace(day=1), 1):
        return spell_month(period.first, language)
    return first if first == last else say(language, f"{first} to {last}", f"{first} sampai {last}")


def months(period: Period) -> Iterator[Period]:
    """Each whole month that the period touches."""
    start = period.first.replace(day=1)
    while start <= period.last:
        yield _months(start, 1)
        start = months_on(start, 1)


def _single(text: str, today: date) -> Period | None:
    if to_date := re.fullmatch(r"(y)td|mtd|(?:(year)|month)[ -]to[ -]date|(tahun) berjalan", text):
        return Period(today.replace(month=1 if any(to_date.groups()) else today.month, day=1), today)
    text = re.sub(r"^past (?=week$|month$)", "past 1 ", text)
    if coming := re.fullmatch(rf"(?:next|coming) {SPAN}", text) or re.fullmatch(
        rf"{SPAN} (?:ke ?depan|mendatang)", text
    ):
        return Period(today, shifted(today, coming, 1))
    if (ago := re.fullmatch(rf"{SPAN} (?:lalu|ago)", text)) and ago["unit"][0] in "bmw":
        day = shifted(today, ago, -1)
        return _week(day) if ago["unit"].startswith(("minggu", "week")) else _months(day.replace(day=1), 1)
    if recent := re.fullmatch(rf"(?:last|past) {SPAN}", text) or re.fullmatch(
        rf"{SPAN} (?:terakhir|ke ?belakang)", text
    ):
        return Period(shifted(today, recent, -1) + timedelta(1), today)
    if month := re.fullmatch(r"((?:19|20)\d\d)[-/](\d\d?)", text):
        text = f"{month[2]}/{month[1]}"
    text = re.sub(r"^(?:previous|prior) ", "last ", re.sub(r"^current ", "this ", text))
    text = re.sub(r" sebelumnya$", " lalu", re.sub(r" berjalan$", " ini", text))
    return _relative(text, today) or _numbered(text, today) or parse_period(text, today)


def _relative(text: str, today: date) -> Period | None:
    unit = rf"(?P<unit>minggu|pekan|week|{_PART})"
    when = rf"(?:{_NOW}|(?P<before>{_BEFORE})|(?P<after>depan|next))"
    if not (match := re.fullmatch(f"{unit} {when}", text) or re.fullmatch(f"{when} {unit}", text)):
        return None
    back = bool(match["before"]) - bool(match["after"])
    if length := _MONTHS_IN.get(match["unit"]):
        return _months(months_on(today.replace(day=1), -((today.month - 1) % length) - length * back), length)
    return _week(today - timedelta(7 * back))


def _week(day: date) -> Period:
    monday = day - timedelta(day.weekday())
    return Period(monday, monday + timedelta(6))


def _numbered(text: str, today: date) -> Period | None:
    part, nth, year = f"(?P<part>{_PART})", f"(?P<nth>{_NTH})", r"(?:(?: of |[ /-])(?P<year>.+))?"
    if not (
        match := re.fullmatch(f"{part}[ -]?(?:ke-?)?{nth}{year}", text) or re.fullmatch(f"{nth} {part}{year}", text)
    ):
        return None
    length = _MONTHS_IN[match["part"]]
    month = (_ORDINALS[match["nth"]] - 1) * length + 1
    whole = parse_period(match["year"] or str(today.year - (month > today.month)), today)
    if month > 12 or not whole or whole != _months(whole.first, 12):
        return None
    return _months(whole.first.replace(month=month), length)


def _ranges(text: str, today: date) -> Iterator[Period]:
    """The start may leave out what it shares with the end, as in "1 to 15 March 2025"."""
    for mark in re.finditer(_UNTIL, text):
        left, right = text[: mark.start()], text[mark.end() :]
        if not (end := _single(right, today)):
            continue
        day = re.fullmatch(r"(?:tanggal |tgl )?(\d\d?)", left)
        if day and end.first == end.last and not right.isdigit():
            start = _single(f"{day[1]}/{end.last.month}/{end.last.year}", today)
        elif any(word in MONTHS for word in left.split()) or _numbered(left, today):
            starts = (_single(f"{left} {year}", today) for year in (end.last.year, end.last.year - 1))
            start = next((each for each in starts if each and each.first <= end.last), None) or _single(left, today)
        else:
            start = _single(left, today)
        if start and start.first <= end.last:
            yield Period(start.first, end.last)


def _months(first: date, count: int) -> Period:
    return Period(first, months_on(first, count) - timedelta(1))
