"""One company's audit, from its start to its verdict."""

import time
from collections.abc import Callable
from typing import Any, Self

from markupsafe import Markup
from odoo import Command, api, fields, models
from odoo.fields import Domain
from odoo.tools import SQL

from teliti_agent.accounting.dates import Period
from teliti_agent.accounting.periods import ALL_TIME, spell_span
from teliti_agent.language import Language, language_of, say


class TelitiAudit(models.Model):
    _name = "teliti.audit"
    _inherit = ["teliti.sealed", "mail.thread", "mail.activity.mixin"]
    _description = "Teliti Audit"
    _order = "id desc"
    _mail_post_access = "read"

    run_id = fields.Many2one("teliti.run", required=True, index=True, ondelete="restrict")
    user_id = fields.Many2one(related="run_id.user_id", string="Run As")
    company_id = fields.Many2one("res.company", required=True, ondelete="restrict")
    date_from = fields.Date("From")
    date_to = fields.Date("To")
    period = fields.Char(compute="_compute_period")
    state = fields.Selection(
        [("running", "Not Finished"), ("pass", "PASS"), ("fail", "FAIL"), ("incomplete", "Incomplete")],
        "Verdict",
        required=True,
        default="running",
    )
    step_ids = fields.One2many("teliti.audit.step", "audit_id", "Checks")
    first_move_id = fields.Integer("First Entry ID")
    last_move_id = fields.Integer("Last Entry ID", help="Entries made after the start are left to the next audit.")
    entries = fields.Integer()
    errors = fields.Integer()
    warnings = fields.Integer()
    new_findings = fields.Integer("New")

    @api.depends_context("lang")
    def _compute_period(self) -> None:
        for audit in self:
            audit.period = audit._period_words(language_of(self.env.lang))

    def _compute_display_name(self) -> None:
        for audit in self:
            audit.display_name = self.env._("Audit %s", audit.id)

    def _period(self) -> Period:
        return Period(self.date_from, self.date_to) if self.date_from else ALL_TIME

    def _period_words(self, language: Language) -> str:
        return spell_span(self._period(), language) if self.date_from else say(language, "all dates", "semua tanggal")

    @api.model
    def _count_entries(self, company: models.Model, period: Period) -> tuple[int, int, int]:
        """Whoever may read them: how many, and the lowest and highest id."""
        self.env["account.move"].flush_model()
        query = """SELECT count(*), COALESCE(min(id), 1), COALESCE(max(id), 0) FROM account_move
            WHERE company_id = %s AND date BETWEEN %s AND %s"""
        return self.env.execute_query(SQL(query, company.id, period.first, period.last))[0]

    @api.model
    def _start(self, run: models.Model, period: Period) -> Self:
        entries, first, last = self._count_entries(run.company_id, period)
        steps = [
            Command.create({"check_id": check.id, "state": "waiting" if check.enabled else "off"})
            for check in self.env["teliti.audit.check"].search([])
        ]
        dates = {"date_from": period.first, "date_to": period.last} if period != ALL_TIME else {}
        values = {"run_id": run.id, "company_id": run.company_id.id, "entries": entries, "step_ids": steps}
        return self._enter({**values, **dates, "first_move_id": first, "last_move_id": last})

    def _advance(self, until: float, save: Callable[[], None]) -> bool:
        """Work until that moment, and say whether the audit has ended. `save` is called after each batch."""
        for step in self.step_ids.filtered(lambda step: step.state == "waiting"):
            for _batch in step._batches():
                save()
                if time.monotonic() > until:
                    return False
        self._conclude()
        save()
        return True

    def _conclude(self) -> None:
        """Also for an audit that is cut off, whose remaining checks then say so."""
        self = self.sudo()
        self.step_ids.filtered(lambda step: step.state == "waiting")._amend(state="cut_off")
        findings, found = self.env["teliti.finding"], self._findings_domain() & Domain("state", "=", "open")
        counts = dict(findings._read_group(found, ["severity"], ["__count"]))
        states = set(self.step_ids.mapped("state"))
        incomplete = states & {"crashed", "cut_off"} or not states & {"passed", "failed"}
        self._amend(
            state="incomplete" if incomplete else "fail" if counts.get("error") else "pass",
            errors=counts.get("error", 0),
            warnings=counts.get("warning", 0),
            new_findings=findings.search_count(found & Domain("raised_by_id", "=", self.id)),
        )
        if self.new_findings or incomplete:
            self._tell_responsible()

    def _findings_domain(self) -> Domain:
        """Those that this audit looks for. A finding about a whole month has no entry, and that month's first day."""
        checks = self.step_ids.filtered(lambda step: step.state not in ("off", "skipped")).check_id
        domain = Domain("company_id", "=", self.company_id.id) & Domain("check_id", "in", checks.ids)
        if not self.date_from:
            return domain
        entry = Domain("move_id", "any", [("date", ">=", self.date_from), ("date", "<=", self.date_to)])
        month = [("move_id", "=", False), ("date", ">=", self.date_from.replace(day=1)), ("date", "<=", self.date_to)]
        return domain & (entry | Domain(month))

    def _summary(self, language: Language) -> str:
        company, period = self.company_id.name, self._period_words(language)
        verdict = say(language, "INCOMPLETE", "TIDAK TUNTAS") if self.state == "incomplete" else self.state.upper()
        errors, warnings, new = self.errors, self.warnings, self.new_findings
        lines = [
            say(
                language,
                f"Audit of {company}, {period}: {verdict}.\n"
                f"Entries: {self.entries}. Errors: {errors}. Warnings: {warnings}. New: {new}.",
                f"Audit {company}, {period}: {verdict}.\n"
                f"Jurnal: {self.entries}. Kesalahan: {errors}. Peringatan: {warnings}. Baru: {new}.",
            )
        ]
        for states, words in (
            (("crashed", "cut_off"), ("Not finished", "Tidak selesai")),
            (("off",), ("Switched off", "Dimatikan")),
            (("skipped",), ("Skipped", "Dilewati")),
        ):
            if names := [step.check_id.name for step in self.step_ids if step.state in states]:
                lines.append(f"{say(language, *words)}: {', '.join(names)}.")
        return "\n".join(lines)

    def _tell_responsible(self) -> None:
        """It takes the place of an earlier audit's activity that is still open, so that they do not pile up."""
        if not (user := self.company_id._teliti_responsible()):
            return
        audit = self.with_context(lang=user.lang, tz=user.tz)
        kind = self.env.ref("teliti.activity_audit")
        earlier = self.search(
            [("company_id", "=", self.company_id.id), ("activity_ids.activity_type_id", "=", kind.id)]
        )
        earlier.activity_ids.filtered(lambda activity: activity.activity_type_id == kind).unlink()
        note = Markup("<br>").join(audit._summary(language_of(user.lang)).splitlines())
        audit.activity_schedule("teliti.activity_audit", note=note, user_id=user.id)

    def action_findings(self) -> dict[str, Any]:
        self.ensure_one()
        action = self.env["ir.actions.act_window"]._for_xml_id("teliti.teliti_finding_action")
        return action | {"domain": list(self._findings_domain()), "path": False}

    def action_new_findings(self) -> dict[str, Any]:
        return self.action_findings() | {"domain": [("raised_by_id", "=", self.id)]}

    def action_download(self) -> dict[str, Any]:
        self.ensure_one()
        return (
            self.env["teliti.finding"].search(self._findings_domain() & Domain("state", "=", "open")).action_download()
        )
