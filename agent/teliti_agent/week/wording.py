"""A proposal in words."""

from datetime import date

from teliti_agent.accounting.dates import Period, spell_date
from teliti_agent.accounting.periods import spell_span
from teliti_agent.language import Language, say
from teliti_agent.week.records import Reason, Task, Week

_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday", "Senin Selasa Rabu Kamis Jumat Sabtu Minggu"
_REASONS: dict[Reason, tuple[str, str]] = {
    "full": ("no room", "tidak muat"),
    "earlier": ("due before that week", "tenggatnya sebelum minggu itu"),
    "meeting": ("a meeting keeps its date", "rapat tetap pada tanggalnya"),
}


def summary(week: Week, language: Language, *, postponed: bool) -> str:
    """The first paragraph sums up. `postponed` says that the week which was asked for has no working day left."""
    lines = _opening(week, language)
    if postponed:
        lines.insert(0, say(language, "That week has no working day left.", "Minggu itu tidak punya hari kerja lagi."))
    paragraphs = [lines]
    for day in (day for day in week.days if day.tasks):
        heading = f"{say(language, *_WEEKDAYS).split()[day.date.weekday()]}, {spell_date(day.date, language)}"
        paragraphs.append([heading, *(f"- {_task(task, week.today, language)}" for task in day.tasks)])
    if week.left:
        left = [f"- {_task(x.task, week.today, language)}: {say(language, *_REASONS[x.reason])}" for x in week.left]
        more = [say(language, f"- and {week.unnamed} more", f"- dan {week.unnamed} lainnya")] if week.unnamed else []
        paragraphs.append([say(language, "Not planned", "Tidak dijadwalkan"), *left, *more])
    return "\n\n".join(map("\n".join, paragraphs))


def _opening(week: Week, language: Language) -> list[str]:
    span = spell_span(Period(week.days[0].date, week.days[-1].date), language)
    count, left = len(week.placed()), len(week.left) + week.unnamed
    tasks = f"{count} tasks" if count > 1 else "one task"
    lines = [
        say(
            language,
            f"I propose {tasks} for {span}. Nothing moves until you accept.",
            f"Saya usulkan {count} tugas untuk {span}. Tidak ada yang berubah sebelum Anda menerimanya.",
        )
        if count
        else say(
            language,
            f"I found no activity or audit finding of yours to plan for {span}.",
            f"Tidak ada aktivitas atau temuan audit Anda yang perlu dijadwalkan untuk {span}.",
        )
    ]
    if left:
        lines.append(say(language, f"Not planned, and unchanged: {left}.", f"Tidak dijadwalkan dan tetap: {left}."))
    if week.later:
        later = week.later
        lines.append(say(language, f"Not due for some weeks: {later}.", f"Tenggatnya masih lama: {later}."))
    return lines


def _task(task: Task, today: date, language: Language) -> str:
    notes = [say(language, "error", "kesalahan")] if task.error else []
    if task.deadline:
        due = ("overdue since", "terlambat sejak") if task.overdue(today) else ("due", "tenggat")
        notes.append(f"{say(language, *due)} {spell_date(task.deadline, language)}")
    return f"{task.title} ({', '.join(notes)})" if notes else task.title
