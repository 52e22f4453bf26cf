"""The skill that a request in words is for."""

from functools import partial

from odoo import fields, models

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.plans import Planner
from teliti_agent.accounting.steering import Steered
from teliti_agent.rules import Refusal
from teliti_agent.skills import calling, writing
from teliti_agent.skills.routing import route
from teliti_agent.skills.skill import WRITING_TOOL, Skill
from teliti_agent.tools import Plan

from ...running.ending import Ending
from ...running.page import RunPage


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    skill_id = fields.Many2one("teliti.skill", ondelete="set null", index="btree_not_null")

    def _plan(self, marks: Marks, request: Request) -> Plan:
        if self.skill_id:  # A run that asked a question starts again, and may now go another way.
            self._amend(skill_id=False)
        # An archived built-in skill keeps its examples, so that those requests are declined too.
        skills = self.env["teliti.skill"]._with_archived().filtered(lambda skill: skill.active or skill.built_in)
        if match := route([skill._as_skill() for skill in skills], marks):
            self._log("recall", f"{match.skill.name}: “{match.example}” {match.closeness:.2f}", name="skill")
            record = skills.browse(match.skill.id)
            if not record.built_in:
                return self._plan_within(record, partial(self._plan_own, match.skill), marks, request)
            self._check_active(record)
            marks.tagging = Steered(marks.tagging, match.skill.intents)
        plan: Plan = super()._plan(marks, request)
        return plan

    def _planners(self) -> dict[str, Planner]:
        planners: dict[str, Planner] = super()._planners()
        for record in self.env["teliti.skill"]._with_archived().filtered("built_in"):
            skill = record._as_skill()
            if "write" in skill.intents:
                planners["write"] = partial(self._plan_text, skill)
            for intent in planners.keys() & skill.intents:
                planners[intent] = partial(self._plan_within, record, planners[intent])
        return planners

    def _plan_within(self, skill: models.Model, planner: Planner, marks: Marks, request: Request) -> Plan:
        self._check_active(skill)
        plan = planner(marks, request)
        # Only now, because a row that is held during inference would make a cancellation wait.
        self._amend(skill_id=skill.id)
        return plan

    def _check_active(self, skill: models.Model) -> None:
        if not skill.active:
            raise Refusal(
                self._say(
                    f"An administrator has switched off the skill “{skill.name}”, so I cannot do this.",
                    f"Administrator menonaktifkan keahlian “{skill.name}”, jadi ini tidak bisa saya kerjakan.",
                )
            )

    def _plan_own(self, skill: Skill, marks: Marks, request: Request) -> Plan:
        if not skill.tools:
            return self._plan_text(skill, marks, request)
        tools = self.env["teliti.tools"]
        toolbox = tools._toolbox()
        if missing := ", ".join(name for name in skill.tools if name not in toolbox):
            raise Refusal(
                self._say(
                    f"The skill “{skill.name}” needs {missing}, which is no longer installed.",
                    f"Keahlian “{skill.name}” memerlukan {missing}, yang tidak terpasang lagi.",
                )
            )
        return calling.call(skill, [toolbox[name] for name in skill.tools], tools._reading_tools(), marks, request)

    def _plan_text(self, skill: Skill, marks: Marks, request: Request) -> Plan:
        self._amend(private=True, skill_id=skill.id)
        page = RunPage(self, self.env.context["teliti_deadline"])
        page.show("")
        page.check_allowed(WRITING_TOOL)
        return writing.write(skill, page, marks, request)

    def _try_once(self, deadline: float) -> bool:
        done: bool = super(TelitiRun, self.with_context(teliti_deadline=deadline))._try_once(deadline)
        return done

    def _end(self, ending: Ending) -> None:
        """A text that passed is in the answer by now. One that was withheld or cancelled is kept nowhere."""
        super()._end(ending | {"streamed": False})
