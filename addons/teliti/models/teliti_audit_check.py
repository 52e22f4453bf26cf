"""A check as a record: its name, what to do about its findings, and its switch."""

from typing import Any

from odoo import fields, models
from odoo.exceptions import UserError


class TelitiAuditCheck(models.Model):
    _name = "teliti.audit.check"
    _description = "Teliti Audit Check"
    _order = "sequence, id"

    name = fields.Char(required=True, translate=True)
    code = fields.Char(required=True, readonly=True)
    advice = fields.Text("What to Do", translate=True)
    sequence = fields.Integer(default=10)
    enabled = fields.Boolean("On", default=True)

    _code_unique = models.Constraint("UNIQUE(code)", "Each check has one record.")

    def write(self, vals: dict[str, Any]) -> bool:
        if any(vals.get("code", check.code) != check.code for check in self):
            raise UserError(self.env._("A check's code cannot change."))
        return super().write(vals)
