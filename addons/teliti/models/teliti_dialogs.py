"""What the audit's buttons ask for and hand out."""

import base64
from typing import Any

from odoo import api, fields, models
from odoo.exceptions import UserError


class TelitiAuditRequest(models.TransientModel):
    _name = "teliti.audit.request"
    _description = "Teliti Audit Request"

    date_from = fields.Date("From")
    date_to = fields.Date("To")

    def action_run(self) -> dict[str, Any]:
        if bool(self.date_from) != bool(self.date_to) or self.date_from > self.date_to:
            raise UserError(self.env._("Give a first and a last date, or leave both empty for all entries."))
        arguments = {"period": f"{self.date_from} to {self.date_to}"} if self.date_from else {}
        runs = self.env["teliti.run"]
        run = runs.browse(runs.call_tool("audit_books", arguments)["id"])
        return (run.audit_ids or run)._get_records_action()


class TelitiAcceptance(models.TransientModel):
    _name = "teliti.acceptance"
    _description = "Teliti Acceptance"

    finding_ids = fields.Many2many("teliti.finding", default=lambda self: self.env.context.get("active_ids"))
    reason = fields.Text(required=True)

    def action_accept(self) -> None:
        self.finding_ids.action_accept(self.reason)


class TelitiDownload(models.TransientModel):
    _name = "teliti.download"
    _description = "Teliti Download"

    name = fields.Char(required=True)
    content = fields.Binary(attachment=False)

    @api.model
    def _offer(self, name: str, content: bytes) -> dict[str, Any]:
        download = self.create({"name": name, "content": base64.b64encode(content)})
        url = f"/web/content/{self._name}/{download.id}/content?filename_field=name&download=true"
        return {"type": "ir.actions.act_url", "url": url, "target": "download"}
