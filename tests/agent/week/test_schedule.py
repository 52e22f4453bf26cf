from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from teliti_agent.week.check import check_week
from teliti_agent.week.records import Day, Left, Task, Week
from teliti_agent.week.schedule import schedule

MONDAY = date(2026, 6, 15)
DAYS = [MONDAY + timedelta(n) for n in range(5)]


def task(id, due=None, **more):
    deadline = None if due is None else MONDAY + timedelta(due)
    return Task(model="mail.activity", id=id, title=f"T{id}", deadline=deadline, **more)


def ids(days):
    return [[each.id for each in day.tasks] for day in days]


def faults(week, tasks, working=DAYS):
    deadlines = {(each.model, each.id): each.deadline for each in tasks}
    return {finding.rule for finding in check_week(week, deadlines, working, "en").findings}


def test_overdue_and_errors_come_first_and_the_rest_by_deadline():
    tasks = [task(1, 9), task(2), task(3, 4), task(4, error=True), task(5, -3)]
    assert ids(schedule(tasks, DAYS, MONDAY, MONDAY)[0]) == [[5], [4], [3], [2], [1]]


def test_what_is_overdue_does_not_wait_for_what_is_due_today():
    assert ids(schedule([task(1, 0), task(2, -1)], DAYS, MONDAY, MONDAY)[0])[0] == [2, 1]


def test_work_is_spread_as_evenly_as_deadlines_allow():
    def loads(*dues):
        return [len(day.tasks) for day in schedule([task(*x) for x in enumerate(dues)], DAYS, MONDAY, MONDAY)[0]]

    assert loads(*[4] * 12) == [3, 3, 2, 2, 2]
    assert loads(*[1] * 8, 4, 4, 4) == [4, 4, 1, 1, 1]


def test_what_cannot_be_planned_is_left_with_its_reason():
    tasks = [*(task(n, 0) for n in range(7)), task(7, -3), task(8, 2, meeting=True)]
    friday = MONDAY - timedelta(3)
    left = schedule(tasks, DAYS, friday, friday)[1]
    assert [(each.task.id, each.reason) for each in left] == [(7, "earlier"), (6, "full"), (8, "meeting")]


@given(
    st.lists(st.tuples(st.none() | st.integers(-6, 12), st.booleans()), max_size=45),
    st.lists(st.sampled_from(DAYS), min_size=1, unique=True).map(sorted),
    st.integers(0, 3),
)
def test_every_plan_passes_the_check(kinds, days, before):
    tasks, today = [task(n, due, error=error) for n, (due, error) in enumerate(kinds)], MONDAY - timedelta(before)
    planned, left = schedule(tasks, days, today, days[0])
    assert faults(Week(today=today, days=planned, left=left), tasks, days) == set()


@pytest.mark.parametrize(
    ("placed", "left", "rule"),
    [
        ({-1: [task(1, 2)]}, [], "not-a-working-day"),
        ({3: [task(1, 2)]}, [], "past-deadline"),
        ({0: [task(1, 3)]}, [], "not-open"),
        ({0: [task(1, 2)], 1: [task(1, 2)]}, [], "planned-twice"),
        ({0: [task(1, 2)] * 7}, [], "day-overfull"),
        ({0: []}, [Left(task=task(1, 2), reason="full")], "room-unused"),
        ({0: []}, [], "work-missing"),
    ],
)
def test_the_check_finds_a_bad_plan(placed, left, rule):
    days = [Day(date=MONDAY + timedelta(offset), tasks=tasks) for offset, tasks in placed.items()]
    assert rule in faults(Week(today=MONDAY, days=days, left=left), [task(1, 2)])
