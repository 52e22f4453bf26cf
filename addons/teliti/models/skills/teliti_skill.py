"""Skills: instructions, examples and a set of tools. They are read anew for each request."""

from typing import Any, Self

from odoo import api, fields, models
from odoo.exceptions import UserError, ValidationError

from teliti_agent.skills.skill import WRITING_TOOL, Skill

from ...books.tool_names import check_tool_names, names_in

# At about two characters a token, these leave the model's context room for a request and its facts.
LONGEST_INSTRUCTIONS = 1500
MOST_EXAMPLES, LONGEST_EXAMPLE = 30, 200
# The first takes no arguments from words, and the `document_id` of the second is no invoice's.
BUILT_IN_ONLY = {WRITING_TOOL, "digest_document"}


class TelitiSkill(models.Model):
    _name = "teliti.skill"
    _description = "Teliti Skill"
    _order = "sequence, id"

    name = fields.Char(required=True, translate=True)
    active = fields.Boolean(default=True, help="Teliti declines the requests of a built-in skill that is archived.")
    sequence = fields.Integer(default=100)
    intents = fields.Char(readonly=True, copy=False, help="The kinds of request that a built-in skill takes.")
    built_in = fields.Boolean("Built-in", compute="_compute_built_in")
    instructions = fields.Text(help="The language model reads these before each request of this skill.")
    examples = fields.Text(help="Requests as people would type them, one on each line.")
    tool_names = fields.Char("Tools", help="Names with commas between them, such as: recap_ppn, audit_books")
    withheld_tool_names = fields.Char(
        "Withheld Tools", copy=False, help="Those of a built-in skill's tools that it may not call. Upgrades keep this."
    )
    known_tools = fields.Text(compute="_compute_known_tools")

    @api.depends("intents")
    def _compute_built_in(self) -> None:
        for skill in self:
            skill.built_in = bool(skill.intents)

    @api.depends("name")
    def _compute_known_tools(self) -> None:
        tools = self.env["teliti.tools"]._toolbox()
        self.known_tools = "\n".join(f"{name}: {tools[name].description}" for name in sorted(tools))

    @api.constrains("tool_names")
    def _check_tool_names(self) -> None:
        check_tool_names(self.env, *self.mapped("tool_names"))

    @api.constrains("withheld_tool_names")
    def _check_withheld_tool_names(self) -> None:
        """Apart from the tools, so that an upgrade may drop one that is withheld."""
        check_tool_names(self.env, *self.mapped("withheld_tool_names"))

    @api.constrains("name", "instructions", "examples", "tool_names")
    def _check_texts(self) -> None:
        for skill in (record._as_skill() for record in self):
            if len(skill.instructions) > LONGEST_INSTRUCTIONS:
                raise ValidationError(self.env._("Instructions have at most %s characters.", LONGEST_INSTRUCTIONS))
            if len(skill.examples) > MOST_EXAMPLES or any(len(each) > LONGEST_EXAMPLE for each in skill.examples):
                raise ValidationError(
                    self.env._(
                        "A skill has at most %(most)s examples, each on a line of up to %(longest)s characters.",
                        most=MOST_EXAMPLES,
                        longest=LONGEST_EXAMPLE,
                    )
                )
            if not skill.intents and (kept := ", ".join(sorted(BUILT_IN_ONLY & set(skill.tools)))):
                raise ValidationError(self.env._("Only a built-in skill can call %s. Add examples to that one.", kept))
            if not (skill.intents or skill.examples):
                raise ValidationError(self.env._("Give at least one example. Requests reach a skill only by those."))
            if not (skill.intents or skill.tools or skill.instructions):
                raise ValidationError(self.env._("Give the skill tools to call, or instructions to write by."))

    def copy_data(self, default: dict[str, Any] | None = None) -> list[dict[str, Any]]:
        copies = zip(self, super().copy_data(default), strict=True)
        return [values | {"name": self.env._("%s (copy)", skill.name)} | (default or {}) for skill, values in copies]

    @api.ondelete(at_uninstall=False)
    def _keep_built_in(self) -> None:
        if any(self.mapped("built_in")):
            raise UserError(self.env._("A built-in skill cannot be deleted. Archive it to switch it off."))

    def _with_archived(self) -> Self:
        return self.with_context(active_test=False).search([])

    def _as_skill(self) -> Skill:
        lines = (" ".join(line.split()) for line in (self.examples or "").splitlines() if line.strip())
        examples = tuple(dict.fromkeys(lines))
        instructions = (self.instructions or "").strip()
        withheld = names_in(self.withheld_tool_names) if self.built_in else ()
        tools = tuple(name for name in names_in(self.tool_names) if name not in withheld)
        return Skill(self.id, self.name, instructions, examples, tools, names_in(self.intents))
