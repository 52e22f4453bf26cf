"""Between the agent and the addon: a request, the books as the user who asked sees them, and the reply."""

import datetime
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from teliti_agent.accounting.records import Document
from teliti_agent.accounting.subjects import Subject, subjects
from teliti_agent.rules import Rule
from teliti_agent.tools import Call, Tool
from teliti_verifiers.ledger.outcome import Check

LONGEST_REQUEST = 4000


@dataclass(frozen=True)
class Message:
    """An earlier request of the conversation, with what came of it."""

    number: int
    text: str
    answer: str
    state: str
    topic: Call | None = None
    """The call that did its work, with its arguments as JSON data. Only a run that passed has one."""
    result: Any = None
    """What its last call returned, as JSON data."""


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
    history: Sequence[Message] = ()
    """The latest messages and those named by number, the newest first."""
    referred: Sequence[Message] = ()
    """Those that the text names, as `@3`."""
    antecedent: Message | None = None
    """Set where the text only amends an earlier message, as "and last month?" does."""
    revised_id: int | None = None
    """The antecedent's draft, where that is to change and no new one is wanted."""
    adding: bool = False
    """Whether the text's lines come after the antecedent's."""
    selector: str = ""
    """A partner's name that says which draft is meant, and is no change to it."""
    same_partner: bool = False
    """Whether `partner_id` is an earlier message's, as for "the same customer"."""

    @cached_property
    def subjects(self) -> Sequence[Subject]:
        """What the history is about, the one mentioned last first."""
        return subjects(self.history)


class Books(Protocol):
    tools: Mapping[str, Tool]
    rules: Sequence[Rule]

    def attempt(self) -> AbstractContextManager[object]:
        """A savepoint."""

    def verify(self) -> Sequence[Check]:
        """Read back and check what this attempt wrote, showed or worked out. One `Check` for each that applies."""

    def recalled(self) -> Sequence[str]:
        """The memories that this attempt used, in words."""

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
    """What the last call returned, as JSON data."""
    topic: Call | None = None
    """The call that did the work, which a follow-up may repeat or amend."""
    resolved: Sequence[Mapping[str, Any]] = ()
    """What the request's references stood for: `words`, the message's `number`, and a `label`."""
