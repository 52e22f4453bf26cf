"""The company's working days."""

from datetime import date, datetime, time, timedelta

from odoo import api
from odoo.tools.intervals import Intervals

OFFICE_HOURS = time(8), time(17)


def working_days(env: api.Environment, first: date, last: date) -> list[date]:
    """Those of which holidays leave at least half. Without fixed hours in the company's calendar, Monday to Friday."""
    calendar = env.company.resource_calendar_id
    # A holiday is stored in UTC, as typed in its user's zone, whichever zone the calendar was left in.
    zone = env(context={"tz": env.context.get("tz") or calendar.tz}).tz
    days = [first + timedelta(offset) for offset in range((last - first).days + 1)]

    def at(day: date, hour: time) -> datetime:
        return zone.localize(datetime.combine(day, hour))

    start, end = at(first, time.min), at(last, time.max)
    if calendar.attendance_ids and not calendar.flexible_hours:
        hours = calendar._attendance_intervals_batch(start, end, tz=zone)[False]
    else:
        none = env["resource.calendar.attendance"]
        hours = Intervals((*(at(day, hour) for hour in OFFICE_HOURS), none) for day in days if day.weekday() < 5)
    holidays = [("time_type", "=", "leave"), ("company_id", "in", (False, env.company.id))]
    holidays.append(("calendar_id", "in", (False, calendar.id)))
    free = hours - calendar._leave_intervals_batch(start, end, domain=holidays, tz=zone)[False]
    return [day for day in days if 2 * _seconds(free, day) >= _seconds(hours, day) > 0]


def _seconds(intervals: Intervals, day: date) -> float:
    return sum((end - start).total_seconds() for start, end, _ in intervals if start.date() == day)
