"""Memory around a request: its nicknames are marked before it is planned, and its answers are kept after."""

from dataclasses import replace
from functools import partial

from odoo import models

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.nicknames import mark_nicknames
from teliti_agent.accounting.plans import Planner
from teliti_agent.accounting.remembering import plan_memories, plan_remembering
from teliti_agent.tools import Plan


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    def _planners(self) -> dict[str, Planner]:
        own = {"remember": plan_remembering, "memories": plan_memories}
        return super()._planners() | {intent: partial(self._with_open_partner, own[intent]) for intent in own}

    def _with_open_partner(self, planner: Planner, marks: Marks, request: Request) -> Plan:
        """On a bill's form, "this vendor" is the bill's."""
        if request.document_id and not request.partner_id and marks.spans("them"):
            move = self.env["account.move"].search([("id", "=", request.document_id)])
            request = replace(request, partner_id=move.commercial_partner_id.id or None)
        return planner(marks, request)

    def _plan(self, marks: Marks, request: Request) -> Plan:
        mark_nicknames(marks, request, self.env["teliti.memory"]._nicknames_among)
        return self._keeping_answers(super()._plan(marks, request), marks)

    def _keeping_answers(self, plan: Plan, marks: Marks) -> Plan:
        """This is inside the plan's savepoint, so a run that does not pass teaches nothing."""
        yield from plan
        for meaning in dict.fromkeys(marks.judge.meanings):
            if memory := self.env["teliti.memory"]._keep_answer(meaning):
                marks.assume(
                    f"Kept for next time: {memory._fact('en')}", f"Diingat untuk lain kali: {memory._fact('id')}"
                )
