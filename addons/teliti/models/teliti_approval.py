"""A request to post one draft, exactly as it stood."""

from typing import Any, Self

from markupsafe import Markup
from odoo import Command, api, fields, models

from ..running import scope

_RUN_STATES = {"approved": "done", "rejected": "refused", "lapsed": "cancelled", "cancelled": "cancelled"}


class TelitiApproval(models.Model):
    _name = "teliti.approval"
    _inherit = "teliti.sealed"
    _description = "Teliti Approval"
    _order = "id desc"

    name = fields.Char(required=True, help="The document's name when approval was asked for.")
    run_id = fields.Many2one("teliti.run", required=True, index=True, ondelete="restrict")
    move_id = fields.Many2one("account.move", "Document", index=True, ondelete="set null")
    company_id = fields.Many2one("res.company", required=True, ondelete="restrict")
    requester_id = fields.Many2one("res.users", required=True, ondelete="restrict")
    approver_id = fields.Many2one("res.users", "Decided By", ondelete="restrict")
    state = fields.Selection(
        [
            ("pending", "Pending"),
            ("approved", "Approved"),
            ("rejected", "Rejected"),
            ("lapsed", "Lapsed"),
            ("cancelled", "Cancelled"),
        ],
        "Status",
        required=True,
        default="pending",
    )
    partner_name = fields.Char("Partner")
    currency_id = fields.Many2one("res.currency", required=True, ondelete="restrict")
    company_currency_id = fields.Many2one(related="company_id.currency_id", string="Company Currency")
    base = fields.Monetary()
    ppn = fields.Monetary("PPN")
    total = fields.Monetary()
    company_total = fields.Monetary("Total in Company Currency", currency_field="company_currency_id")
    limit = fields.Monetary(currency_field="company_currency_id")
    reason = fields.Text(help="Why the document needs approval.")
    digest = fields.Char(required=True, help="Changes with anything in the draft that matters to the books.")
    outcome = fields.Text(help="How the request ended.")
    activity_ids = fields.Many2many("mail.activity", string="Activities")
    can_decide = fields.Boolean(compute="_compute_can_decide")

    @api.depends("state")
    @api.depends_context("uid")
    def _compute_can_decide(self) -> None:
        for approval in self:
            approval.can_decide = approval.state == "pending" and self.env.user in approval._approvers()

    def _pending_for(self, moves: models.Model) -> Self:
        return self.sudo().search([("move_id", "in", moves.ids), ("state", "=", "pending")], order="id")

    def _approvers(self) -> models.Model:
        """Not whoever asks for this posting, nor whoever had Teliti make the draft and leaves the asking to others."""
        log = self.sudo()
        askers = log._pending_for(log.move_id).requester_id
        authors = log.move_id._teliti_runs().user_id & log.move_id.create_uid
        members = log.env.ref("teliti.group_approver").all_user_ids
        return members.filtered(lambda user: user.active and log.company_id in user.company_ids) - askers - authors

    def _missing_approver_note(self) -> str:
        if all(approval._approvers() for approval in self):
            return ""
        return "\n" + self.run_id._say(
            "Nobody else in this company can approve it. Ask an administrator to make a colleague a Teliti approver.",
            "Tidak ada orang lain di perusahaan ini yang dapat menyetujuinya."
            " Minta administrator menjadikan seorang rekan sebagai penyetuju Teliti.",
        )

    def _request(self, move: models.Model, run: models.Model, reason: str) -> None:
        if run in self._pending_for(move).run_id:
            return
        invoice = move.is_invoice(include_receipts=True)
        approval = self._enter(
            {
                "name": move.display_name,
                "run_id": run.id,
                "move_id": move.id,
                "company_id": move.company_id.id,
                "requester_id": run.user_id.id,
                "partner_name": move.partner_id.display_name,
                "currency_id": (move.currency_id if invoice else move.company_currency_id).id,
                "base": move.amount_untaxed if invoice else 0,
                "ppn": move.amount_tax if invoice else 0,
                "total": move.amount_total if invoice else move._teliti_total(),
                "company_total": move._teliti_total(),
                "limit": move.company_id.teliti_limit,
                "reason": reason,
                "digest": move._teliti_digest(),
            }
        )
        run._log("approval", reason + approval._missing_approver_note(), name="pending")
        approval._tell_approvers(move)
        approval._refresh_documents()

    def _tell_approvers(self, move: models.Model) -> None:
        request = self.run_id._say("Approve or reject this posting", "Setujui atau tolak posting ini")
        note = Markup("<p>%s</p><p>%s</p>") % (self.reason, self._get_html_link(request))
        with scope.setting(scope.housekeeping, True):
            for user in self._approvers():
                activity = move.activity_schedule("teliti.activity_approval", note=note, user_id=user.id)
                self._amend(activity_ids=[Command.link(activity.id)])

    def _close(self, state: str, outcome: str, posting: dict[str, Any] | None = None) -> None:
        """End these requests and their runs. `posting` is the ending of the call that posted the draft."""
        for approval in self.sudo().filtered(lambda approval: approval.state == "pending"):
            decider = self.env.uid if state in ("approved", "rejected") else False
            approval._amend(state=state, outcome=outcome, approver_id=decider)
            with scope.setting(scope.housekeeping, True):
                approval.activity_ids.unlink()
                if approval.move_id:
                    approval.move_id._message_log(body=Markup("%s") % outcome)
            approval.run_id._log("approval", outcome, name=state, status="ok" if posting else "stopped")
            approval._settle_run(outcome, posting or {})
        self._refresh_documents()

    def _refresh_documents(self) -> None:
        # A document has no field that leads to the log, so the ORM cannot tell by itself.
        self.env["account.move"].invalidate_model(["teliti_approval_id"], flush=False)

    def _settle_run(self, outcome: str, posting: dict[str, Any]) -> None:
        run = self.run_id
        if run.state != "needs_approval":
            return
        now = {"awaiting_approval": False, "state": self.move_id.state}
        now |= next(iter(posting.get("documents") or []), {})
        documents = [old | now if old["id"] == self.move_id.id else old for old in run.documents or []]
        ending = {name: posting[name] for name in ("checks", "result") if posting.get(name)}
        ending |= {"documents": documents, "answer": f"{outcome}\n{posting.get('answer', '')}".strip()}
        states = set(run.approval_ids.mapped("state"))
        if "pending" in states:
            run._change(documents=documents)
        else:
            worst = next(state for state in ("rejected", "lapsed", "cancelled", "approved") if state in states)
            run._end(ending | {"state": _RUN_STATES[worst]})

    def _lapse_if_changed(self, move: models.Model) -> None:
        digest = move._teliti_digest()
        for approval in self.filtered(lambda approval: approval.digest != digest):
            say = approval.run_id._say
            if move.state == "draft":
                outcome = say(
                    "The draft changed, so the request for approval lapsed. Ask again to post it.",
                    "Draft berubah, jadi permintaan persetujuan gugur. Minta lagi untuk mempostingnya.",
                )
                approval._close("lapsed", outcome)
            else:
                outcome = say(
                    "The document is no longer a draft, so the request for approval is cancelled.",
                    "Dokumen ini bukan draft lagi, jadi permintaan persetujuan dibatalkan.",
                )
                approval._close("cancelled", outcome)
