"""The one loop: recall, plan, rules, tool, verify, and replan on the findings."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic_core import to_json

from teliti_agent.questions import NeedsAnswer, Question
from teliti_agent.rules import Refusal, Rule
from teliti_agent.tools import Call, Plan, Tool
from teliti_agent.trajectory import Phase, Step
from teliti_verifiers import Finding

State = Literal["passed", "failed", "needs_input", "refused", "out_of_budget"]


class Job(Protocol):
    """One request, and what is particular to its kind of work. Any method may raise `NeedsAnswer` or `Refusal`."""

    tools: Mapping[str, Tool]
    rules: Sequence[Rule]

    def recall(self) -> str:
        """Consult memory, and say what was found."""

    def plan(self, findings: Sequence[Finding]) -> Plan:
        """The calls that do the work or, given findings, that repair it. Any inference is over when this returns."""

    def attempt(self) -> AbstractContextManager[object]:
        """Holds one plan's calls and their verification. It is left by an exception unless they passed."""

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


class _NotPassed(Exception):
    pass


class _Stuck(Exception):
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
        except _Stuck as stuck:
            return self._end("failed", str(stuck))
        except _Spent as spent:
            return self._end("out_of_budget", str(spent))

    def _loop(self) -> Result:
        with self._step("recall") as notes:
            notes.append(self._job.recall())
        tried: set[str] = set()
        while True:
            with self._step("replan" if tried else "plan"):
                plan = self._job.plan(self._errors())
            with suppress(_NotPassed), self._job.attempt():
                called = self._follow(plan)
                if (fingerprint := self._job.fingerprint()) in tried or (tried and not called):
                    raise _Stuck("The repair changed nothing." if called else "No repair is known for this.")
                tried.add(fingerprint)
                with self._step("verify") as notes:
                    self._findings = tuple(self._job.verify())
                    notes += [finding.rule for finding in self._errors()] or ["PASS"]
                if self._errors():
                    raise _NotPassed
                return self._end("passed")

    def _errors(self) -> list[Finding]:
        return [finding for finding in self._findings if finding.severity == "error"]

    def _follow(self, plan: Plan) -> bool:
        """Make the plan's calls, and say whether it had any."""
        called, result = False, None
        while True:
            try:
                call = plan.send(result)
            except StopIteration:
                return called
            called, result = True, self._call(call)

    def _call(self, call: Call) -> object:
        tool = self._job.tools[call.tool]
        with self._step("rules", tool.name) as notes:
            arguments = tool.arguments.model_validate(call.arguments)
            notes.append(arguments.model_dump_json(exclude_defaults=True))
            for rule in self._job.rules:
                rule(tool.name, arguments)
        with self._step("tool", tool.name) as notes:
            result = tool(arguments)
            notes.append(to_json(result).decode())
        return result

    @contextmanager
    def _step(self, phase: Phase, tool: str = "") -> Iterator[list[str]]:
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
            used, seconds = self._job.tokens() - tokens, round(self._clock() - started, 3)
            step = Step(phase, ", ".join(notes), used, seconds, tool)
            self._steps.append(step)
            self._save(step)

    def _end(self, state: State, reason: str = "", question: Question | None = None) -> Result:
        return Result(state, tuple(self._steps), self._findings, reason, question)
