"""Keeping the books, as jobs for the controller: a request in words, or one call from an outside agent."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from decimal import Decimal
from typing import Any

from pydantic import ValidationError

from teliti_agent.accounting import replies
from teliti_agent.accounting.books import Books, Reply, Request
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.plans import Planner
from teliti_agent.accounting.pointers import named_numbers, without_pointers
from teliti_agent.accounting.recall import load_tagger
from teliti_agent.accounting.trace import untraced
from teliti_agent.controller import Result
from teliti_agent.judge import Judge
from teliti_agent.language import Language, say
from teliti_agent.memory.tagger import Tagging
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call, Plan, in_order
from teliti_verifiers.findings import Finding
from teliti_verifiers.ledger.outcome import Check, LedgerFinding


class LedgerJob(ABC):
    def __init__(self, books: Books, language: Language) -> None:
        self._books, self._language = books, language
        self.tools, self.rules = books.tools, books.rules
        self._done: list[tuple[Call, Any]] = []
        self._checks: Sequence[Check] = ()
        self._assumptions: Sequence[str] = ()

    @abstractmethod
    def _calls(self) -> Plan: ...

    def plan(self, findings: Sequence[Finding]) -> Plan:
        """The one repair known is to move a rounding difference into PPN, so that a total with PPN in it is kept."""
        match findings:
            case []:
                difference = None
            case [LedgerFinding(rule="total-differs", expected=Decimal() as expected, found=Decimal() as found)] if (
                abs(expected - found) <= 1
            ):
                difference = expected - found
            case _:
                return in_order()
        with self._refusing_bad_values():
            return self._recorded(self._calls(), difference)

    def attempt(self) -> AbstractContextManager[object]:
        return self._books.attempt()

    def verify(self) -> Sequence[Finding]:
        self._checks = self._check()
        return [finding for check in self._checks for finding in check.findings]

    def fingerprint(self) -> str:
        return self._books.fingerprint()

    def reply(self, result: Result) -> Reply:
        if result.state != "passed":
            return replies.unfinished(result, self._checks, self._language)
        notes = [*self._assumptions, *self._books.recalled()]
        return replies.finished(self._done, self._checks, notes, self._language)

    def _check(self) -> Sequence[Check]:
        return self._books.verify()

    def _recorded(self, plan: Plan, difference: Decimal | None) -> Plan:
        self._done, result = [], None
        with self._refusing_bad_values():
            while call := _next(plan, result):
                if call.tool not in self.tools:
                    raise Refusal(say(self._language, f"There is no tool {call.tool}.", f"Tidak ada alat {call.tool}."))
                arguments = self.tools[call.tool].arguments
                if difference and "ppn_adjustment" in arguments.model_fields:
                    call = Call(call.tool, {**call.arguments, "ppn_adjustment": difference})
                arguments.model_validate(call.arguments)
                result = yield call
                self._done.append((call, result))

    @contextmanager
    def _refusing_bad_values(self) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            causes = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
            opening = say(self._language, "I cannot use these values", "Nilai ini tidak bisa dipakai")
            raise Refusal(f"{opening}. {causes}") from error


def _next(plan: Plan, result: object) -> Call | None:
    try:
        return plan.send(result)
    except StopIteration:
        return None


class CallJob(LedgerJob):
    def __init__(self, call: Call, books: Books, language: Language) -> None:
        super().__init__(books, language)
        self._call = call

    def recall(self) -> str:
        return "the call is given"

    def tokens(self) -> int:
        return 0

    def _calls(self) -> Plan:
        return in_order(self._call)


class RequestJob(LedgerJob):
    def __init__(self, request: Request, books: Books, judge: Judge, planner: Planner) -> None:
        super().__init__(books, judge.language)
        self._request, self._judge, self._planner = request, judge, planner
        self._tagging: Tagging | None = None
        self._resolved: Sequence[Mapping[str, Any]] = ()
        self._last = request.history[0].number if request.history else 0
        self._text = without_pointers(tidy(request.text), self._last, judge.language)

    def recall(self) -> str:
        for number in set(named_numbers(tidy(self._request.text), self._last)) - {
            m.number for m in self._request.referred
        }:
            english, indonesian = f"This conversation has no message @{number}.", f"Tidak ada pesan @{number} di sini."
            raise Refusal(self._judge.say(english, indonesian))
        self._tagging = load_tagger().tag(self._text)
        intent, odds = next(iter(self._tagging.intent().items()))
        return f"@{intent} {odds:.2f} {self._tagging.markup()}"

    def tokens(self) -> int:
        return self._judge.tokens

    def reply(self, result: Result) -> Reply:
        return replies.with_references(super().reply(result), self._resolved, self._language)

    def _calls(self) -> Plan:
        assert self._tagging
        marks = Marks(self._tagging, self._judge)
        self._assumptions, self._resolved = marks.assumptions, marks.resolved
        return self._planner(marks, self._request)

    def _check(self) -> Sequence[Check]:
        said, numbers = [self._text, *self._judge.answers], {each["number"] for each in self._resolved}
        earlier = [each.message for each in self._request.subjects if numbers & set(each.numbers)]
        faults = tuple(untraced([call for call, _ in self._done], said, self._language, earlier))
        return [
            replace(check, status="failed", findings=(*check.findings, *faults))
            if faults and check.name == "request"
            else check
            for check in self._books.verify()
        ]


def tidy(text: str) -> str:
    """Pasted text comes with wide digits, hard spaces, invisible marks and Windows line ends."""
    visible = "".join(each for each in unicodedata.normalize("NFKC", text) if unicodedata.category(each) != "Cf")
    return (
        "\n".join(
            " ; ".join(" ".join(cell.split()) for cell in line.split("\t") if cell.strip())
            for line in visible.splitlines()
            if line.strip()
        )
        or "?"
    )
