"""Accepting a proposal: each task goes to the day that was shown, unless it has changed since."""

from datetime import date

from odoo import models

from teliti_agent.releases import is_newer_format
from teliti_agent.week.check import week_check
from teliti_agent.week.records import FORMAT, Accepted, Skipped, Task, Week

from ..books.desk import Desk
from . import open_work
from .working_days import working_days


def accept(desk: Desk, run_id: int) -> Accepted:
    env = desk.env
    run = env["teliti.run"].search(
        [("id", "=", run_id), ("user_id", "=", env.uid), ("company_id", "=", env.company.id)]
    )
    if not run._proposes_week():
        desk.refuse(
            f"Run {run_id} is no plan for the week that you asked for in this company.",
            f"Proses {run_id} bukan rencana mingguan yang Anda minta di perusahaan ini.",
        )
    run._lock()
    if run.week_accepted:
        desk.refuse("That plan is already accepted.", "Rencana itu sudah diterima.")
    if is_newer_format(run.result, FORMAT):
        desk.refuse(
            "That plan is from a newer release of Teliti. Ask for a new one.",
            "Rencana itu berasal dari rilis Teliti yang lebih baru. Mintalah rencana baru.",
        )
    week = Week.model_validate(run.result)
    workable, still_open = working_days(env, desk.today, max(desk.today, week.days[-1].date)), open_work.deadlines(env)
    moved, skipped = [], []
    for day, task in week.placed():
        if (task.model, task.id) not in still_open:
            why = "it is done, or no longer yours to plan", "sudah selesai, atau bukan lagi untuk Anda jadwalkan"
        elif still_open[task.model, task.id] != task.deadline:
            why = "its due date has changed", "tenggatnya sudah berubah"
        elif day not in workable:
            why = "its day is past, or is now a holiday", "harinya sudah lewat, atau kini libur"
        elif activity := _put(desk, task, day):
            moved.append((activity, day, task))
            continue
        else:
            why = "you may not change it", "Anda tidak berhak mengubahnya"
        skipped.append(Skipped(task=task, reason=run._say(*why)))
    env.invalidate_all()
    wrong = (task for each, day, task in moved if (each.date_deadline, each.user_id) != (day, env.user))
    desk.work.checks.append(week_check((("not-moved", task.title) for task in wrong), desk.language))
    count = f"{len(moved)} of {len(moved) + len(skipped)}", f"{len(moved)} dari {len(moved) + len(skipped)}"
    lines = [run._say(f"Accepted. Tasks now on their day: {count[0]}.", f"Diterima. Tugas terjadwal: {count[1]}.")]
    lines += [f"{run._say('Skipped', 'Dilewati')} “{each.task.title}”: {each.reason}." for each in skipped]
    accepted = Accepted(summary="\n".join(lines), planned=len(moved), skipped=tuple(skipped))
    run._amend(week_accepted=accepted.model_dump(mode="json"))
    return accepted


def _put(desk: Desk, task: Task, day: date) -> models.Model | None:
    """The task's activity. A finding gets one."""
    activities = desk.env["mail.activity"]
    if task.model == "mail.activity":
        activity = activities.browse(task.id)
        if not activity.has_access("write"):
            return None
        if activity.date_deadline != day:
            activity.date_deadline = day
        return activity
    finding = desk.env["teliti.finding"].browse(task.id)
    return activities.create(
        {
            "activity_type_id": desk.env["ir.model.data"]._xmlid_to_res_id("mail.mail_activity_data_todo"),
            "teliti_finding_id": finding.id,
            "summary": task.title,
            "note": finding._get_html_link(desk.say(finding.english, finding.indonesian)),
            "user_id": desk.env.uid,
            "date_deadline": day,
        }
    )
