"""Teliti's settings: the model server, the approval limit, and who is responsible for audits."""

from typing import Any

from odoo import api, fields, models
from odoo.exceptions import AccessError

from teliti_agent.llm.server import ServerModel
from teliti_verifiers import CannotJudge

TEST_SECONDS = 5


class ResConfigSettings(models.TransientModel):
    _inherit = "res.config.settings"

    teliti_model_url = fields.Char("Model URL", config_parameter="teliti.model_url")
    teliti_limit = fields.Monetary(related="company_id.teliti_limit", readonly=False)
    teliti_responsible_id = fields.Many2one(related="company_id.teliti_responsible_id", readonly=False)

    @api.model
    def teliti_test_model(self, url: str) -> dict[str, Any]:
        """Ask the server at `url`, which need not be saved yet, what it serves. It runs no inference."""
        if not self.env.is_system():
            raise AccessError(self.env._("Only an administrator can test the model server."))
        if not isinstance(url, str) or not url.strip():
            return {"ok": False, "message": self.env._("Enter the URL of the model server first.")}
        try:
            served = ServerModel(url.strip(), timeout=TEST_SECONDS).describe()
        except CannotJudge as error:
            return {"ok": False, "message": self.env._("The test failed. %s", error)}
        return {"ok": True, "message": self.env._("Connected to %s.", served)}
