"""What this thread is doing for Teliti, where the ORM's guards can see it.

These are context variables, because a caller can set or drop any key of Odoo's context.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeVar

from odoo import models

from teliti_agent.rules import Refusal

T = TypeVar("T")


@dataclass
class Attempt:
    """The savepoint in which a run's tools work. Its log lines wait here, so that undoing it keeps them."""

    run: models.Model
    lines: list[dict[str, Any]] = field(default_factory=list)
    refusal: Refusal | None = None

    def refuse(self, rule: str, reason: str) -> NoReturn:
        """Stop the attempt, even if the tool catches the exception."""
        self.run._log("rule", reason, name=rule, status="stopped")
        self.refusal = Refusal(reason)
        raise self.refusal


attempt: ContextVar[Attempt | None] = ContextVar("teliti_attempt", default=None)

housekeeping: ContextVar[bool] = ContextVar("teliti_housekeeping", default=False)
"""Odoo is posting, or Teliti is tidying its activities. The edits and deletions that go with that are no tool's."""

retrying: ContextVar[bool] = ContextVar("teliti_retrying", default=False)
"""The run has lost a conflict, so the others wait while it books."""

approval: ContextVar[models.Model | None] = ContextVar("teliti_approval", default=None)
"""The approval whose draft is being posted. It is good for that one posting."""


@contextmanager
def setting(variable: ContextVar[T], value: T) -> Iterator[T]:
    token = variable.set(value)
    try:
        yield value
    finally:
        variable.reset(token)


def tool_at_work() -> Attempt | None:
    return None if housekeeping.get() else attempt.get()
