"""Share tasks out over working days: the pressing ones first, none past its deadline, and as evenly as that allows."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from datetime import date

from teliti_agent.week.records import MOST_A_DAY, Day, Left, Task


def schedule(
    tasks: Sequence[Task], days: Sequence[date], today: date, next_working_day: date
) -> tuple[tuple[Day, ...], list[Left]]:
    """`next_working_day` is the first from today on, which is before `days` when those are next week's."""
    waiting: dict[Task, int] = {}
    left, room = [], [MOST_A_DAY * (index + 1) for index in range(len(days))]
    for task in sorted(tasks, key=lambda task: _rank(task, today, days[-1])):
        last = _last_day(task, days, today)
        if task.meeting:
            left.append(Left(task=task, reason="meeting"))
        elif task.deadline and next_working_day <= task.deadline < days[0]:
            left.append(Left(task=task, reason="earlier"))
        elif min(room[last:]) == 0:
            left.append(Left(task=task, reason="full"))
        else:
            waiting[task] = last
            room[last:] = [places - 1 for places in room[last:]]
    planned = []
    for index, day in enumerate(days):
        chosen = _for_one_day(waiting, range(index, len(days)), today)
        planned.append(Day(date=day, tasks=tuple(task for task in waiting if task in chosen)))
        waiting = {task: last for task, last in waiting.items() if task not in chosen}
    return tuple(planned), left


def _rank(task: Task, today: date, end: date) -> tuple[bool, bool, bool, date]:
    """An undated warning comes after what is due this week, and before what is due later."""
    return not task.overdue(today), not task.error, not task.deadline or task.deadline > end, task.deadline or end


def _last_day(task: Task, days: Sequence[date], today: date) -> int:
    """Where a deadline is still ahead but no working day is, the first day is the least late."""
    if not task.deadline or task.overdue(today):
        return len(days) - 1
    return max(0, bisect_right(days, task.deadline) - 1)


def _for_one_day(waiting: dict[Task, int], days: range, today: date) -> set[Task]:
    """For the first of `days`. `waiting` has each task's last day, the most pressing task first."""
    due_by = [[task for task, last in waiting.items() if last <= day] for day in days]
    level = max(math.ceil(len(due) / count) for count, due in enumerate(due_by, 1))
    chosen: set[Task] = set()
    for days_after, due in enumerate(due_by):
        short = len(due) - level * days_after - len(chosen)
        chosen.update([task for task in due if task not in chosen][: max(0, short)])
    chosen.update([task for task in waiting if task not in chosen][: level - len(chosen)])
    # Deadlines may have taken the day's whole share, and what is overdue should not wait for them.
    first = next(iter(waiting), None)
    if first and (first.error or first.overdue(today)) and len(chosen) < MOST_A_DAY:
        chosen.add(first)
    return chosen
