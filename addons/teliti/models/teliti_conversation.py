"""Runs that follow up on each other."""

from odoo import fields, models


class TelitiConversation(models.Model):
    _name = "teliti.conversation"
    _inherit = "teliti.sealed"
    _description = "Teliti Conversation"
    _order = "id desc"

    user_id = fields.Many2one("res.users", required=True, index=True, ondelete="restrict")
    company_id = fields.Many2one("res.company", required=True, ondelete="restrict")
    res_model = fields.Char("Record Model")
    res_id = fields.Integer("Record ID")
    run_ids = fields.One2many("teliti.run", "conversation_id", "Runs")
    last_number = fields.Integer("Messages")

    def _compute_display_name(self) -> None:
        for conversation in self:
            conversation.display_name = self.env._("Conversation %s", conversation.id)

    def _last_run(self) -> models.Model:
        return self.env["teliti.run"].search([("conversation_id", "in", self.ids)], limit=1)
