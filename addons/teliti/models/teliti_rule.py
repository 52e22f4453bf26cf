"""Rules: records that an administrator edits, each enforced by the method that its code names."""

from odoo import fields, models


class TelitiRule(models.Model):
    _name = "teliti.rule"
    _description = "Teliti Rule"
    _order = "sequence, id"

    name = fields.Char(required=True, translate=True)
    code = fields.Selection(
        [
            ("approval_limit", "Approval above the limit"),
            ("forbid_tools", "Forbid tools"),
            ("no_deletion", "No deletion"),
            ("no_posted_edit", "No editing of posted entries"),
        ],
        "Kind",
        required=True,
        default="forbid_tools",
    )
    active = fields.Boolean(default=True)
    sequence = fields.Integer(default=10)
    fixed = fields.Boolean(compute="_compute_fixed", help="Always in force.")
    company_id = fields.Many2one("res.company", ondelete="cascade", help="Leave empty for every company.")
    tool_names = fields.Char("Tools", help="Names with commas between them, such as: create_entry, post_document")
    exempt_group_ids = fields.Many2many("res.groups", string="Except For", help="These groups may use the tools.")

    def _compute_fixed(self) -> None:
        for rule in self:
            rule.fixed = rule.code in ("no_deletion", "no_posted_edit")
