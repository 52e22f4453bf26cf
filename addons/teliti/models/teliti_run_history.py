"""A run among the others of its conversation, and who plans it."""

from odoo import fields, models

from teliti_agent.accounting.books import Message, Request
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.plans import PLANS, Planner, plan_request
from teliti_agent.tools import Call, Plan

LATEST = 30


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    number = fields.Integer(aggregator=None, help="Its place in the conversation, from 1.")
    topic = fields.Json(help="The call that did the work, which a follow-up may repeat or amend.")
    resolved = fields.Json(help="What the request's references stood for.")

    def _plan(self, marks: Marks, request: Request) -> Plan:
        """No savepoint is open yet, so all inference belongs here and not in the plan that it returns."""
        return plan_request(marks, request, self._planners())

    def _planners(self) -> dict[str, Planner]:
        """By intent."""
        return dict(PLANS)

    def _history(self) -> list[Message]:
        before = [("conversation_id", "=", self.conversation_id.id), ("id", "<", self.id)]
        return [run._as_message() for run in self.search(before, limit=LATEST)]

    def _as_message(self) -> Message:
        topic = Call(**self.topic) if self.topic else None
        return Message(self.number, self.text, self.answer or "", self.state, topic, self.result or None)

    def _last_document_id(self) -> int | None:
        """The one document of the latest run that had any. After a list of several, "it" names none."""
        earlier = self.conversation_id.run_ids.filtered(lambda run: run.id < self.id and run.documents)
        ids = {document["id"] for document in earlier.sorted("id")[-1:].documents or []}
        return ids.pop() if len(ids) == 1 else None
