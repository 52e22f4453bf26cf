"""What the tools have at hand during a run: the user to ask, and the record of work that the verifier goes through."""

import datetime
from collections import defaultdict
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NoReturn, TypeVar

from odoo import api, fields, models

from teliti_agent.accounting.amounts import money
from teliti_agent.accounting.dates import spell_date
from teliti_agent.language import Language, say
from teliti_agent.questions import Ask, Question
from teliti_agent.rules import Refusal
from teliti_verifiers.ledger.asked import Asked, Calculation
from teliti_verifiers.ledger.outcome import Check

T = TypeVar("T")


@dataclass
class Work:
    """One attempt's, by the ids of its documents."""

    written: set[int] = field(default_factory=set)
    shown: set[int] = field(default_factory=set)
    asked: dict[int, list[Asked]] = field(default_factory=lambda: defaultdict(list))
    calculations: list[Calculation] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    """Of work that the ledger verifier does not see. An error among their findings fails the run."""
    recalled: list[str] = field(default_factory=list)
    """The memories that were used, in words."""


@dataclass
class Desk:
    env: api.Environment
    run: models.Model
    ask: Ask
    language: Language
    work: Work = field(default_factory=Work)
    notes: list[str] = field(default_factory=list)
    """For the document that the current call returns."""

    @property
    def today(self) -> datetime.date:
        today: datetime.date = fields.Date.context_today(self.env.company)
        return today

    def say(self, english: str, indonesian: str) -> str:
        return say(self.language, english, indonesian)

    def money(self, amount: Decimal | float, currency: models.Model) -> str:
        return money(Decimal(str(amount)), currency.name)

    def day(self, date: datetime.date) -> str:
        return spell_date(date, self.language)

    def note(self, english: str, indonesian: str) -> None:
        self.notes.append(self.say(english, indonesian))

    def refuse(self, english: str, indonesian: str) -> NoReturn:
        raise Refusal(self.say(english, indonesian))

    def choose(self, english: str, indonesian: str, options: Mapping[str, T]) -> T:
        """The user sees the keys of `options`, and can always stop instead."""
        answer = self.ask(Question(self.say(english, indonesian), (*options, self.say("Stop", "Berhenti"))))
        if answer not in options:
            self.refuse(
                "Stopped as you asked. Nothing was booked.", "Dihentikan sesuai permintaan. Tidak ada yang dibukukan."
            )
        return options[answer]


at_work: ContextVar[Desk | None] = ContextVar("teliti_desk", default=None)
"""Set while a tool runs. Odoo's context would not do, because any code can drop a key from it."""
