"""A finding that is mended or accepted leaves nothing to do."""

from typing import Any

from odoo import models


class TelitiFinding(models.Model):
    _inherit = "teliti.finding"

    def write(self, vals: dict[str, Any]) -> bool:
        done = super().write(vals)
        if vals.get("state") in ("closed", "accepted"):
            self.env["mail.activity"].search([("teliti_finding_id", "in", self.ids)]).active = False
        return done
