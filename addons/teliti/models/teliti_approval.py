"""A request to post one draft, exactly as it stood."""

from odoo import api, fields, models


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
    can_decide = fields.Boolean(compute="_compute_can_decide")

    @api.depends("state")
    @api.depends_context("uid")
    def _compute_can_decide(self) -> None:
        self.can_decide = False

    def action_approve(self) -> None:
        pass

    def action_reject(self) -> None:
        pass
