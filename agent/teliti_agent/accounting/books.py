"""Between the agent and the addon: a request, the books as the user who asked sees them, and the reply."""

import datetime
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from teliti_agent.accounting.records import Document
from teliti_agent.rules import Rule
from teliti_agent.tools import Tool
from teliti_verifiers.ledger.outcome import Check

LONGEST_REQUEST = 4000


@dataclass(frozen=True)
class Request:
    text: str
    today: datetime.date
    """In the user's time zone."""
    document_id: int | None = None
    """The open invoice, bill or entry."""
    partner_id: int | None = None
    """The open contact."""
    last_document_id: int | None = None
    """The document that the conversation last dealt with."""


class Books(Protocol):
    tools: Mapping[str, Tool]
    rules: Sequence[Rule]

    def attempt(self) -> AbstractContextManager[object]:
        """A savepoint."""

    def verify(self) -> Sequence[Check]:
        """Read back and check what this attempt wrote, showed or worked out. One `Check` for each name."""

    def fingerprint(self) -> str:
        """Of what this attempt stored, without ids."""


@dataclass(frozen=True)
class Reply:
    """Only a run that passed has figures, documents or a result."""

    text: str
    checks: Sequence[Check] = ()
    figures: Mapping[str, float] | None = None
    """`base`, `ppn` and `total`, with `dpp` and `rate` where they apply."""
    currency: str = "IDR"
    assumptions: Sequence[str] = ()
    documents: Sequence[Document] = ()
    result: Any = None
    """For a direct call: what the tool returned, as JSON data."""
