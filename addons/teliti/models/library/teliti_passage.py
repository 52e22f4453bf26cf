"""A piece of a document that an answer can quote."""

from odoo import fields, models

from teliti_agent.library.passages import Passage


class TelitiPassage(models.Model):
    _name = "teliti.passage"
    _description = "Passage of a Teliti Document"
    _order = "sequence, id"
    _rec_name = "heading"
    _log_access = False

    document_id = fields.Many2one("teliti.document", required=True, ondelete="cascade")
    sequence = fields.Integer(required=True)
    page = fields.Integer(required=True, aggregator=None)
    heading = fields.Char("Section")
    text = fields.Text(required=True)

    _in_order = models.UniqueIndex("(document_id, sequence)")

    def _plain(self) -> Passage:
        return Passage(self.page, self.heading or "", self.text)
