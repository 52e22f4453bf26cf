"""Which of a request's dates is the document's, which its due date, and what period it names."""

import re
from collections.abc import Iterator
from datetime import date

from teliti_agent.accounting.dates import Period, find_dates, parse_due, parse_period, spell_date
from teliti_agent.accounting.doubts import SURE, insist
from teliti_agent.accounting.marks import POSSIBLE, UNUSED, Marks
from teliti_agent.accounting.periods import parse_span
from teliti_verifiers.ledger.rates import rate_on

_NAMES_A_DATE = re.compile(
    r"\b(?:(?P<due>tempo(?:nya)?|due(?: date| on)?)(?: tanggal| tgl)?"
    r"|(?P<date>tanggal(?:nya)?|tgl|tertanggal|dated?))[.:]? $",
    re.IGNORECASE,
)
_TODAY = ("today", "hari ini")
_PAST_YEAR = re.compile(r"(?<![\w/.,-])(?:199\d|20[01]\d|202[0-4])(?![\w/-]|[.,]\d)")


def document_dates(marks: Marks, today: date, dated: date | None = None) -> tuple[date | None, date | None]:
    """The document's date and its due date, where the request gives them. `dated` is the date that it has so far."""
    found = list(_dates(marks, {"date": "date", "due": "due"}))
    day = _one(marks, [words for role, words in found if role == "date"], today, whole_day=True)
    start, due = day or dated or today, None
    for words in [words for role, words in found if role == "due"][-1:]:
        due = parse_due(words, start, today) or insist(
            marks.judge,
            f"What due date is “{words}”? Type it as day/month/year, not before the document's date.",
            f"Jatuh tempo “{words}” itu tanggal berapa? Ketik tanggal/bulan/tahun, tidak sebelum tanggal dokumen.",
            lambda text: parse_due(text, start, today),
        )
        spelt = spell_date(due, marks.judge.language)
        marks.assume(f"It is due on {spelt}.", f"Jatuh tempo {spelt}.")
    return day, due


def rate_date(marks: Marks, today: date) -> date | None:
    """A day that has the rate of the sale. A month or a year will do, if the rate did not change in it."""
    texts = [words for role, words in _dates(marks, {"date": "date"}) if role == "date"]
    if not texts and (year := _PAST_YEAR.search(marks.text)) and marks.odds(*year.span(), {"old": "old"})["old"] < SURE:
        question = f"Should the rate of {year[0]} apply?", f"Apakah tarif tahun {year[0]} yang dipakai?"
        texts = [year[0]] if marks.judge.confirm(*question) else []
    return _one(marks, texts, today, whole_day=False)


def audit_period(marks: Marks, today: date) -> Period | None:
    """None for all entries."""
    spans = marks.tagging.runs("date", (marks.tagging.odds("date", "due") > POSSIBLE).tolist())
    if not spans:
        return None
    words = marks.text[marks.bounds(spans[0])[0] : marks.bounds(spans[-1])[1]]
    return parse_span(words, today) or insist(
        marks.judge,
        f"What period is “{words}”? Type a month and year, or two dates such as 1/3/2026 to 15/3/2026.",
        f"“{words}” itu periode apa? Ketik bulan dan tahun, atau dua tanggal seperti 1/3/2026 sampai 15/3/2026.",
        lambda text: parse_span(text, today),
    )


def _dates(marks: Marks, roles: dict[str, str]) -> Iterator[tuple[str, str]]:
    judge, spelt = marks.judge, find_dates(marks.text)
    marked = marks.spans(*roles) or marks.tagging.runs("date", (marks.tagging.odds(*roles) > POSSIBLE).tolist())
    others = [(a, b) for a, b in map(marks.bounds, marked) if not any(start < b and a < end for start, end in spelt)]
    for start, end in sorted([*spelt, *others]):
        words, odds = marks.text[start:end], marks.odds(start, end, roles)
        role = next(iter(odds))
        # A second reader: the word before a date often says what it is.
        said = _NAMES_A_DATE.search(marks.text, 0, start)
        if said and said.lastgroup == "due" and odds.get("due", 0) > POSSIBLE:
            role = "due"
        elif words.casefold() in _TODAY and len(spelt) + len(others) == 1 and odds.get("due", 0) < POSSIBLE:
            role = "date" if odds["date"] > POSSIBLE else UNUSED  # Either way, a new document is dated today.
        elif odds[role] < (SURE if role == UNUSED else 0.5 if said and said.lastgroup == role else 1 - POSSIBLE):
            options = {
                "date": judge.say("The document's date", "Tanggal dokumen"),
                "due": judge.say("The due date", "Tanggal jatuh tempo"),
                UNUSED: judge.say("Nothing to book", "Tidak dipakai"),
            }
            role = judge.choose(
                f"What is “{words}” in your request?",
                f"“{words}” di permintaan Anda itu apa?",
                {role: label for role, label in options.items() if role in odds},
            )
        if role == UNUSED:
            marks.assume(f"“{words}” is not taken as the date.", f"“{words}” tidak dipakai sebagai tanggal.")
        yield role, words


def _one(marks: Marks, texts: list[str], today: date, *, whole_day: bool) -> date | None:
    def parse(text: str) -> date | None:
        period = parse_period(text, today)
        return period.last if period and (period.first == period.last or (not whole_day and _steady(period))) else None

    if not texts:
        return None
    # "Kemarin, 24 Desember" says one day twice.
    days, words = set(map(parse, texts)), " / ".join(texts)
    day = (days.pop() if len(days) == 1 else None) or insist(
        marks.judge,
        f"What date is “{words}”? Type it as day/month/year.",
        f"“{words}” itu tanggal berapa? Ketik tanggal/bulan/tahun.",
        parse,
    )
    if whole_day and (spelt := spell_date(day, marks.judge.language)) != words:
        marks.assume(f"“{words}” is read as {spelt}.", f"“{words}” dibaca {spelt}.")
    return day


def _steady(period: Period) -> bool:
    return rate_on(period.first).effective == rate_on(period.last).effective
