"""One `teliti change`: work on a copy of the module, and write that back only if it passes."""

import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from teliti_agent.changing.job import ChangeJob, Setup
from teliti_agent.controller import Controller, Result
from teliti_agent.history import History
from teliti_agent.judge import Judge
from teliti_agent.language import detect
from teliti_agent.llm.interface import LanguageModel
from teliti_agent.memory.lessons import Corrections, Lessons
from teliti_agent.questions import Ask
from teliti_agent.rules import Refusal
from teliti_agent.trajectory import Step


@dataclass(frozen=True)
class Outcome:
    result: Result
    job: ChangeJob
    patch: str
    """The edit that was verified, whether or not it passed."""
    written: list[str]


def change_module(
    module: Path,
    request: str,
    model: LanguageModel,
    ask: Ask,
    setup: Setup,
    save: Callable[[Step], None] = lambda step: None,
    clock: Callable[[], float] = time.monotonic,
) -> Outcome:
    history, corrections = History(module), Corrections(Lessons(), ask, request)
    with history.run("change", request) as workshop, tempfile.TemporaryDirectory(prefix="teliti-") as scratch:
        judge = Judge(model, corrections.ask, detect(request))
        job = ChangeJob(request, judge, workshop, history.log(), Path(scratch), setup)
        result = Controller(job, save, clock=clock).run()
        if result.state != "passed":
            return Outcome(result, job, workshop.diff() if job.report else "", [])
        try:
            patch, written = workshop.diff(), workshop.deliver().written
        except Refusal as refusal:
            job.report = None
            return Outcome(replace(result, state="refused", reason=str(refusal)), job, "", [])
    corrections.keep(history.log()[-1].run)
    return Outcome(result, job, patch, written)
