"""The tools' side of the audit: ask for one, and say what it found."""

from functools import partial

from odoo import models
from odoo.fields import Domain

from teliti_agent.accounting.dates import Period
from teliti_agent.accounting.periods import ALL_TIME, parse_span
from teliti_agent.accounting.reports import Audit, Findings
from teliti_agent.language import say

from ..running.ending import Postponed
from .desk import Desk

MOST_NAMED = 5


def read_period(desk: Desk, words: str) -> Period:
    return parse_span(words, desk.run._today()) or desk.refuse(f"“{words}” is no period.", f"“{words}” bukan periode.")


def audit_books(desk: Desk, words: str | None) -> Audit:
    period, audits = read_period(desk, words) if words else ALL_TIME, desk.env["teliti.audit"]
    audit = audits.search([("run_id", "=", desk.run.id)]).filtered(lambda audit: audit._period() == period)
    if not audit:
        _check_sees_all(desk, period)
        raise Postponed(
            desk.say("The audit goes on in batches.", "Audit berjalan bertahap."),
            partial(audits._start, desk.run, period),
        )
    findings = keep(desk, Findings(audit_id=audit.id))
    named = desk.env["teliti.finding"].search(findings_domain(desk, findings), limit=MOST_NAMED)
    lines = [audit._summary(desk.language), *(_line(desk, finding) for finding in named)]
    counts = {"errors": audit.errors, "warnings": audit.warnings, "new": audit.new_findings}
    return Audit(id=audit.id, verdict=audit.state, findings=findings, summary="\n".join(lines), **counts)


def keep(desk: Desk, findings: Findings) -> Findings:
    count = desk.env["teliti.finding"].search_count(findings_domain(desk, findings))
    summary = desk.say(f"Findings kept: {count}.", f"Temuan yang dipilih: {count}.")
    return findings.model_copy(update={"count": count, "summary": summary})


def findings_domain(desk: Desk, findings: Findings) -> Domain:
    audit = desk.env["teliti.audit"].search([("id", "=", findings.audit_id)])
    if not audit:
        desk.refuse(f"There is no audit {findings.audit_id}.", f"Tidak ada audit {findings.audit_id}.")
    wanted = {"state": "open", "severity": findings.severity, "raised_by_id": findings.only_new and audit.id}
    return audit._findings_domain() & Domain([(name, "=", value) for name, value in wanted.items() if value])


def _check_sees_all(desk: Desk, period: Period) -> None:
    """The checks read the tables themselves, so record rules could not keep anything from them."""
    company = desk.env.company
    domain = [("company_id", "=", company.id), ("date", ">=", period.first), ("date", "<=", period.last)]
    if desk.env["account.move"].search_count(domain) != desk.env["teliti.audit"]._count_entries(company, period)[0]:
        desk.refuse(
            "An audit reads every entry of the company, and you may not see some of them.",
            "Audit membaca semua jurnal perusahaan, dan sebagian tidak boleh Anda lihat.",
        )


def _line(desk: Desk, finding: models.Model) -> str:
    text = say(desk.language, finding.english, finding.indonesian).splitlines()[0]
    return f"- {finding.move_id.name or finding.move_id.display_name}: {text}" if finding.move_id else f"- {text}"
