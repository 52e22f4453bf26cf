"""What the assistant's panel reads."""

from itertools import pairwise
from typing import Any

from odoo import api, fields, models
from odoo.fields import Domain

MOST_RUNS = 30


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    links = fields.Json(compute="_compute_links", help="The audits and files that the run made.")

    def _compute_links(self) -> None:
        for run in self:
            files = self.env["ir.attachment"].search([("id", "in", run.sudo().file_ids.ids)])
            made = (*run.audit_ids, *files)
            run.links = [{"model": each._name, "id": each.id, "name": each.display_name} for each in made]

    @api.model
    @api.readonly
    def read_conversation(self, res_model: str | bool = False, res_id: int = 0, after: int = 0) -> dict[str, Any]:
        """The user's latest conversation about a record, or about none, among the runs that came after run `after`."""
        about = Domain("res_model", "=", res_model)
        if res_model:
            about &= Domain("res_id", "=", res_id)
        if res_model == "account.move":
            about |= Domain("move_ids", "in", [res_id])
        else:
            about &= Domain("company_id", "=", self.env.company.id) & Domain("call", "=", False)
        own = Domain("user_id", "=", self.env.uid)
        conversation = self.search(own & about & Domain("id", ">", after), limit=1).conversation_id
        runs = self.search(own & Domain("conversation_id", "in", conversation.ids), limit=MOST_RUNS)
        shown = [run._for_panel() | {"elsewhere": run._asked_elsewhere(res_model, res_id)} for run in runs[::-1]]
        return {"id": conversation.id, "runs": shown}

    def _asked_elsewhere(self, res_model: str | bool, res_id: int) -> str | bool:
        """A conversation follows its documents, so "this invoice" in an earlier run may not be the one on screen."""
        if not self.res_model or (self.res_model, self.res_id) == (res_model, res_id):
            return False
        return self.env[self.res_model].search([("id", "=", self.res_id)]).display_name

    def _for_panel(self) -> dict[str, Any]:
        """A step's detail can be long, so the panel reads it only when the user unfolds that step."""
        pending = self.approval_ids.filtered(lambda approval: approval.state == "pending")
        return {
            **{name: self[name] for name in ("id", "text", "language", "state", "answer", "figures", "question")},
            "number": self.number,
            "streamed": self.streamed or "",
            "resolved": self.resolved or [],
            "result": self.result if isinstance(self.result, dict) and "kind" in self.result else None,
            "tool": self.call and self.call["tool"],
            "currency": self.currency or self.company_id.currency_id.name,
            "assumptions": self.assumptions or [],
            "links": self.links or [],
            "checks": self.checks or [],
            "exchanges": self._exchanges(),
            "documents": self._documents_for_panel(),
            "move_ids": self.move_ids.ids,
            "steps": self.event_ids.read(["kind", "name", "status", "undone"]),
            "pending_approvals": [{"id": one.id, "note": one._missing_approver_note().strip()} for one in pending],
        }

    def _exchanges(self) -> list[dict[str, str]]:
        """The questions that the user has answered, in order."""
        said = self.event_ids.filtered(lambda event: event.kind in ("question", "answer"))
        return [
            {"question": one.detail, "answer": then.detail} for one, then in pairwise(said) if then.kind == "answer"
        ]

    def _documents_for_panel(self) -> list[dict[str, Any]]:
        """A document may since have been posted, deleted or put out of the user's reach."""
        documents = self.documents or []
        moves = self.env["account.move"].search([("id", "in", [document["id"] for document in documents])])
        now = {move.id: {"name": move.display_name, "state": move.state} for move in moves}
        return [{**document, "now": now.get(document["id"])} for document in documents]
