"""One attempt at `new`, `change` or `fix` in this process, with a part switched off."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import changing
import fixing
from arms import Trial, watching
from bench import Abstaining
from cases import Case, shortcomings
from forgetting import without_change_examples, without_taggers

from teliti_agent.changing import job as change_job
from teliti_agent.changing.run import change_module
from teliti_agent.coding import job as module_job
from teliti_agent.controller import Controller
from teliti_agent.fixing import choosing
from teliti_agent.fixing.job import FixJob
from teliti_agent.fixing.run import Setup, fix_module
from teliti_agent.history.files import read_files
from teliti_agent.judge import Judge
from teliti_agent.language import detect
from teliti_agent.llm.interface import LanguageModel
from teliti_agent.questions import nobody
from teliti_verifiers import Finding, Options, Report, Verdict, verify
from teliti_verifiers.chain import STATIC_STAGES
from teliti_verifiers.index import Index


class Developer:
    """Each arm keeps its own lessons under `data`. Without `install`, the static stages stand for the whole chain."""

    def __init__(self, model: LanguageModel, install: bool, data: Path) -> None:
        self._model, self._install, self._data, self._index = model, install, data, Index()

    def new(self, case: Case, off: str | None) -> Trial:
        with self._desk(off) as scratch, watching(module_job.ModuleJob, off) as trial:
            judge = Judge(self._reader(off), nobody, detect(case["text"]))
            places = {"out": scratch / "out", "workshop": scratch / "workshop"}
            job = module_job.ModuleJob(case["text"], judge, **places, options=Options(), on_spec=_mute, on_stage=_mute)
            result = Controller(job, _mute).run()
            if result.state == "passed":
                trial.detail = "; ".join(shortcomings(case, job.spec, self._index))
                trial.verdict = "wrong" if trial.detail else "right"
            else:
                declined = result.state in ("refused", "needs_input") and case["expect"] == "DECLINE"
                trial.verdict, trial.detail = "right" if declined else "stopped", result.reason or str(result.question)
        return trial

    def change(self, case: Case, off: str | None) -> Trial:
        """The requests that a case follows up on are made by the same arm."""
        with self._desk(off) as scratch, watching(change_job.ChangeJob, off) as trial:
            folder = changing.lay_out(case["module"], scratch / "addons")
            for request in [*case.get("before", ()), case["request"]]:
                before = read_files(folder)
                result = change_module(folder, request, self._reader(off), nobody, change_job.Setup()).result
            if result.state == "passed":
                old, new = changing.Source(before), changing.Source(read_files(folder))
                trial.detail = "; ".join(
                    ["not declined"] if case.get("declined") else changing.shortcomings(case, old, new)
                )
                trial.verdict = "wrong" if trial.detail else "right"
            else:
                declined = result.state == "refused" and case.get("declined")
                trial.verdict, trial.detail = "right" if declined else "stopped", result.reason or str(result.question)
        return trial

    def fix(self, case: Case, off: str | None) -> Trial:
        """`case["files"]` is the sound module."""
        unchecked, opener = off == "verifier", None if off == "model" else lambda _: self._model
        with self._desk(off) as scratch, _repairs_unchecked() if unchecked else ExitStack():
            if off == "memory":
                os.environ["TELITI_DATA"] = str(scratch / "data")
            fixing.write(folder := scratch / "addons" / case["base"], before := fixing.faulty(case["files"], case))
            outcome = fix_module(folder, Setup(open_model=opener, verify=self._verify, partial=unchecked))
            authors = {each["by"] for each in outcome.repairs}
            trial = Trial("stopped", authors & {"memory"} | ({"model"} if outcome.tokens else set()), outcome.reason)
            trial.used |= {"verifier"} if outcome.verdict != "PASS" or authors - {"verifier"} else set()
            if outcome.verdict == "PASS" and not outcome.written:
                trial.verdict = "with a fault that the stages in use do not see"
            elif outcome.verdict == "PASS":
                fails = unchecked and self._verify(folder).verdict is not Verdict.PASS
                faults = ["it fails"] if fails else fixing.losses(case["files"], before, fixing.read(folder))
                trial.verdict, trial.detail = "wrong" if faults else "right", "; ".join(faults)
        return trial

    def _reader(self, off: str | None) -> LanguageModel:
        return Abstaining() if off == "model" else self._model

    def _verify(self, folder: Path, standby: object = None, **options: Any) -> Report:
        """No Odoo is kept on standby, since none may be needed."""
        return verify(folder, **options if self._install else {**options, "stages": STATIC_STAGES})

    @contextmanager
    def _desk(self, off: str | None) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="teliti-") as scratch, ExitStack() as patches:
            patches.enter_context(patch.dict(os.environ, TELITI_DATA=str(self._data / str(off))))
            # Nothing is timed here, so the model and the index may stay from case to case.
            patches.enter_context(patch.object(self._model, "close"))
            patches.enter_context(patch.multiple(module_job, verify=self._verify, Index=lambda: self._index))
            patches.enter_context(patch.object(change_job, "verify", self._verify))
            if not self._install:
                untried = SimpleNamespace(findings=(), note="not tried")
                patches.enter_context(patch.object(change_job.upgrade, "try_upgrade", return_value=untried))
            if off == "memory":
                patches.enter_context(without_taggers(self._model))
                patches.enter_context(without_change_examples())
            yield Path(scratch)


@contextmanager
def _repairs_unchecked() -> Iterator[None]:
    """The verifier still names the fault. No candidate is tried against it, and the first repair is delivered."""
    diagnose, looked = FixJob.verify, []

    def once(job: FixJob) -> Sequence[Finding]:
        looked.append(job)
        return diagnose(job) if len(looked) == 1 else ()

    with patch.object(FixJob, "verify", once), patch.object(choosing, "objection", return_value=""):
        yield


def _mute(*_: object) -> None:
    pass
