"""One run of `teliti fix`, from the module as it is to a verdict."""

import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from teliti_agent.controller import Controller
from teliti_agent.fixing.bench import Bench
from teliti_agent.fixing.job import BUDGET, FixJob
from teliti_agent.fixing.trial import errors
from teliti_agent.history import History
from teliti_agent.judge import Judge
from teliti_agent.llm.choice import open_model
from teliti_agent.llm.interface import LanguageModel, Prompt, Reply, Schema, Vote
from teliti_agent.memory.lessons import Lessons
from teliti_agent.questions import Ask, Question, nobody
from teliti_agent.rules import Refusal
from teliti_agent.trajectory import Step
from teliti_verifiers import Finding, Options, Report, Verdict, verify
from teliti_verifiers.chain import OnStage
from teliti_verifiers.module import search_path
from teliti_verifiers.runtime.standby import Standby
from teliti_verifiers.settings import settings_for


@dataclass(frozen=True)
class Setup:
    model: str | None = None
    open_model: Callable[[str | None], LanguageModel] | None = open_model
    """None to do without a model."""
    addons_paths: tuple[Path, ...] = ()
    sandbox: bool = True
    partial: bool = False
    """Write a port that passes, even if some of the module has no effect on Odoo 19."""
    verify: Callable[..., Report] = verify
    """What a PASS rests on."""
    ask: Ask = nobody
    clock: Callable[[], float] = time.monotonic
    say: Callable[[str, str], None] = lambda what, text: None
    on_stage: OnStage | None = None
    save: Callable[[Step], None] = lambda step: None


@dataclass(frozen=True)
class Outcome:
    verdict: Literal["PASS", "FAIL", "DECLINED"]
    reason: str
    report: Report
    """Of the module as it is now: repaired after a PASS, and otherwise as it was."""
    written: Sequence[str]
    repairs: Sequence[dict[str, str]]
    rolled_back: Sequence[str]
    left: Sequence[Finding]
    """The errors that the repairs left on the copy or, if there are none, what could not be ported."""
    questions: Sequence[Question]
    model: str | None
    tokens: int


class _OnDemand:
    """Most repairs need no model, and so should not wait for one to be downloaded or built."""

    def __init__(self, opener: Callable[[], LanguageModel]) -> None:
        self.name, self._opener = "", opener
        self._model: LanguageModel | None = None

    def vote(self, prompt: Prompt) -> Vote:
        return self._opened().vote(prompt)

    def write(self, prompt: Prompt, grammar: str, limit: int) -> Reply:
        return self._opened().write(prompt, grammar, limit)

    def count(self, text: str) -> int:
        return self._opened().count(text)

    def fill(self, prompt: Prompt, schema: Schema, limit: int) -> Reply:
        return self._opened().fill(prompt, schema, limit)

    def stream(self, prompt: Prompt, limit: int) -> Generator[str, None, None]:
        return self._opened().stream(prompt, limit)

    def close(self) -> None:
        if self._model:
            self._model.close()

    def _opened(self) -> LanguageModel:
        self._model = self._model or self._opener()
        self.name = self._model.name
        return self._model


def fix_module(module: Path, setup: Setup) -> Outcome:
    history, settings = History(module), settings_for(module)
    paths = search_path(module, [*setup.addons_paths, *settings.addons_path])
    options = Options(setup.sandbox, settings.timeout or Options.timeout, settings.ignored_in(module))
    opener = setup.open_model
    judge = Judge(_OnDemand(lambda: opener(setup.model)) if opener else None, setup.ask, "en")
    standby = Standby()

    def prove(folder: Path) -> Report:
        return setup.verify(folder, addons_paths=paths, options=options, on_stage=setup.on_stage, standby=standby)

    with history.run("fix") as workshop, closing(standby):
        # Another judge may never come to the runtime stage.
        bench = Bench(workshop, paths, options, prove, standby if setup.verify is verify else None)
        job = FixJob(bench, judge, Lessons(), can_ask=setup.ask is not nobody, say=setup.say)
        result = Controller(job, setup.save, BUDGET, setup.clock).run()
        repairs = [{"summary": step.summary, "by": step.notes["by"]} for step in workshop.steps]
        left, written = errors(bench.report) or job.not_ported(), []
        verdict: Literal["PASS", "FAIL", "DECLINED"] = "PASS"
        if result.state == "passed" and left and not setup.partial:
            verdict = "DECLINED"
            reason = (
                "On Odoo 19 the module would pass, but this part of it would do nothing. It is left as it was. "
                "With --partial, the rest is written."
            )
        elif result.state == "passed":
            try:
                delivery = job.deliver()
                written, edited = delivery.written, ", ".join(delivery.edited_meanwhile)
                reason = f"You edited {edited} meanwhile, and the PASS is for what was there before." * bool(edited)
                reason = reason or "There was nothing to repair." * (not written)
                reason = (
                    f"{reason} Not ported: {', '.join(f'{each.file}:{each.line}' for each in left)}.".strip()
                    if left
                    else reason
                )
            except Refusal as refusal:
                verdict, reason = "DECLINED", str(refusal)
        else:
            why = "A repair needs your choice." if job.chooser.questions else result.reason
            why = f"A repair was refused: {why}." if result.state == "refused" else why
            verdict, reason = "FAIL", f"{why} The module is left as it was."
        if verdict != "PASS" and workshop.steps:
            bench.write(workshop.original)
            if bench.report.verdict is Verdict.PASS and bench.prove().verdict is Verdict.PASS and verdict == "FAIL":
                verdict, repairs, left = "PASS", [], []
                reason = "It passes as it is, and would not with its warnings mended. It is left as it was."
        name = judge.model.name if judge.model else ""
        doubts = job.chooser.rolled_back, left, job.chooser.questions
        return Outcome(verdict, reason, bench.report, written, repairs, *doubts, name or None, judge.tokens)
