"""What is planned, and the plan."""

import datetime
from typing import Literal

from pydantic import Field

from teliti_agent.accounting.records import Record
from teliti_agent.accounting.reports import Report

FORMAT = 1
MOST_A_DAY = 6
MOST_NAMED = 30
# An activity that is due later than this after the week is not brought forward.
HORIZON = datetime.timedelta(days=14)

Reason = Literal["full", "earlier", "meeting"]


class Task(Record):
    model: Literal["mail.activity", "teliti.finding"]
    id: int
    title: str
    deadline: datetime.date | None = Field(default=None, description="An activity's due date. A finding has none.")
    error: bool = False
    meeting: bool = False
    res_model: str | None = Field(default=None, description="The record to open for it.")
    res_id: int | None = None

    def overdue(self, today: datetime.date) -> bool:
        return bool(self.deadline and self.deadline < today)


class Day(Record):
    date: datetime.date
    tasks: tuple[Task, ...]


class Left(Record):
    task: Task
    reason: Reason


class Week(Report):
    """A proposal. Each open task is on one of its `days`, is `left` as it is, or is counted."""

    kind: Literal["week"] = "week"
    format: Literal[1] = 1
    today: datetime.date
    days: tuple[Day, ...]
    left: tuple[Left, ...] = ()
    unnamed: int = Field(default=0, description="How many more are left as they are.")
    later: int = Field(default=0, description="How many activities are not due for some weeks.")

    def placed(self) -> list[tuple[datetime.date, Task]]:
        return [(day.date, task) for day in self.days for task in day.tasks]


class Skipped(Record):
    task: Task
    reason: str


class Accepted(Report):
    format: Literal[1] = 1
    planned: int
    skipped: tuple[Skipped, ...] = ()
