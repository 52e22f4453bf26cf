"""A document's ties to Teliti: the runs that touched it, and what it is worth under the approval rule."""

import hashlib
from decimal import Decimal
from typing import Self

from markupsafe import Markup
from odoo import Command, api, fields, models
from odoo.tools import SQL

from teliti_agent.accounting.amounts import money
from teliti_agent.language import Language, say

from ..running import scope

_HEADER = (
    *("state", "move_type", "company_id", "journal_id", "partner_id", "partner_bank_id", "fiscal_position_id"),
    *("currency_id", "invoice_currency_rate", "date", "invoice_date", "invoice_date_due", "invoice_payment_term_id"),
    *("ref", "payment_reference", "narration", "auto_post", "auto_post_until"),
)
_LINE = (
    *("display_type", "name", "account_id", "partner_id", "product_id", "quantity", "price_unit", "discount"),
    *("tax_ids", "balance", "amount_currency", "currency_id", "date_maturity", "analytic_distribution"),
)


def _stored(record: models.Model, names: tuple[str, ...]) -> str:
    values = [record[name] for name in names]
    return repr([sorted(value.ids) if isinstance(value, models.BaseModel) else value or None for value in values])


class AccountMove(models.Model):
    _inherit = "account.move"

    teliti_approval_id = fields.Many2one("teliti.approval", "Pending Approval", compute="_compute_teliti")
    teliti_run_count = fields.Integer("Teliti Runs", compute="_compute_teliti")

    @api.depends("state")
    @api.depends_context("uid")
    def _compute_teliti(self) -> None:
        self.teliti_approval_id = False
        self.teliti_run_count = 0
        guarded = self._teliti_guarded()
        for move in self.filtered(lambda move: move._origin in guarded):
            move.teliti_run_count = len(move._teliti_runs())
            if move.state == "draft":
                pending = self.env["teliti.approval"]._pending_for(move)
                own = pending.filtered(lambda approval: approval.requester_id == self.env.user)
                move.teliti_approval_id = (own or pending)[:1].id

    def _teliti_runs(self) -> models.Model:
        return self.env["teliti.run"].sudo().search([("move_ids", "in", self.ids)])

    def _teliti_guarded(self) -> Self:
        """Those that a run created or was asked to post. The mark is in the sealed log, so nobody can take it off."""
        if not self.ids:
            return self.browse()
        query = SQL("SELECT DISTINCT move_id FROM teliti_run_move_rel WHERE move_id = ANY(%s)", self.ids)
        return self.browse(row[0] for row in self.env.execute_query(query))

    def _teliti_guard(self, run: models.Model) -> None:
        """Put the drafts under the approval rule, and link their chatter to the run."""
        for move in self - run.sudo().move_ids:
            run._amend(move_ids=[Command.link(move.id)])
            link = run._get_html_link(run._say(f"run {run.id}", f"proses {run.id}"))
            words = run._say("Teliti worked on this document in %s.", "Teliti mengerjakan dokumen ini dalam %s.")
            move._message_log(body=Markup(words) % link)
        self.invalidate_recordset(["teliti_run_count"], flush=False)

    def _teliti_post(self, run: models.Model) -> bool:
        """Post the draft, or ask for approval and return False."""
        self.ensure_one()
        self.check_access("write")
        self._teliti_guard(run)
        if self.state == "draft" and self._teliti_held():
            reason = self._teliti_hold(run.language)
            run._log("rule", reason, name="approval_limit", status="stopped")
            self.env["teliti.approval"]._request(self, run, reason)
            return False
        with scope.setting(scope.housekeeping, True):
            self._post(soft=False)
        return True

    def _teliti_held(self) -> Self:
        """Those that cannot be posted without an approval."""
        approval = scope.approval.get()
        return self._teliti_guarded().filtered(
            lambda move: move._teliti_hold("en") and not (approval and approval.move_id == move)
        )

    def _teliti_hold(self, language: Language) -> str:
        """Why the approval rule applies to this document as it stands, or nothing."""
        company = self.company_id
        if "approval_limit" not in self.env["teliti.rule"]._in_force(company).sudo().mapped("code"):
            return ""
        total, limit = self._teliti_total(), company.teliti_limit
        shown, shown_limit = (money(Decimal(str(x)), company.currency_id.name) for x in (total, limit))
        if company.currency_id.compare_amounts(total, limit) > 0:
            return say(
                language,
                f"The total of {shown} is above the limit of {shown_limit}, so posting needs approval.",
                f"Total {shown} melebihi batas {shown_limit}, jadi posting perlu persetujuan.",
            )
        if names := ", ".join(self._teliti_unrated().mapped("name")):
            return say(
                language,
                f"Odoo has no {names} rate for this date to compare with the limit, so posting needs approval.",
                f"Odoo tidak punya kurs {names} pada tanggal ini untuk dibandingkan dengan batas,"
                " jadi posting perlu persetujuan.",
            )
        return ""

    def _teliti_total(self) -> float:
        """In company currency, from the lines, since stored totals can be written to.

        A rate set by hand can make any amount look small, so the company's own rate counts too.
        """
        currency, date = self.company_currency_id, self.invoice_date or self.date
        booked = {line: line.balance for line in self.line_ids}
        converted = {
            line: line.currency_id._convert(self._teliti_priced(line), currency, self.company_id, date)
            for line in self.line_ids
        }
        return currency.round(max(self._teliti_larger_side(booked), self._teliti_larger_side(converted)))

    def _teliti_priced(self, line: models.Model) -> float:
        """Odoo lets a posted line's price change and keeps its booked amount. Rounding alone stays within 1."""
        priced = line.price_subtotal * self.direction_sign
        repriced = line.display_type == "product" and abs(priced - line.amount_currency) > 1
        return priced if repriced and self.is_invoice(include_receipts=True) else line.amount_currency

    def _teliti_larger_side(self, amounts: dict[models.Model, float]) -> float:
        if self.is_invoice(include_receipts=True):
            due = sum(amount for line, amount in amounts.items() if line.display_type == "payment_term")
            return max(abs(due), abs(sum(amounts.values()) - due))
        debit = sum(amount for amount in amounts.values() if amount > 0)
        return max(debit, debit - sum(amounts.values()))

    def _teliti_unrated(self) -> models.Model:
        """The currencies for which Odoo would silently take a later rate, or 1.0."""
        foreign = self.line_ids.currency_id - self.company_currency_id
        domain = [
            ("name", "<=", self.invoice_date or self.date),
            ("company_id", "in", (False, self.company_id.root_id.id)),
        ]
        rates = self.env["res.currency.rate"]
        return foreign.filtered(lambda one: not rates.search_count([("currency_id", "=", one.id), *domain], limit=1))

    def _teliti_digest(self) -> str:
        parts = [_stored(self, _HEADER), *sorted(_stored(line, _LINE) for line in self.line_ids)]
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()
