"""The limit that applied when a document under the approval rule was posted, for the audit to judge by."""

from odoo import fields, models


class TelitiPosting(models.Model):
    _name = "teliti.posting"
    _inherit = "teliti.sealed"
    _description = "Teliti Posting"

    move_id = fields.Many2one("account.move", required=True, index=True, ondelete="cascade")
    limit = fields.Float(digits=0, required=True)
