"""The company's approval limit."""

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

    _teliti_limit_not_negative = models.Constraint("CHECK(teliti_limit >= 0)", "The approval limit cannot be negative.")

    def write(self, vals: dict[str, Any]) -> bool:
        if "teliti_limit" in vals and not self.env.is_system():
            raise AccessError(self.env._("Only an administrator can change Teliti's approval limit."))
        return super().write(vals)
