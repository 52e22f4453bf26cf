"""Odoo would take an older addon for an upgrade, and drop the fields that a newer one has added."""

from odoo import models
from odoo.exceptions import UserError

from teliti_agent.releases import newer_addon


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    def init(self) -> None:
        addon = self.env["ir.module.module"]._get("teliti")
        # Odoo's names are the wrong way round: `latest_version` is the database's, and `installed_version` the code's.
        if reason := newer_addon(addon.latest_version or "", addon.installed_version):
            raise UserError(reason)
        super().init()
