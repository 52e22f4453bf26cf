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

    def _compute_display_name(self) -> None:
        for conversation in self:
            conversation.display_name = self.env._("Conversation %s", conversation.id)

    def _last_run(self) -> models.Model:
        return self.run_ids.sorted("id")[-1:]

    def _last_document_id(self, before: models.Model) -> int | None:
        """The one document of the latest run that had any. After a list of several, "it" names none."""
        earlier = self.run_ids.filtered(lambda run: run.id < before.id and run.documents)
        documents = earlier.sorted("id")[-1:].documents or []
        ids = {document["id"] for document in documents}
        return ids.pop() if len(ids) == 1 else None
