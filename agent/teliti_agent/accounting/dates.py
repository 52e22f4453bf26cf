"""Dates as people write them, in Indonesian and English. The day comes before the month."""

import re
from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from teliti_agent.accounting.numerals import IN_WORDS, from_words, plain_spaces
from teliti_agent.language import Language, say

_ENGLISH = "January February March April May June July August September October November December"
_INDONESIAN = "Januari Februari Maret April Mei Juni Juli Agustus September Oktober November Desember"
MONTHS = {
    name[:length].lower(): number
    for names in (_ENGLISH, _INDONESIAN)
    for number, name in enumerate(names.split(), 1)
    for length in range(3, len(name) + 1)
} | {"peb": 2, "pebruari": 2, "mrt": 3, "ags": 8, "agt": 8, "agst": 8, "nop": 11, "nopember": 11}
_DAYS = "monday tuesday wednesday thursday friday saturday sunday", "senin selasa rabu kamis jumat sabtu minggu"
WEEKDAYS = {name: number for names in _DAYS for number, name in enumerate(names.split())}
NEARBY = {
    **dict.fromkeys(("hari ini", "hr ini", "today", "today's", "sekarang", "skrg", "tadi pagi", "this morning"), 0),
    **dict.fromkeys(("kemarin", "kemaren", "kmrn", "kmrin", "yesterday", "yesterday's"), -1),
    **dict.fromkeys(("kemarin lusa", "the day before yesterday"), -2),
    **dict.fromkeys(("besok", "bsk", "tomorrow"), 1),
    "lusa": 2,
}

_MONTH = rf"(?P<month>{'|'.join(sorted(MONTHS, key=len, reverse=True))})(?![a-z])\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?(?!\d|[.,]\d{3}\b| ?(?:jt|juta|rb|ribu|k|million)\b)"
_YEAR = r"(?P<year>(?:19|20)\d\d|\d\d)(?![.,]?\d| ?(?:jt|juta|rb|ribu|k|million)\b)"
_RELATIVE = r"(?:(?:bulan|bln|tahun|thn) (?:ini|lalu|kemarin|depan)|(?:this|last|next|the) (?:month|year))"
_FULL_DATES = (
    r"(?P<year>(?:19|20)\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    rf"(?P<day>\d\d?)(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark){_YEAR}",
    rf"{_DAY}(?: of |[ /-]?){_MONTH}(?:(?:,? (?:tahun |thn )?'?|[/-]?){_YEAR})?(?: (?P<relative>{_RELATIVE}))?",
    rf"{_MONTH} (?:the )?{_DAY}(?:,? {_YEAR})?",
)
_PARTIAL_DATES = (
    r"(?P<day>\d\d?) (?P<month>\d\d?) (?P<year>20\d\d)",
    r"(?P<day>\d\d?)[/-](?P<month>\d\d?)",
    r"(?P<month>\d\d?)[/-](?P<year>20\d\d)",
    rf"{_DAY}(?:(?: of)? (?P<relative>{_RELATIVE}))?",
    rf"{_MONTH}(?:[ -](?:tahun |thn )?'?{_YEAR}| (?P<relative>{_RELATIVE})| lalu| kemarin)?",
    r"(?:tahun |thn )?(?P<year>(?:19|20)\d\d)",
    rf"(?P<relative>{_RELATIVE})",
)
_ANY_FULL_DATE = [re.compile(rf"(?<![\w/.-]){pattern}(?![\w/-])", re.IGNORECASE) for pattern in _FULL_DATES]
_LEAD_IN = r"^(?:(?:pada|per|tanggal|tgl|tertanggal|on|dated|in|the(?! day)|masa|hari(?! ini))\b\.?:? ?)+"
_EDGE = r"(?:(akhir|end of|last day of)|awal|start of|first of) (.+)|(month[- ]end)"
SPAN = rf"(?P<count>\d{{1,3}}|{IN_WORDS}|se|a) ?(?P<unit>hari|hr|days?|minggu|weeks?|bulan|bln|months?)\b"


@dataclass(frozen=True)
class Period:
    first: date
    last: date


def find_dates(text: str) -> list[tuple[int, int]]:
    """Where the text spells out a day and a month, whatever that day is for."""
    found: list[tuple[int, int]] = []
    text = plain_spaces(text)
    for pattern in _ANY_FULL_DATE:
        found += [m.span() for m in pattern.finditer(text) if not any(a < m.end() and m.start() < b for a, b in found)]
    return sorted(found)


