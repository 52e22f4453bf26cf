"""A request in words calls only the tools of its skill."""

from functools import partial

from odoo import models
from pydantic import BaseModel

from teliti_agent.rules import Refusal, Rule


class TelitiRule(models.Model):
    _inherit = "teliti.rule"

    def _for_calls(self, run: models.Model) -> list[Rule]:
        rules: list[Rule] = super()._for_calls(run)
        # An approver's posting is made within the run too, but no words ask for it.
        return [partial(self._keep_to_skill, run), *rules] if run.sudo().state == "running" else rules

    def _keep_to_skill(self, run: models.Model, tool: str, arguments: BaseModel) -> None:
        """The rules are listed before the request is read, so its skill, if any, is looked up at each call."""
        if (skill := run.skill_id) and tool not in skill._as_skill().callable_tools:
            reason = run._say(
                f"This needs the tool {tool}, which the skill “{skill.name}” does not have.",
                f"Ini memerlukan alat {tool}, yang tidak dimiliki keahlian “{skill.name}”.",
            )
            run._log("rule", reason, name="skill", status="stopped")
            raise Refusal(reason)
