"""A row that two runs both write, so that one of them is tried again. See `running/claims.py`."""

from odoo import fields, models


class TelitiClaim(models.Model):
    _name = "teliti.claim"
    _description = "Teliti Claim"
    _log_access = False

    name = fields.Char(required=True)

    _one_of_each = models.UniqueIndex("(name)")
