from datetime import date
from types import SimpleNamespace

import pytest

from teliti_agent.accounting.books import Request
from teliti_agent.judge import Judge
from teliti_agent.questions import NeedsAnswer, nobody
from teliti_agent.week.request import plan_week


def week_of(text):
    marks = SimpleNamespace(text=text, judge=Judge(None, nobody, "en"))
    return next(plan_week(marks, Request(text, date(2026, 6, 15)))).arguments["week"]


@pytest.mark.parametrize(
    ("text", "week"),
    [
        ("Susun rencana minggu ini", "this"),
        ("organize my workweek, what comes next?", "this"),
        ("jadwal MINGGU DEPAN dong", "next"),
        ("Draft next week's plan", "next"),
    ],
)
def test_the_week_that_is_named(text, week):
    assert week_of(text) == week


@pytest.mark.parametrize("text", ["rencana 2 minggu ke depan", "plan next month", "plan the week of 22 June 2026"])
def test_another_period_is_a_question(text):
    with pytest.raises(NeedsAnswer):
        week_of(text)
