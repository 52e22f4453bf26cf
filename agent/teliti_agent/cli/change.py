"""`teliti change`: from a request to the smallest edit of a module, with its upgrade proved."""

import json
import os
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click
from rich.text import Text

from teliti_agent.changing.changes import Change
from teliti_agent.changing.job import ChangeJob
from teliti_agent.cli import asking, report
from teliti_agent.cli.diff import show_patch
from teliti_agent.cli.log import module_argument
from teliti_agent.cli.new import ENDINGS, _request
from teliti_agent.controller import Controller, Result
from teliti_agent.history import History
from teliti_agent.judge import Judge
from teliti_agent.language import detect
from teliti_agent.llm.choice import open_model
from teliti_agent.memory.lessons import Corrections, Lessons
from teliti_agent.questions import Ask, Question, nobody
from teliti_agent.rules import Refusal
from teliti_agent.trajectory import TrajectoryFile
from teliti_verifiers import CannotJudge, Options, StageResult
from teliti_verifiers.environment.cache import cache_dir

MAX_REQUEST = 1000


@click.command()
@module_argument
@click.argument("words", nargs=-1, metavar='"REQUEST"')
@click.option("--model", envvar="TELITI_MODEL", help="compact, a hub name, a GGUF file or a server's URL.")
@click.option("--addons-path", "paths", multiple=True, help="Folders of other addons, set apart by commas.")
@click.option(
    "--answer", "answers", multiple=True, help="The answer to the next question: an option, its number, or text."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--no-sandbox", is_flag=True, help="Install and upgrade the module outside the sandbox.")
def change(
    module: Path,
    words: tuple[str, ...],
    model: str | None,
    paths: tuple[str, ...],
    answers: tuple[str, ...],
    as_json: bool,
    no_sandbox: bool,
) -> int:
    """Change MODULE as a request in Indonesian or English says. It is written only if it passes, upgrade and all."""
    try:
        if not 0 < len(" ".join(words).strip()) <= MAX_REQUEST:
            raise CannotJudge(f'Give a request of up to {MAX_REQUEST} characters, such as "add a warranty date".')
        folders = [Path(each) for listed in paths for each in listed.split(",") if each]
        return _change(
            module, _request(" ".join(words)), model, folders, answers, as_json, Options(sandbox=not no_sandbox)
        )
    except (CannotJudge, OSError) as error:
        if as_json:
            click.echo(json.dumps({"verdict": "ERROR", "reason": str(error), "modules": []}, indent=2))
        raise


def _change(
    module: Path,
    request: str,
    choice: str | None,
    paths: list[Path],
    answers: Sequence[str],
    as_json: bool,
    options: Options,
) -> int:
    history, person, progress = History(module), asking.Terminal(), report.terminal(stderr=True)
    is_attended = sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()
    corrections = Corrections(Lessons(), _answering(answers, person.ask if is_attended else nobody), request)
    model = open_model(choice)
    judge = Judge(model, corrections.ask, detect(request))
    path = cache_dir() / "runs" / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.jsonl"

    def on_changes(changes: Sequence[Change]) -> None:
        for each in changes:
            progress.print(Text(report.printable(each.summary()), "bold"))

    def on_stage(name: str, stage: StageResult | None) -> None:
        if stage:
            progress.print(report.stage_line(stage))

    with history.run("change", request) as workshop, tempfile.TemporaryDirectory(prefix="teliti-") as scratch:
        job = ChangeJob(
            request,
            judge,
            workshop=workshop,
            log=history.log(),
            scratch=Path(scratch),
            addons_paths=paths,
            options=options,
            on_changes=on_changes,
            on_stage=on_stage,
        )
        result = Controller(job, TrajectoryFile(path, request=request, model=model.name), clock=person.clock).run()
        patch, written = workshop.diff() if job.report else "", []
        if result.state == "passed":
            try:
                written = workshop.deliver().written
                corrections.keep()
            except Refusal as refusal:
                result, job.report = replace(result, state="refused", reason=str(refusal)), None
        if as_json:
            details = {"written": written, "diff": patch, "model": model.name, "trajectory": str(path)}
            click.echo(json.dumps(_summary(result, job) | details, indent=2))
        else:
            _show(result, job, judge, patch, module)
    return ENDINGS[result.state][1]


def _answering(answers: Sequence[str], otherwise: Ask) -> Ask:
    waiting = list(answers)

    def ask(question: Question) -> str:
        if not waiting:
            return otherwise(question)
        answer = report.printable(waiting.pop(0))
        known = {
            key: option for number, option in enumerate(question.options, 1) for key in (str(number), option.casefold())
        }
        if question.options and answer.casefold() not in known:
            raise CannotJudge(f"--answer {answer!r} is no option of this question. {asking.wording(question)}")
        return known.get(answer.casefold(), answer)

    return ask


def _show(result: Result, job: ChangeJob, judge: Judge, patch: str, module: Path) -> None:
    console = report.terminal()
    if not job.report:
        report.show_findings(job.errors_before, str(module))
        said = asking.wording(result.question) if result.question else report.printable(result.reason)
        if result.question:
            said += judge.say(
                "\nRun it again with --answer, or at a terminal.", "\nJalankan lagi dengan --answer, atau di terminal."
            )
        console.print(Text.assemble((ENDINGS[result.state][0], "bold yellow"), f" {said}"))
        return
    show_patch(patch)
    for words in job.background:
        console.print(Text(report.printable(judge.say("Not used: ", "Tidak dipakai: ") + f"“{words}”"), "dim"))
    report.show_report(job.report)
    closing = ("Written. `teliti undo` takes it back.", "Sudah ditulis. `teliti undo` membatalkannya.")
    if result.state != "passed":
        closing = (
            "This edit causes the errors above, so it was not written.",
            "Suntingan ini menimbulkan error di atas, jadi tidak ditulis.",
        )
    console.print(Text(judge.say(*closing), "dim"))


def _summary(result: Result, job: ChangeJob) -> dict[str, Any]:
    trial = job.upgrade
    return {
        "verdict": ENDINGS[result.state][0],
        "reason": result.reason,
        "question": asdict(result.question) if result.question else None,
        "changes": [each.model_dump(mode="json", exclude_defaults=True) for each in job.changes],
        "not_used": job.background,
        "errors_before": [finding.as_json() for finding in job.errors_before],
        "upgrade": {key: value for key, value in vars(trial).items() if key != "findings"} if trial else None,
        "modules": [job.report.as_json()] if job.report else [],
        "steps": [asdict(step) for step in result.steps],
    }
