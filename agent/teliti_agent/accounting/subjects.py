"""What a conversation has been about: its documents, calculations and questions."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter

from teliti_agent.accounting.records import Document, EntryLine, Line

if TYPE_CHECKING:
    from teliti_agent.accounting.books import Message

DRAFTING = ("create_invoice", "create_bill", "create_entry", "revise_draft", "revise_entry")
CALCULATIONS = ("ppn", "calc")
_ABOUT_A_DOCUMENT = (*DRAFTING, "show_document", "post_document")
_INTENTS = {
    "calculate": "calc",
    "calculate_ppn": "ppn",
    "find_partner": "partner",
    "find_account": "account",
    "audit_books": "audit",
    "query_books": "query",
    "search_library": "policy",
    "plan_week": "week",
}
LONGEST_LABEL = 80


@dataclass(frozen=True)
class Subject:
    """`kind` is a document's kind, or else the intent. `message` set its terms, or is the first that showed it."""

    kind: str
    message: Message
    numbers: tuple[int, ...]
    """Of all the messages about it, the earliest first."""
    document: Document | None = None

    @property
    def drafted(self) -> bool:
        """Whether this conversation made the document, and so knows its terms."""
        return bool(self.message.topic and self.message.topic.tool in DRAFTING)

    @property
    def label(self) -> str:
        text = self.document.label if self.document else re.sub(r"\s+", " ", self.message.text)
        return text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…"

    @property
    def partner_id(self) -> int | None:
        if self.document:
            return self.document.partner_id
        found: int | None = (self.message.result["sure"] or {}).get("id") if self.kind == "partner" else None
        return found


def subjects(history: Iterable[Message]) -> list[Subject]:
    """The one mentioned last comes first."""
    found: dict[tuple[str, int], Subject] = {}
    for message in sorted(history, key=lambda message: message.number):
        tool = message.topic.tool if message.topic else ""
        if tool in _ABOUT_A_DOCUMENT:
            document = Document.model_validate(message.result)
            known = found.pop(("document", document.id), Subject(document.kind, message, ()))
            found["document", document.id] = replace(
                known,
                message=message if tool in DRAFTING else known.message,
                numbers=(*known.numbers, message.number),
                document=document,
            )
        elif tool:
            found["message", message.number] = Subject(_INTENTS.get(tool, "other"), message, (message.number,))
    return list(reversed(found.values()))


def terms_of(message: Message) -> dict[str, Any]:
    assert message.topic
    return dict(message.topic.arguments)


def lines_of(message: Message) -> list[Line]:
    """Of an invoice, a bill or a calculation. A sum's result is one line."""
    if "expression" in terms_of(message):
        return [Line(price=Decimal(message.result).quantize(Decimal("0.01")))]
    return TypeAdapter(list[Line]).validate_python(terms_of(message)["lines"])


def legs_of(message: Message) -> list[EntryLine]:
    return TypeAdapter(list[EntryLine]).validate_python(terms_of(message)["lines"])
