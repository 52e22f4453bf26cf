"""Repairing a module, as a job for the controller."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, cast

from pydantic import BaseModel

from teliti_agent.controller import Budget
from teliti_agent.fixing import guard, remembered
from teliti_agent.fixing.bench import Bench
from teliti_agent.fixing.choosing import Choice, Chooser
from teliti_agent.fixing.proposals.silent import older_series, silent_changes
from teliti_agent.fixing.repair import applied
from teliti_agent.fixing.trial import cause, errors
from teliti_agent.history import Delivery
from teliti_agent.judge import Judge
from teliti_agent.memory.lessons import Lessons
from teliti_agent.rules import Rule
from teliti_agent.tools import Call, Plan, Tool, toolbox
from teliti_verifiers import CannotJudge, Finding, Verdict
from teliti_verifiers.findings import Edit

BUDGET = Budget(steps=1000)
# Odoo installs a module that has these, but passes over what its author wrote.
WARNINGS_TO_MEND = ("method-obsolete", "argument-ignored", "stray-comma")


class FixJob:
    """Works on the bench's copy, so that the module only ever receives what has passed, by `deliver`."""

    def __init__(
        self,
        bench: Bench,
        judge: Judge,
        lessons: Lessons,
        *,
        can_ask: bool = False,
        say: Callable[[str, str], None] = lambda what, text: None,
    ) -> None:
        self._bench, self._workshop, self._judge, self._lessons, self._say = bench, bench.workshop, judge, lessons, say
        self.chooser = Chooser(bench, judge, lessons, can_ask, lambda text: say("back", text))
        self.tools: Mapping[str, Tool] = toolbox([self.apply_safe_fixes, self.edit])
        self.rules: Sequence[Rule] = [self._guard]
        self._looked_at: set[object] = set()

    def recall(self) -> str:
        for step in self._workshop.steps:
            self._say("kept", f"{step.summary} (from the interrupted run)")
        return f"{len(self._workshop.steps)} steps of an interrupted run"

    def plan(self, findings: Sequence[Finding]) -> Plan:
        choice = self.chooser.choose(findings) if findings else None
        return self._calls(choice, tidy=bool(choice or not findings))

    def _calls(self, choice: Choice | None, tidy: bool) -> Plan:
        """After each repair comes all that needs no judgement, since a repair can uncover more of that."""
        if choice:
            yield self._call(choice)
        for call in self._chores() if tidy else ():  # noqa: UP028 (it is sent each result)
            yield call

    def _chores(self) -> Iterator[Call]:
        bench = self._bench
        for each in silent_changes(bench.subject, self._series()):
            yield Call("edit", {"summary": each.summary, "edits": each.drafts[0], "notes": {"by": "code"}})
        if any(finding.edits for finding in bench.report.findings):
            yield Call("apply_safe_fixes")
        while warning := next(filter(self._is_worth_mending, bench.report.findings), None):
            self._looked_at.add(
                (cause(warning), warning.file, bench.subject.sources.text(warning.file).line(warning.line))
            )
            if choice := self.chooser.sure(warning):
                yield self._call(choice)
                self._looked_at.clear()
                if any(finding.edits for finding in bench.report.findings):
                    yield Call("apply_safe_fixes")

    def _series(self) -> str:
        return older_series(self._bench.subject, self._bench.report.findings)

    def _is_worth_mending(self, finding: Finding) -> bool:
        line = self._bench.subject.sources.text(finding.file).line(finding.line)
        return finding.rule in WARNINGS_TO_MEND and (cause(finding), finding.file, line) not in self._looked_at

    def _call(self, choice: Choice) -> Call:
        site, files = choice.site, self._bench.files
        notes = {"by": choice.by, "rule": site.finding.rule, "message": site.finding.message}
        lesson = remembered.as_lesson(site, choice.repair, choice.by, files, applied(files, choice.edits))
        summary = f"{site.file}:{site.line}: {choice.repair.summary}"
        return Call("edit", {"summary": summary, "edits": choice.edits, "notes": notes | {"lesson": lesson}})

    def attempt(self) -> AbstractContextManager[None]:
        """A repair that leaves other errors stays on the copy. One that causes any was rolled back on trial."""
        return nullcontext()

    def apply_safe_fixes(self) -> str:
        """Apply the verifier's fixes, which keep the meaning."""
        had_errors, series = bool(errors(self._bench.report)), self._series()
        rules = ", ".join(self._bench.apply_safe_fixes())
        if errors(self._bench.report) and not had_errors:
            self._workshop.roll_back()
            self._bench.look()
            self._say("back", f"Safe fixes for {rules}: they cause an error")
        elif self._bench.files != self._workshop.saved():
            self._keep(f"Safe fixes: {rules}", {"by": "verifier", "series": series})
        return rules

    def edit(self, summary: str, edits: list[Edit], notes: dict[str, Any]) -> None:
        """Replace some bytes of the module's files, as one step of its history."""
        self._bench.write(applied(self._bench.files, edits))
        self._keep(summary, notes)

    def verify(self) -> Sequence[Finding]:
        report = self._bench.report
        if report.verdict is Verdict.PASS:
            if self._judge.model:
                # Odoo needs the memory more.
                self._judge.model.close()
            report = self._bench.prove()
        if report.verdict is Verdict.ERROR:
            raise CannotJudge(report.error)
        return report.findings

    def fingerprint(self) -> str:
        return hashlib.sha256(ascii(sorted(self._bench.files.items())).encode()).hexdigest()

    def tokens(self) -> int:
        return self._judge.tokens

    def not_ported(self) -> list[Finding]:
        """What worked on the module's own series, and would now be passed over in silence."""
        if not any(step.notes.get("series") for step in self._workshop.steps):
            return []
        findings = self._bench.report.findings
        return [each for each in findings if each.rule == "method-obsolete" or each.message.startswith("states=")]

    def deliver(self) -> Delivery:
        """Write what has passed into the module, and remember how it was repaired."""
        delivery = self._workshop.deliver()
        for step in self._workshop.steps:
            if (lesson := step.notes.get("lesson")) and step.notes["by"] != "memory":
                summary = f"{step.notes['message']} -> {lesson['answer']['summary']}"
                self._lessons.learn("repair", lesson["cue"], lesson["answer"], summary, step.run)
        return delivery

    def _keep(self, summary: str, notes: Mapping[str, Any]) -> None:
        self._workshop.checkpoint(summary, notes)
        by = {"memory": " (remembered)", "model": " (the model agrees)", "you": " (your choice)"}
        self._say("fix", summary + by.get(notes["by"], ""))

    def _guard(self, tool: str, arguments: BaseModel) -> None:
        if tool == "edit":
            files = self._bench.files
            guard.check(files, applied(files, cast(list[Edit], dict(arguments)["edits"])))
