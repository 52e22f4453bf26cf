"""Requests about documents, and which documents the user has in view."""

from datetime import timedelta

from odoo import models

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.plans import Planner
from teliti_agent.accounting.steering import Steered
from teliti_agent.library.plans import Title, leans_to_search, plan_digest, plan_search
from teliti_agent.tools import Plan

JUST_NOW, TOGETHER = timedelta(hours=1), timedelta(seconds=5)


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    def _plan(self, marks: Marks, request: Request) -> Plan:
        ready = [("company_id", "=", self.company_id.id), ("state", "=", "ready")]
        if leans_to_search(marks.tagging.intent()) and self.env["teliti.document"].search_count(ready, limit=1):
            marks.tagging = Steered(marks.tagging, ["policy"])
        plan: Plan = super()._plan(marks, request)
        return plan

    def _planners(self) -> dict[str, Planner]:
        return super()._planners() | {"policy": self._plan_search, "digest": self._plan_digest}

    def _plan_search(self, marks: Marks, request: Request) -> Plan:
        return plan_search(self._open_document_id(), request)

    def _plan_digest(self, marks: Marks, request: Request) -> Plan:
        # Its question would name private documents before any tool was called.
        self._amend(private=True)
        return plan_digest(self._titles(), marks, request)

    def _open_document_id(self) -> int | None:
        return self.res_id if self.res_model == "teliti.document" else None

    def _titles(self) -> list[Title]:
        own = [("company_id", "=", self.company_id.id)]
        documents = self.env["teliti.document"].search_fetch(own, ["name", "user_id", "create_date"])
        uploads = [each.create_date for each in documents if each.user_id == self.user_id]
        since = max([self.create_date - JUST_NOW, *(moment - TOGETHER for moment in uploads)])
        before = self.search([("conversation_id", "=", self.conversation_id.id), ("id", "<", self.id)], limit=1)

        def title(document: models.Model) -> Title:
            new = document.user_id == self.user_id and document.create_date >= since
            unseen = new and (not before or document.create_date > before.create_date)
            return Title(document.id, document.name, document.id == self._open_document_id(), new, unseen)

        return list(map(title, documents))
