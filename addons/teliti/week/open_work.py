"""The user's open activities, and the open findings that are theirs to handle."""

from odoo import api, models
from odoo.fields import Domain
from odoo.tools import SQL

from teliti_agent.language import Language, say
from teliti_agent.week.check import Deadlines
from teliti_agent.week.records import Task

LONGEST_TITLE = 160


def own_activities(env: api.Environment) -> Domain:
    return Domain("user_id", "=", env.uid) & Domain("active", "=", True)


def own_findings(env: api.Environment) -> Domain:
    """One that somebody has planned is an activity by now, theirs or a colleague's."""
    env["mail.activity"].flush_model(["active", "teliti_finding_id"])
    planned = SQL("(SELECT teliti_finding_id FROM mail_activity WHERE active AND teliti_finding_id IS NOT NULL)")
    company, user = env.company, env.user
    domain = Domain([("company_id", "=", company.id), ("state", "=", "open"), ("id", "not in", planned)])
    shared = not company.teliti_responsible_id and user.has_group("account.group_account_manager")
    if shared or company._teliti_responsible() == user:
        return domain
    return domain & Domain("move_id.create_uid", "=", user.id)


def deadlines(env: api.Environment) -> Deadlines:
    activities = env["mail.activity"].search_fetch(own_activities(env), ["date_deadline"])
    findings = env["teliti.finding"].search(own_findings(env), order="id").ids
    due = {("mail.activity", activity.id): activity.date_deadline for activity in activities}
    return due | {("teliti.finding", finding): None for finding in findings}


def of_activity(activity: models.Model, language: Language) -> Task:
    what = activity.summary or activity.activity_type_id.name or say(language, "Activity", "Aktivitas")
    finding = activity.teliti_finding_id._filtered_access("read")
    return Task(
        model="mail.activity",
        id=activity.id,
        title=_title(what, activity.res_name),
        deadline=activity.date_deadline,
        error=finding.severity == "error",
        meeting=activity.activity_category == "meeting",
        res_model=finding._name if finding else activity.res_model or None,
        res_id=finding.id or activity.res_id or None,
    )


def of_finding(finding: models.Model, language: Language) -> Task:
    about = finding.move_id.display_name or say(language, finding.english, finding.indonesian)
    return Task(
        model="teliti.finding",
        id=finding.id,
        title=_title(finding.check_id.name, about),
        error=finding.severity == "error",
        res_model=finding._name,
        res_id=finding.id,
    )


def _title(what: str, about: str | None) -> str:
    title = " ".join(": ".join(filter(None, (what, about))).split())
    return title if len(title) <= LONGEST_TITLE else f"{title[: LONGEST_TITLE - 1]}…"
