"""Check a proposal against the calendar and the open work, knowing nothing of how it was made."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from datetime import date

from teliti_agent.language import Language, say
from teliti_agent.week.records import MOST_A_DAY, Week
from teliti_verifiers.ledger.outcome import Check, LedgerFinding

Deadlines = Mapping[tuple[str, int], date | None]
"""Of all the user's open tasks, by model and id."""

_FAULTS = {
    "not-a-working-day": ("{} is past, or is no working day.", "{} sudah lewat, atau bukan hari kerja."),
    "day-overfull": ("{} has too much.", "{} terlalu penuh."),
    "not-open": ("“{}” is not open with that deadline.", "“{}” tidak terbuka dengan tenggat itu."),
    "planned-twice": ("“{}” is in the plan twice.", "“{}” muncul dua kali dalam rencana."),
    "past-deadline": ("“{}” is planned after its deadline.", "“{}” dijadwalkan setelah tenggatnya."),
    "room-unused": ("There is room for “{}”.", "Masih ada tempat untuk “{}”."),
    "work-missing": ("The plan does not account for all {} tasks.", "Rencana tidak mencakup semua {} tugas."),
    "not-moved": ("“{}” is not on the day that was shown.", "“{}” tidak berada di hari yang ditampilkan."),
}


def check_week(week: Week, deadlines: Deadlines, working_days: Collection[date], language: Language) -> Check:
    return week_check(_faults(week, deadlines, working_days), language)


def week_check(faults: Iterator[tuple[str, object]], language: Language) -> Check:
    findings = tuple(
        LedgerFinding("week", rule, "error", "week", 0, say(language, *_FAULTS[rule]).format(subject))
        for rule, subject in faults
    )
    return Check("week", "failed" if findings else "passed", findings)


def _faults(week: Week, deadlines: Deadlines, working_days: Collection[date]) -> Iterator[tuple[str, object]]:
    for day in week.days:
        if day.date < week.today or day.date not in working_days:
            yield "not-a-working-day", day.date
        if len(day.tasks) > MOST_A_DAY:
            yield "day-overfull", day.date
    named = [*(task for _, task in week.placed()), *(each.task for each in week.left)]
    times = Counter((task.model, task.id) for task in named)
    for task in named:
        if deadlines.get((task.model, task.id), "closed") != task.deadline:
            yield "not-open", task.title
        if times[task.model, task.id] > 1:
            yield "planned-twice", task.title
    for planned, task in week.placed():
        if task.deadline and planned > task.deadline and any(week.today <= d <= task.deadline for d in working_days):
            yield "past-deadline", task.title
    for task in (each.task for each in week.left if each.reason == "full"):
        last = max(task.deadline, week.days[0].date) if task.deadline and not task.overdue(week.today) else date.max
        if any(len(day.tasks) < MOST_A_DAY and day.date <= last for day in week.days):
            yield "room-unused", task.title
    if len(named) + week.unnamed + week.later != len(deadlines):
        yield "work-missing", len(deadlines)
