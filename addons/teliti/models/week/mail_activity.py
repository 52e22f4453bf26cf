"""A finding has no date of its own to move, so planning it makes an activity."""

from odoo import fields, models


class MailActivity(models.Model):
    _inherit = "mail.activity"

    teliti_finding_id = fields.Many2one(
        "teliti.finding", "Audit Finding", index="btree_not_null", groups="account.group_account_invoice"
    )
