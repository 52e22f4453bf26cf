"""Rules: records that an administrator edits, each enforced by the method that its code names."""

from functools import partial
from typing import Any, Self

from odoo import api, fields, models
from odoo.exceptions import UserError
from pydantic import BaseModel

from teliti_agent.rules import Refusal, Rule

from ..books.tool_names import check_tool_names, names_in

FIXED = ("no_deletion", "no_posted_edit")
# These act where the ORM writes, so that no route gets round them. Every other rule is asked before each tool call.
AT_THE_LEDGER = ("approval_limit", *FIXED)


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

    @api.depends("code")
    def _compute_fixed(self) -> None:
        for rule in self:
            rule.fixed = rule.code in FIXED

    @api.constrains("tool_names")
    def _check_tool_names(self) -> None:
        """A misspelt name would forbid nothing, and nobody would notice."""
        check_tool_names(self.env, *self.mapped("tool_names"))

    def write(self, vals: dict[str, Any]) -> bool:
        for rule in self.filtered("fixed"):
            if not vals.get("active", True) or vals.get("company_id") or vals.get("code", rule.code) != rule.code:
                rule._keep_fixed()
        return super().write(vals)

    @api.ondelete(at_uninstall=False)
    def _keep_fixed(self) -> None:
        if any(self.mapped("fixed")):
            raise UserError(self.env._("This rule is always in force, in every company."))

    def _in_force(self, companies: models.Model) -> Self:
        where = ["|", ("company_id", "=", False), ("company_id", "parent_of", companies.ids)]
        return self.sudo().search([("active", "=", True), *where]).with_env(self.env)

    def _for_calls(self, run: models.Model) -> list[Rule]:
        rules = self._in_force(self.env.companies).filtered(lambda rule: rule.code not in AT_THE_LEDGER)
        return [partial(rule._decide, run) for rule in rules]

    def _decide(self, run: models.Model, tool: str, arguments: BaseModel) -> None:
        try:
            getattr(self, f"_enforce_{self.code}")(run, tool, arguments)
        except Refusal as refusal:
            run._log("rule", f"{self.name}: {refusal}", name=self.code, status="stopped")
            raise
        allowed = run._say(f"{tool} is allowed.", f"{tool} diizinkan.")
        run._log("rule", f"{self.name}: {allowed}", name=self.code)

    def _enforce_forbid_tools(self, run: models.Model, tool: str, arguments: BaseModel) -> None:
        if tool in names_in(self.tool_names) and not self.exempt_group_ids & self.env.user.all_group_ids:
            raise Refusal(
                run._say(
                    f"An administrator's rule does not let you use {tool}.",
                    f"Aturan dari administrator tidak mengizinkan Anda memakai {tool}.",
                )
            )
