"""What the assistant's panel reads."""

from itertools import pairwise
from typing import Any

from odoo import api, fields, models


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    links = fields.Json(compute="_compute_links", help="The audits and files that the run made.")

    @api.depends_context("uid")
    def _compute_links(self) -> None:
        for run in self:
            files = self.env["ir.attachment"].search([("id", "in", run.sudo().file_ids.ids)])
            made = (*run.audit_ids, *files)
            run.links = [{"model": each._name, "id": each.id, "name": each.display_name} for each in made]

    def _for_panel(self) -> dict[str, Any]:
        """A step's detail can be long, so the panel reads it only when the user unfolds that step."""
        pending = self.approval_ids.filtered(lambda approval: approval.state == "pending")
        return {
            **{name: self[name] for name in ("id", "text", "language", "state", "answer", "figures", "question")},
            "number": self.number,
            "streamed": self.streamed or "",
            "resolved": self.resolved or [],
            "result": self.result if isinstance(self.result, dict) and "kind" in self.result else None,
            "tool": self._called_tool(),
            "asked_from": self._asked_from(),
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

    def _called_tool(self) -> str | bool:
        return self.call and self.call["tool"]

    def _asked_from(self) -> dict[str, Any] | bool:
        """A conversation opens anywhere, so "this invoice" in an earlier run may not be the one on screen."""
        if not self.res_model or not self.env[self.res_model].has_access("read"):
            return False
        record = self.env[self.res_model].search([("id", "=", self.res_id)])
        return bool(record) and {"model": record._name, "id": record.id, "name": record.display_name}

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
