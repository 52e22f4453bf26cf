"""Building a module, as a job for the controller."""

import hashlib
import shutil
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import cast

from pydantic import BaseModel

from teliti_agent.coding import repair, requirement, rules
from teliti_agent.coding.logic.methods import next_body
from teliti_agent.coding.logic.trials import Untestable
from teliti_agent.coding.reading import Reader
from teliti_agent.coding.recall import load_tagger
from teliti_agent.coding.render import render
from teliti_agent.coding.spec import ModuleSpec
from teliti_agent.judge import Judge
from teliti_agent.memory.tagger import Tagging
from teliti_agent.rules import Refusal, Rule
from teliti_agent.tools import Call, Plan, Tool, in_order, toolbox
from teliti_verifiers import CannotJudge, Finding, Options, Report, StageResult, Verdict, fix, verify
from teliti_verifiers.chain import OnStage
from teliti_verifiers.index import Index
from teliti_verifiers.runtime.standby import Standby


class ModuleJob:
    """Works in `workshop`, so that `out` only ever receives a whole module, by `deliver`."""

    def __init__(
        self,
        wanted: str | ModuleSpec,
        judge: Judge,
        *,
        out: Path,
        workshop: Path,
        options: Options,
        on_spec: Callable[[ModuleSpec], None],
        on_stage: OnStage,
        partial: bool = False,
    ) -> None:
        self._partial = partial
        self._bodies: dict[str, list[str]] = defaultdict(list)
        self._request = wanted if isinstance(wanted, str) else None
        self.spec = None if isinstance(wanted, str) else wanted
        self._asked = self.spec
        self.report: Report | None = None
        self._judge, self._out, self._workshop, self._options = judge, out, workshop, options
        self._on_spec, self._on_stage = on_spec, on_stage
        self._index = Index()
        self._standby = Standby()
        self._tagging: Tagging | None = None
        self.tools: Mapping[str, Tool] = toolbox([self.write_module, self.apply_fixes])
        self.rules: Sequence[Rule] = [self._guard]

    def recall(self) -> str:
        if self._request is None:
            return "the spec is given"
        self._tagging = load_tagger().tag(self._request)
        return self._tagging.markup()

    def plan(self, findings: Sequence[Finding]) -> Plan:
        if not self.spec:
            self.spec = self._asked = self._read()
            self._write_methods(findings)
        elif not findings:
            rules.leave_odoo_whole(self.spec, self._index)
            self.spec = repair.relocate(self.spec, self._index, self._judge, anew=False)
            self._write_methods(findings)
        elif self._write_methods(findings):
            pass
        elif any(finding.edits for finding in findings):
            return in_order(Call("apply_fixes", {"spec": self.spec}))
        elif any(map(repair.is_about_a_place, findings)):
            self.spec = repair.relocate(self.spec, self._index, self._judge, anew=True)
        else:
            return in_order()
        return in_order(Call("write_module", {"spec": self.spec}))

    def attempt(self) -> AbstractContextManager[None]:
        """A module that fails stays in the workshop, to be repaired or shown."""
        return nullcontext()

    def write_module(self, spec: ModuleSpec) -> str:
        """Write the module that a spec describes."""
        folder = self._workshop / spec.name
        shutil.rmtree(folder, ignore_errors=True)
        try:
            files = render(spec, self._index, folder)
        except Untestable as error:
            raise Refusal(error.reason(self._judge.language)) from error
        self._on_spec(spec)
        return " ".join(files)

    def apply_fixes(self, spec: ModuleSpec) -> str:
        """Apply the verifier's safe fixes to the module that was written."""
        return " ".join(finding.rule for finding in fix(self._workshop / spec.name, options=self._options))

    def verify(self) -> Sequence[Finding]:
        assert self.spec
        if self._judge.model:
            # Odoo needs the memory more.
            self._judge.model.close()
        folder = self._workshop / self.spec.name
        report = self.report = verify(folder, options=self._options, on_stage=self._on_stage, standby=self._standby)
        if report.verdict is Verdict.ERROR:
            raise CannotJudge(report.error)
        started = perf_counter()
        unmet = requirement.check(self.spec, folder, self._index, self._request)
        stage = StageResult(requirement.STAGE, "failed" if unmet else "passed", round(perf_counter() - started, 3))
        self._on_stage(stage.name, stage)
        self.report = replace(
            report,
            verdict=Verdict.FAIL if unmet else report.verdict,
            stages=(*report.stages, stage),
            findings=(*report.findings, *unmet),
        )
        return self.report.findings

    def fingerprint(self) -> str:
        files = sorted(path for path in self._workshop.rglob("*") if path.is_file())
        return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()

    def tokens(self) -> int:
        return self._judge.tokens

    def deliver(self) -> Path:
        assert self.spec
        self._standby.close()
        target = self._out / self.spec.name
        rules.never_overwrite(target)
        # Fails, rather than merges, if another run took the name a moment ago.
        target.mkdir(parents=True)
        try:
            shutil.copytree(self._workshop / self.spec.name, target, dirs_exist_ok=True)
        except BaseException:
            shutil.rmtree(target, ignore_errors=True)
            raise
        return target

    def _read(self) -> ModuleSpec:
        assert self._tagging
        while not (reader := Reader(self._tagging, self._index, self._judge, self._partial)).has_fields:
            fields = self._judge.ask(
                "Which fields should it have? For instance: name (required), code (unique), purchase date.",
                "Field apa saja yang diperlukan? Misalnya: nama (wajib), kode (unik), tanggal beli.",
            )
            self._request = f"{self._request}. {self._judge.say('Fields', 'Isinya')}: {fields}"
            self._tagging = load_tagger().tag(self._request)
        return reader.read()

    def _write_methods(self, findings: Sequence[Finding]) -> bool:
        """Have the model write each body that is missing or that failed its examples, and say whether there was one."""
        assert self.spec and self._asked
        before = self.spec
        for model, field in [(each, own) for each in before.models for own in each.fields if own.method]:
            assert field.method
            failed = any(f"test_{field.name}_is_computed" in finding.message for finding in findings)
            if field.method.body and not (failed and self._judge.model):
                continue
            tried = self._bodies[f"{model.name}.{field.name}"]
            tried += [field.method.body] * bool(field.method.body)
            if body := next_body(field, self._judge, tried):
                self.spec = repair.with_method(self.spec, model, field, field.method.model_copy(update={"body": body}))
            elif self._partial:
                self.spec, self._asked = (
                    repair.with_method(each, model, field, None) for each in (self.spec, self._asked)
                )
            else:
                raise Refusal(
                    self._judge.say(
                        f"The model wrote no method for “{field.method.wording}” that passes the examples.",
                        f"Model tidak berhasil menulis method untuk “{field.method.wording}” yang lolos semua contoh.",
                    )
                )
        return self.spec != before

    def _guard(self, tool: str, arguments: BaseModel) -> None:
        spec = cast(ModuleSpec, dict(arguments)["spec"])
        rules.never_overwrite(self._out / spec.name)
        rules.leave_odoo_whole(spec, self._index)
        rules.make_sense(spec, self._index)
        rules.keep_the_requirement(self._asked or spec, spec)
