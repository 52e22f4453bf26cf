"""The agent's `Page`: a run that free text is being written into. It commits, so no savepoint may be open."""

import time
from decimal import Decimal
from typing import Any

from odoo import models
from pydantic import BaseModel

from teliti_agent.accounting.records import Document
from teliti_agent.skills.facts import Particulars
from teliti_agent.tools import Call

from .execution import Cancelled

# For checking and storing the text.
RESERVE_SECONDS = 5
MOST_ITEMS = 5


class RunPage:
    """`run` is in the requester's environment."""

    def __init__(self, run: models.Model, deadline: float) -> None:
        self._run, self._deadline = run, deadline
        rules = run.env["teliti.rule"]._for_calls(run)
        self._books = run.env["teliti.tools"]._books(run, run._stored_answer, run.language, rules)

    def check_allowed(self, tool: str) -> None:
        """Before the model starts, since the user sees the text before the tool is called."""
        self._permitted(Call(tool))

    def look(self, call: Call) -> Any:
        found = self._books.tools[call.tool](arguments := self._permitted(call))
        self.log("tool", call.tool, arguments.model_dump_json(exclude_defaults=True))
        return found

    def particulars(self, document: Document) -> Particulars:
        move = self._run.env["account.move"].browse(document.id)
        invoice, posted = move.is_invoice(), move.state == "posted"
        items = move.invoice_line_ids.filtered(lambda line: invoice and line.display_type == "product" and line.name)
        return Particulars(
            document,
            number=move.name if posted else "",
            company=move.company_id.name,
            due_date=(move.invoice_date_due or None) if invoice else None,
            unpaid=Decimal(str(move.amount_residual)) if invoice and posted else None,
            items=tuple(items[:MOST_ITEMS].mapped("name")),
        )

    def show(self, text: str) -> None:
        run = self._run
        # A new snapshot, in which a cancellation can be seen.
        run.env.cr.commit()
        if run.state != "running":
            raise Cancelled
        if text != (run.streamed or ""):
            run._change(streamed=text)
            run.env.cr.commit()

    def has_time(self) -> bool:
        return time.monotonic() < self._deadline - RESERVE_SECONDS

    def log(self, kind: str, name: str, detail: str, *, passed: bool = True) -> None:
        self._run._log(kind, detail, name=name, status="ok" if passed else "stopped")

    def _permitted(self, call: Call) -> BaseModel:
        arguments: BaseModel = self._books.tools[call.tool].arguments.model_validate(call.arguments)
        for rule in self._books.rules:
            rule(call.tool, arguments)
        return arguments
