"""Proposing a week. It changes nothing."""

from datetime import timedelta

from odoo.fields import Domain

from teliti_agent.week import wording
from teliti_agent.week.check import check_week
from teliti_agent.week.records import HORIZON, MOST_A_DAY, MOST_NAMED, Week
from teliti_agent.week.schedule import schedule

from ..books.desk import Desk
from . import open_work
from .working_days import working_days

WEEKS_AHEAD = 8


def propose(desk: Desk, *, next_week: bool) -> Week:
    env, today = desk.env, desk.today
    monday = today - timedelta(today.weekday()) + timedelta(weeks=next_week)
    ahead = working_days(env, today, monday + timedelta(weeks=WEEKS_AHEAD, days=-1))
    if not (first := next((day for day in ahead if day >= monday), None)):
        desk.refuse(
            f"The company's calendar has no working day in the next {WEEKS_AHEAD} weeks.",
            f"Kalender perusahaan tidak memuat hari kerja dalam {WEEKS_AHEAD} minggu ke depan.",
        )
    sunday = first + timedelta(6 - first.weekday())
    days = [day for day in ahead if first <= day <= sunday]
    activities, own = env["mail.activity"], open_work.own_activities(env)
    soon = Domain("date_deadline", "<=", sunday + HORIZON)
    tasks = [open_work.of_activity(each, desk.language) for each in activities.search(own & soon)]
    # An audit can leave very many findings. Those that could be neither planned nor named are only counted.
    findings, theirs = env["teliti.finding"], open_work.own_findings(env)
    foremost = findings.search(theirs, order="severity, date, id", limit=MOST_A_DAY * len(days) + MOST_NAMED)
    tasks += [open_work.of_finding(each, desk.language) for each in foremost]
    planned, left = schedule(tasks, days, today, ahead[0])
    week = Week(
        today=today,
        days=planned,
        left=tuple(left[:MOST_NAMED]),
        unnamed=len(left[MOST_NAMED:]) + findings.search_count(theirs) - len(foremost),
        later=activities.search_count(own & ~soon),
    )
    env.invalidate_all()
    desk.work.checks.append(check_week(week, open_work.deadlines(env), ahead, desk.language))
    summary = wording.summary(week, desk.language, postponed=first - monday > timedelta(6))
    return week.model_copy(update={"summary": summary})
