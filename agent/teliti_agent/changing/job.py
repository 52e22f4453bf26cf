"""Changing a module, as a job for the controller."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import perf_counter

from teliti_agent.changing import generated, readback, rules
from teliti_agent.changing.changes import FORMAT, Change
from teliti_agent.changing.editing.editor import Editor
from teliti_agent.changing.mentions import Past
from teliti_agent.changing.notices import notices
from teliti_agent.changing.outline import Outline
from teliti_agent.changing.reading import Reader
from teliti_agent.coding.spec import Place
from teliti_agent.history import Checkpoint, Workshop
from teliti_agent.history.files import lay_out
from teliti_agent.judge import Judge
from teliti_agent.rules import Refusal, Rule
from teliti_agent.tools import Call, Plan, Tool, in_order, toolbox
from teliti_verifiers import CannotJudge, Finding, Options, Report, StageResult, Subject, Verdict, verify
from teliti_verifiers.chain import STATIC_STAGES, OnStage
from teliti_verifiers.index import Index
from teliti_verifiers.module import search_path
from teliti_verifiers.runtime import upgrade


@dataclass(frozen=True)
class Setup:
    addons_paths: Sequence[Path] = ()
    options: Options = field(default_factory=Options)
    on_changes: Callable[[Sequence[Change]], None] = lambda changes: None
    on_stage: OnStage = lambda name, stage: None


class ChangeJob:
    """Works on the workshop's copy. The version before is laid out under `scratch`."""

    def __init__(
        self, request: str, judge: Judge, workshop: Workshop, log: Sequence[Checkpoint], scratch: Path, setup: Setup
    ) -> None:
        self._request, self._judge, self._workshop, self._options = request, judge, workshop, setup.options
        self._on_changes, self._on_stage = setup.on_changes, setup.on_stage
        self._index = Index(search_path(workshop.beside / workshop.folder.name, setup.addons_paths))
        self._old = scratch / workshop.folder.name
        lay_out(workshop.original, self._old, like=workshop.folder)
        self._past = Past(list(_earlier_fields(log)), workshop.view)
        self.changes: list[Change] = []
        self.background: list[str] = []
        self.report: Report | None = None
        self.upgrade: upgrade.Upgrade | None = None
        self.errors_before: list[Finding] = []
        self._regenerated: list[str] = []
        self._unsaid: list[str] = []
        self.tools: Mapping[str, Tool] = toolbox([self.edit_module])
        self.rules: Sequence[Rule] = []

    def recall(self) -> str:
        self._send_to_fix(self._verify(self._old, STATIC_STAGES))
        if (steps := self._workshop.steps) and steps[-1].notes.get("format") == FORMAT:
            self.changes = [Change.model_validate(each) for each in steps[-1].notes["changes"]]
            self.background = steps[-1].notes["background"]
            return "an interrupted run has read this request"
        return f"{len(self._past.steps)} earlier changes"

    def plan(self, findings: Sequence[Finding]) -> Plan:
        """There is no repair: an edit that fails is not the smallest one, and the developer should see why."""
        if findings:
            return in_order()
        if not self.changes:
            reader = Reader(
                self._request, Editor(self._workshop.folder, self._index, self._judge), self._past, self._judge
            )
            self.changes, self.background = reader.read(), reader.background
            if not self.changes:
                listed = "; ".join(change.summary() for change in reader.needless)
                said = (f"That is so already: {listed}.", f"Itu sudah demikian: {listed}.")
                raise Refusal(
                    self._judge.say(
                        *(said if listed else ("This asks for no change.", "Tidak ada perubahan yang diminta."))
                    )
                )
        return in_order(Call("edit_module", {"changes": self.changes}))

    def attempt(self) -> AbstractContextManager[None]:
        """A copy that fails is never delivered."""
        return nullcontext()

    def edit_module(self, changes: list[Change]) -> str:
        """Make these changes, and raise the module's version."""
        workshop = self._workshop
        workshop.roll_back(len(workshop.steps))
        editor = Editor(workshop.folder, self._index, self._judge)
        for change in changes:
            editor.apply(change)
        rules.leave_usable(changes, editor.outline, self._judge)
        editor.bump_version()
        self._regenerated, self._unsaid = generated.update(changes, Outline(self._old, self._index), editor.outline)
        notes = {"format": FORMAT, "changes": [c.model_dump(mode="json", exclude_defaults=True) for c in changes]}
        # That a new field is on the form goes without saying, unless it has a place there.
        told = [change for change in changes if not change.new or change.view != "form" or change.place != Place()]
        summary = "; ".join(change.summary() for change in told)
        workshop.checkpoint(summary, {**notes, "background": self.background})
        self._on_changes(changes)
        return summary

    def verify(self) -> Sequence[Finding]:
        if self._judge.model:
            # Odoo needs the memory more.
            self._judge.model.close()
        folder, old = self._workshop.folder, Outline(self._old, self._index)
        self.report = self._verify(folder, None, self._on_stage)
        if any(each.stage == "runtime" and each.severity == "error" for each in self.report.findings):
            self._send_to_fix(self._verify(self._old, ["runtime"]))
        started, new = perf_counter(), Outline(folder, self._index)
        if self.report.verdict is not Verdict.PASS:
            self._add_stage(readback.STAGE, None)
        else:
            found = readback.check(self.changes, old, new, self._regenerated)
            self._add_stage(readback.STAGE, [*found, *notices(self.changes, old, self._unsaid, self._judge)], started)
        if self.report.verdict is not Verdict.PASS:
            self._add_stage(upgrade.STAGE, None)
        else:
            started = perf_counter()
            self.upgrade = upgrade.try_upgrade(self._old, Subject(folder, (), self._options, self._index))
            self._add_stage(upgrade.STAGE, self.upgrade.findings, started, self.upgrade.note)
        return self.report.findings

    def fingerprint(self) -> str:
        return hashlib.sha256(repr(self._workshop.files()).encode()).hexdigest()

    def tokens(self) -> int:
        return self._judge.tokens

    def _verify(self, folder: Path, stages: Sequence[str] | None, on_stage: OnStage | None = None) -> Report:
        report = verify(folder, stages=stages, options=self._options, on_stage=on_stage, index=self._index)
        if report.verdict is Verdict.ERROR:
            raise CannotJudge(report.error)
        return report

    def _send_to_fix(self, before: Report) -> None:
        if errors := [finding for finding in before.findings if finding.severity == "error"]:
            self.errors_before, self.report = errors, None
            raise Refusal(
                self._judge.say(
                    f"{before.name} fails as it is, so I changed nothing. Run `teliti fix` on it first.",
                    f"{before.name} sudah gagal dari awal, jadi tidak saya ubah. Jalankan `teliti fix` dulu.",
                )
            )

    def _add_stage(self, name: str, findings: Sequence[Finding] | None, started: float = 0, note: str = "") -> None:
        """With no findings at all, the stage was skipped."""
        assert self.report
        failed = any(finding.severity == "error" for finding in findings or ())
        stage = StageResult(name, "skipped", note="an earlier stage failed")
        if findings is not None:
            stage = StageResult(name, "failed" if failed else "passed", round(perf_counter() - started, 3), note)
        self._on_stage(name, stage)
        self.report = replace(
            self.report,
            verdict=Verdict.FAIL if failed else self.report.verdict,
            stages=(*self.report.stages, stage),
            findings=(*self.report.findings, *(findings or ())),
        )


def _earlier_fields(log: Sequence[Checkpoint]) -> Iterator[list[tuple[str, str]]]:
    undone = {step.notes["undoes"] for step in log if step.command == "undo"}
    for step in reversed(log):
        if step.command == "change" and step.run not in undone and step.notes.get("format") == FORMAT:
            yield list(dict.fromkeys((change["model"], change["field"]) for change in step.notes["changes"]))
