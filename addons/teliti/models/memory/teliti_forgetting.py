"""That a user deleted a vendor's usual account, so that the same bills do not teach it again."""

from odoo import fields, models


class TelitiForgetting(models.Model):
    _name = "teliti.forgetting"
    _description = "Teliti Forgetting"

    company_id = fields.Many2one("res.company", required=True, ondelete="cascade")
    partner_id = fields.Many2one("res.partner", required=True, index=True, ondelete="cascade")
    last_move_id = fields.Integer(required=True, help="Only bills with a higher id count.")
