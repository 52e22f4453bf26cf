"""The company's approval limit, and who is responsible for its audits."""

from typing import Any

from odoo import fields, models
from odoo.exceptions import AccessError


class ResCompany(models.Model):
    _inherit = "res.company"

    teliti_limit = fields.Monetary(
        "Approval Limit",
        default=50_000_000,
        help="A draft that Teliti created or was asked to post needs approval while its total, tax included, is above"
        " this amount.",
    )

    teliti_responsible_id = fields.Many2one(
        "res.users",
        "Responsible for Audits",
        help="The nightly audit runs with this user's rights, and tells them what is new. If empty, it is the company's"
        " first accounting manager.",
    )

    _teliti_limit_not_negative = models.Constraint("CHECK(teliti_limit >= 0)", "The approval limit cannot be negative.")

    def write(self, vals: dict[str, Any]) -> bool:
        if "teliti_limit" in vals and not self.env.is_system():
            raise AccessError(self.env._("Only an administrator can change Teliti's approval limit."))
        return super().write(vals)

    def _teliti_responsible(self) -> models.Model:
        """Failing the chosen user, a manager, so that the audit outlives any one account."""
        users = self.env["res.users"].sudo().search([("company_ids", "in", self.id), ("share", "=", False)], order="id")
        able = users.filtered(self.env["teliti.run"]._may_use_teliti)
        managers = able.filtered(lambda user: user.has_group("account.group_account_manager"))
        return (able & self.teliti_responsible_id or managers or able)[:1]