def parse_period(text: str, today: date) -> Period | None:
    """The day, month or year that the whole text names. None if it names none, or could mean two."""
    text = re.sub(r"\bjum['’]at\b", "jumat", " ".join(text.casefold().split()).strip(".,"))
    text = re.sub(_LEAD_IN, "", text)
    text = re.sub(r"(?<!tadi) (?:pagi|siang|sore|malam|afternoon|evening)$|(?<=\d) (?:kemarin|ini)$", "", text)
    if text in NEARBY:
        return _day(today + timedelta(NEARBY[text]))
    if edge := re.fullmatch(_EDGE, text):
        words = {"bulan": "bulan ini", "month": "this month", None: "this month"}.get(edge[2], edge[2])
        whole = parse_period(words, today)
        return whole and _day(whole.last if edge[1] or edge[3] else whole.first)
    if ago := re.fullmatch(rf"{SPAN} (?:yang |yg )?(?:lalu|ago)", text):
        return _day(shifted(today, ago, -1))
    # "Minggu lalu" is last week, not last Sunday.
    past = re.fullmatch(r"last (\w+)|(?!minggu)(\w+) (?:lalu|kemarin)", text)
    if past and (name := past[1] or past[2]) in WEEKDAYS:
        return _day(today - timedelta((today.weekday() - WEEKDAYS[name] - 1) % 7 + 1))
    text = re.sub(rf"^(?:{'|'.join(WEEKDAYS)}),? |^(?:bulan|bln) (?!ini|lalu|kemarin|depan)", "", text)
    for pattern in *_FULL_DATES, *_PARTIAL_DATES:
        if match := re.fullmatch(pattern, text):
            with suppress(ValueError):
                return _period(match.groupdict(), today)
    return None


def parse_due(text: str, start: date, today: date) -> date | None:
    """A due date, given as a day or as a term that runs from `start`."""
    text = " ".join(text.casefold().split())
    if net := re.fullmatch(r"(?:net|n/|top) ?(\d{1,3})|(\d{1,3})d", text):
        return start + timedelta(int(net[1] or net[2]))
    if term := re.fullmatch(rf"(?:net |in |within |dalam |tempo )?{SPAN}(?: lagi| ke ?depan)?", text):
        return shifted(start, term, 1)
    if text in ("minggu depan", "next week"):
        return today + timedelta(7)
    # Seen from half a year on, a day without its year falls after the start.
    has_a_month = find_dates(text) or re.search(r"\d/\d", text)
    for viewpoint in (today, start + timedelta(180)) if has_a_month else (today,):
        if (period := parse_period(text, viewpoint)) and period.first == period.last >= start:
            return period.first
    return None


def spell_date(day: date, language: Language) -> str:
    return f"{day.day} {spell_month(day, language)}"


def spell_month(day: date, language: Language) -> str:
    return f"{say(language, _ENGLISH, _INDONESIAN).split()[day.month - 1]} {day.year}"


def _period(parts: dict[str, str | None], today: date) -> Period | None:
    relative, written = parts.get("relative") or "", parts.get("month") or ""
    step = bool(re.search("depan|next", relative)) - bool(re.search("lalu|kemarin|last", relative))
    day, month = int(parts.get("day") or 0), int(MONTHS.get(written) or written or 0)
    year = int(digits if len(digits := parts.get("year") or "0") != 2 else f"20{digits}")
    if parts.get("day") and not day:
        return None
    if month > 12 >= day > 0 and parts.get("mark"):
        day, month = month, day
    if re.search("tahun|thn|year", relative):
        year = today.year + step
    elif not month and not year:
        anchor = months_on(today.replace(day=1), step)
        year, month = anchor.year, anchor.month
    elif not year:
        ahead = (date(today.year, month, day or 1) - today).days
        if ahead < -335:
            # In late December, "5 January" may be past or to come.
            return None
        year = today.year - (ahead > 90)
    if day:
        return _day(date(year, month, day))
    return Period(date(year, month or 1, 1), date(year, month or 12, monthrange(year, month or 12)[1]))


def shifted(start: date, span: re.Match[str], direction: int) -> date:
    count = span["count"]
    steps = direction * (int(count) if count.isdigit() else 1 if count in ("se", "a") else int(from_words(count)))
    if span["unit"].startswith(("b", "month")):
        return months_on(start, steps)
    return start + timedelta(steps * (7 if span["unit"].startswith(("minggu", "week")) else 1))


def months_on(start: date, months: int) -> date:
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    return date(year, month + 1, min(start.day, monthrange(year, month + 1)[1]))


def _day(day: date) -> Period:
    return Period(day, day)
