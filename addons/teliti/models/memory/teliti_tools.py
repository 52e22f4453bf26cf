"""The tools that teach and list memories, and what memory adds to the others."""

from collections.abc import Sequence

from odoo import models

from teliti_agent.accounting.memories import Memories
from teliti_agent.accounting.records import Document, Line, Text

from ...books import memories, recall, tool
from ..teliti_tools import Id


class TelitiTools(models.AbstractModel):
    _inherit = "teliti.tools"

    @tool
    def remember_account(self, partner_id: Id, account: Text) -> Memories:
        """Remember a partner's usual account, by its code. Income is for its invoices, and the rest for its bills."""
        return memories.remember_account(self._desk(), partner_id, account)

    @tool
    def remember_nickname(self, nickname: Text, partner_id: Id | None = None, account: Text | None = None) -> Memories:
        """Remember a nickname for a partner, or for the account with this code."""
        return memories.remember_nickname(self._desk(), nickname.strip(), partner_id, account)

    @tool
    def list_memories(
        self, partner_id: Id | None = None, account: Text | None = None, nickname: Text | None = None
    ) -> Memories:
        """List the newest 20 of the company's memories, or of those about a partner, an account or a nickname."""
        return memories.list_memories(self._desk(), partner_id, account, nickname)

    def _with_usual_account(self, move_type: str, partner: models.Model, lines: Sequence[Line]) -> Sequence[Line]:
        lines = super()._with_usual_account(move_type, partner, lines)
        if all(line.account is not None for line in lines):
            return lines
        code = memories.usual_account(self._desk(), partner, "sale" if move_type == "out_invoice" else "purchase")
        return [line.model_copy(update={"account": code}) if line.account is None else line for line in lines]

    def post_document(self, document_id: int) -> Document:
        recall.confirm_choices(self._desk())
        return super().post_document(document_id)
