"""Which week a request is about."""

from collections.abc import Sequence

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.dates import MONTHS, find_dates
from teliti_agent.accounting.doubts import stopped
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.names import words_of
from teliti_agent.tools import Call, Plan, in_order

_WEEKS = {
    "this": "this week, minggu ini, pekan ini, mgg ini",
    "next": "next week, next weeks, next wk, next monday, coming week, following week, upcoming week, mingdep,"
    " minggu depan, pekan depan, mgg depan, minggu dpn, senin depan, minggu besok, minggu berikutnya,"
    " pekan berikutnya, minggu yang akan datang, pekan mendatang, minggu mendatang",
    "other": "last week, minggu lalu, pekan lalu, minggu kemarin, week after, fortnight, month, bulan, year,"
    " tahun, dua minggu, 2 minggu, tiga minggu, 3 minggu, dua pekan, 2 pekan, depannya, two weeks,"
    " 2 weeks, three weeks, 3 weeks, few weeks",
}


def plan_week(marks: Marks, request: Request) -> Plan:
    judge, words = marks.judge, words_of(marks.text)
    named = [week for week, phrases in _WEEKS.items() if _holds(words, phrases)]
    week = named[0] if named else "this"
    dated = not named and (find_dates(marks.text) or any(word in MONTHS for word in words if word != "may"))
    if len(named) > 1 or week == "other" or dated:
        options = {"this": ("This week", "Minggu ini"), "next": ("Next week", "Minggu depan")}
        week = judge.choose(
            "I plan this week or the next. Which one?",
            "Saya bisa menyusun minggu ini atau minggu depan. Yang mana?",
            {key: judge.say(*options[key]) for key in options} | {"": judge.say("Neither", "Bukan keduanya")},
        )
    if not week:
        raise stopped(judge)
    return in_order(Call("plan_week", {"week": week}))


def _holds(words: Sequence[str], phrases: str) -> bool:
    return any(f" {phrase} " in f" {' '.join(words)} " for phrase in phrases.split(", "))
