"""The one loop: recall, plan, rules, tool, verify, and replan on the findings."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, Protocol

from teliti_agent.questions import NeedsAnswer, Question
from teliti_agent.rules import Refusal, Rule
from teliti_agent.tools import Call, Tool
from teliti_agent.trajectory import Phase, Step
from teliti_verifiers import Finding

State = Literal["passed", "failed", "needs_input", "refused", "out_of_budget"]


class Job(Protocol):
    """One request, and what is particular to its kind of work. Any method may raise `NeedsAnswer` or `Refusal`."""

    tools: Mapping[str, Tool]
    rules: Sequence[Rule]

    def recall(self) -> str:
        """Consult memory, and say what was found."""

    def plan(self, findings: Sequence[Finding]) -> Sequence[Call]:
        """The calls that do the work or, given findings, that repair it."""

    def verify(self) -> Sequence[Finding]: ...

    def fingerprint(self) -> str:
        """Equal for equal work, which is how a repair that changes nothing is noticed."""

    def tokens(self) -> int:
        """The tokens that the language model has used so far."""


@dataclass(frozen=True)
class Budget:
    """Checked before each step. A step under way is bounded by its own limits."""

    steps: int = 30
    seconds: float = 3600


@dataclass(frozen=True)
class Result:
    state: State
    steps: tuple[Step, ...]
    findings: tuple[Finding, ...] = ()
    reason: str = ""
    question: Question | None = None


class _Spent(Exception):
    pass


class Controller:
    def __init__(
        self,
        job: Job,
        save: Callable[[Step], None],
        budget: Budget = Budget(),
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._job, self._save, self._budget, self._clock = job, save, budget, clock
        self._steps: list[Step] = []
        self._findings: tuple[Finding, ...] = ()

    def run(self) -> Result:
        try:
            return self._loop()
        except NeedsAnswer as need:
            return self._end("needs_input", question=need.question)
        except Refusal as refusal:
            return self._end("refused", str(refusal))
        except _Spent as spent:
            return self._end("out_of_budget", str(spent))

    def _loop(self) -> Result:
        with self._step("recall") as notes:
            notes.append(self._job.recall())
        tried: set[str] = set()
        errors: list[Finding] = []
        while True:
            with self._step("replan" if errors else "plan") as notes:
                calls = self._job.plan(errors)
                notes += [call.tool for call in calls]
            for call in calls:
                self._call(call)
            if (fingerprint := self._job.fingerprint()) in tried:
                return self._end("failed", "The repair changed nothing." if calls else "No repair is known for this.")
            tried.add(fingerprint)
            with self._step("verify") as notes:
                self._findings = tuple(self._job.verify())
                errors = [finding for finding in self._findings if finding.severity == "error"]
                notes += [finding.rule for finding in errors] or ["PASS"]
            if not errors:
                return self._end("passed")

    def _call(self, call: Call) -> None:
        tool = self._job.tools[call.tool]
        with self._step("rules") as notes:
            notes.append(tool.name)
            arguments = tool.arguments.model_validate(call.arguments)
            for rule in self._job.rules:
                rule(tool.name, arguments)
        with self._step("tool") as notes:
            notes.append(tool.name)
            notes.append(str(tool(arguments)))

    @contextmanager
    def _step(self, phase: Phase) -> Iterator[list[str]]:
        if len(self._steps) >= self._budget.steps:
            raise _Spent(f"The budget of {self._budget.steps} steps is spent.")
        if sum(step.seconds for step in self._steps) > self._budget.seconds:
            raise _Spent(f"The budget of {self._budget.seconds:g} seconds is spent.")
        started, tokens = self._clock(), self._job.tokens()
        notes: list[str] = []
        try:
            yield notes
        except BaseException as stop:
            notes.append(f"{type(stop).__name__}: {stop}")
            raise
        finally:
            step = Step(phase, ", ".join(notes), self._job.tokens() - tokens, round(self._clock() - started, 3))
            self._steps.append(step)
            self._save(step)

    def _end(self, state: State, reason: str = "", question: Question | None = None) -> Result:
        return Result(state, tuple(self._steps), self._findings, reason, question)
