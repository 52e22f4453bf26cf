"""A run among the others of its conversation, and who plans it."""

from odoo import fields, models
from odoo.fields import Domain

from teliti_agent.accounting.books import Message, Request
from teliti_agent.accounting.job import tidy
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.plans import PLANS, Planner, plan_request
from teliti_agent.accounting.pointers import named_numbers
from teliti_agent.tools import Call, Plan

from ..running.ending import Ending

LATEST = 30


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    number = fields.Integer(aggregator=None, help="Its place in the conversation, from 1.")
    topic = fields.Json(help="The call that did the work, which a follow-up may repeat or amend.")
    resolved = fields.Json(help="What the request's references stood for.")
    drafted = fields.Json(help="A digest of each draft as the run left it, by the draft's id.")

    def _plan(self, marks: Marks, request: Request) -> Plan:
        """No savepoint is open yet, so all inference belongs here and not in the plan that it returns."""
        return plan_request(marks, request, self._planners())

    def _planners(self) -> dict[str, Planner]:
        """By intent."""
        return dict(PLANS)

    def _history(self) -> tuple[list[Message], list[Message]]:
        """The messages that a follow-up may mean, the newest first, and those of them that it names."""
        before = Domain("conversation_id", "=", self.conversation_id.id) & Domain("id", "<", self.id)
        numbers = named_numbers(tidy(self.text), self.number - 1)
        named = self.search(before & Domain("number", "in", numbers)) if numbers else self.browse()
        runs = self.search(before, limit=LATEST) | named
        if self.number > LATEST:
            # An old draft may have been changed since, in a message that is itself old.
            runs |= self.search(before & Domain("move_ids", "in", runs.move_ids.ids), limit=LATEST * 10)
        return [run._as_message() for run in runs.sorted("id", reverse=True)], [run._as_message() for run in named]

    def _end(self, ending: Ending) -> None:
        """A reference quotes its message, so a run that refers to a private one is private too."""
        numbers = [each["number"] for each in ending.get("resolved") or ()]
        same = [("conversation_id", "=", self.sudo().conversation_id.id), ("number", "in", numbers)]
        quotes = numbers and self.sudo().search_count([*same, ("private", "=", True)], limit=1)
        super()._end(ending | ({"private": True} if quotes else {}))

    def _as_message(self) -> Message:
        topic = Call(**self.topic) if self.topic else None
        return Message(self.number, self.text, self.answer or "", self.state, topic, self.result if topic else None)
