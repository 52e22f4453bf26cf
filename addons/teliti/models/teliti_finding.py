"""A fault in the books. It stays one record from night to night."""

from collections.abc import Sequence
from typing import Any

from odoo import api, fields, models
from odoo.exceptions import AccessError, UserError
from odoo.fields import Domain
from odoo.tools import SQL, Query, groupby, split_every

from teliti_agent.language import language_of, say

from ..audit.check import Found
from ..books import spreadsheets
from .teliti_run_opening import first_of_its_kind

LONGEST_REASON = 1000
_NOT_ACCEPTED = {"reason": False, "accepted_by_id": False, "accepted_on": False}


class TelitiFinding(models.Model):
    _name = "teliti.finding"
    _inherit = "teliti.sealed"
    _description = "Teliti Finding"
    _order = "severity, date desc, id desc"
    _rec_names_search = ["move_id", "check_id"]

    company_id = fields.Many2one("res.company", required=True, ondelete="restrict")
    check_id = fields.Many2one("teliti.audit.check", required=True, ondelete="cascade")
    key = fields.Char(required=True, help="The rule and its subject, by which the next audit knows this fault.")
    rule = fields.Char(required=True)
    severity = fields.Selection([("error", "Error"), ("warning", "Warning")], required=True)
    state = fields.Selection(
        [("open", "Open"), ("accepted", "Accepted"), ("closed", "Closed")], "Status", required=True, index=True
    )
    move_id = fields.Many2one("account.move", "Entry", index="btree_not_null", ondelete="set null")
    journal_id = fields.Many2one("account.journal", ondelete="set null")
    date = fields.Date(required=True)
    english = fields.Text(required=True)
    indonesian = fields.Text(required=True)
    message = fields.Text("Finding", compute="_compute_message")
    advice = fields.Text(related="check_id.advice")
    currency_id = fields.Many2one("res.currency", required=True, ondelete="restrict")
    company_currency_id = fields.Many2one(related="company_id.currency_id", string="Company Currency")
    expected = fields.Monetary(aggregator=None)
    found = fields.Monetary(aggregator=None)
    difference = fields.Monetary(currency_field="company_currency_id", help="Where it is in the company's currency.")
    raised_by_id = fields.Many2one("teliti.audit", "Raised By", required=True, ondelete="restrict")
    seen_by_id = fields.Many2one("teliti.audit", "Last Seen By", required=True, ondelete="restrict")
    closed_by_id = fields.Many2one("teliti.audit", "Closed By", ondelete="restrict")
    reason = fields.Text("Reason for Accepting")
    accepted_by_id = fields.Many2one("res.users", "Accepted By", ondelete="restrict")
    accepted_on = fields.Datetime()
    can_accept = fields.Boolean(compute="_compute_can_accept")

    _one_for_each_fault = models.UniqueIndex("(company_id, check_id, key)")

    @api.depends("english", "indonesian")
    @api.depends_context("lang")
    def _compute_message(self) -> None:
        for finding in self:
            finding.message = say(language_of(self.env.lang), finding.english, finding.indonesian)

    @api.depends_context("uid")
    def _compute_can_accept(self) -> None:
        manager = self.env.user.has_group("account.group_account_manager")
        for finding in self:
            finding.can_accept = manager or finding.company_id.teliti_responsible_id == self.env.user

    def _compute_display_name(self) -> None:
        for finding in self:
            finding.display_name = finding.check_id.name

    @api.model
    def _search(self, domain: Any, *arguments: Any, bypass_access: bool = False, **options: Any) -> Query:
        """A finding tells of its entry, so it is hidden from whoever may not read that."""
        if not (self.env.su or bypass_access):
            # Without this bound, PostgreSQL would list every entry of the books.
            self.flush_model(["move_id"])
            named = Domain("id", "in", SQL("(SELECT move_id FROM teliti_finding)"))
            readable = Domain("move_id", "in", self.env["account.move"]._search(named))
            domain = Domain(domain) & (Domain("move_id", "=", False) | readable)
        return super()._search(domain, *arguments, bypass_access=bypass_access, **options)

    @api.model
    def _note(self, step: models.Model, found: Sequence[Found]) -> None:
        """A finding opens again if it was closed, or was accepted with other amounts or as a mere warning."""
        audit = step.audit_id
        moves = {move.id: move for move in self.env["account.move"].browse({each.move_id for each in found} - {None})}
        sighted = {key: _values(audit, same, moves) for key, same in groupby(found, lambda each: each.key)}
        own = {"company_id": audit.company_id.id, "check_id": step.check_id.id}
        known = self.sudo().search([*((name, "=", value) for name, value in own.items()), ("key", "in", list(sighted))])
        raised = {"state": "open", "raised_by_id": audit.id, "closed_by_id": False, **_NOT_ACCEPTED}
        for finding in known:
            values = sighted.pop(finding.key)
            changed = {
                name for name in values if self._fields[name].convert_to_write(finding[name], finding) != values[name]
            }
            worse = changed & {"expected", "found"} or ("severity" in changed and values["severity"] == "error")
            if finding.state == "closed" or (finding.state == "accepted" and worse):
                finding._amend(**values, **raised)
            elif changed:
                finding._amend(**values)
        # An audit that started later may have got here first.
        known.filtered(lambda finding: finding.seen_by_id.id < audit.id)._amend(seen_by_id=audit.id)
        with first_of_its_kind(self.env.cr):
            self._enter(
                [{"key": key, "seen_by_id": audit.id, **own, **values, **raised} for key, values in sighted.items()]
            )

    @api.model
    def _close_unseen(self, looked_for: Domain, audit: models.Model) -> None:
        mended = self.search(looked_for & Domain("state", "!=", "closed") & Domain("seen_by_id", "<", audit.id))
        for some in split_every(1000, mended.ids, self.browse):
            some._amend(state="closed", closed_by_id=audit.id)
            self.invalidate_model()

    def action_accept(self, reason: str) -> bool:
        """The fault stays in the books, and no longer fails an audit."""
        self._check_acceptor()
        if not isinstance(reason, str) or not reason.strip():
            raise UserError(self.env._("Give the reason for accepting."))
        reason = self.env["teliti.run"]._checked_text(reason, LONGEST_REASON)
        accepted = {"reason": reason, "accepted_by_id": self.env.uid, "accepted_on": fields.Datetime.now()}
        self.filtered(lambda finding: finding.state == "open")._amend(state="accepted", **accepted)
        return True

    def action_reopen(self) -> bool:
        self._check_acceptor()
        self.filtered(lambda finding: finding.state == "accepted")._amend(state="open", **_NOT_ACCEPTED)
        return True

    def _check_acceptor(self) -> None:
        if not all(self.mapped("can_accept")):
            raise AccessError(
                self.env._("Only an accounting manager, or whoever is responsible for audits, decides this.")
            )

    def action_open_entry(self) -> dict[str, Any]:
        return self.move_id._get_records_action()

    def action_download(self) -> dict[str, Any]:
        return self.env["teliti.download"]._offer(*spreadsheets.of_findings(self))


def _values(audit: models.Model, same: Sequence[Found], moves: dict[int, models.Model]) -> dict[str, Any]:
    """An entry can break one rule on several lines. The amounts are those of the first and worst."""
    first = min(same, key=lambda each: each.fault.severity != "error")
    fault, move, home = first.fault, moves.get(first.move_id or 0), audit.company_id.currency_id
    currency = move.currency_id if move and move.currency_id.name == fault.currency else home
    expected, found = (currency.round(float(amount or 0)) for amount in (fault.expected, fault.found))
    return {
        "rule": fault.rule,
        "severity": fault.severity,
        "move_id": move.id if move else False,
        "journal_id": move.journal_id.id if move else first.journal_id or False,
        "date": move.date if move else first.date,
        "english": "\n".join(dict.fromkeys(each.fault.english for each in same)),
        "indonesian": "\n".join(dict.fromkeys(each.fault.indonesian for each in same)),
        "currency_id": currency.id,
        "expected": expected,
        "found": found,
        "difference": home.round(abs(found - expected)) if currency == home else 0,
    }
