"""`teliti new`: from a request, or a saved spec, to a verified module."""

import json
import os
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from rich.text import Text

from teliti_agent.cli import asking, report
from teliti_agent.cli.endings import ENDINGS, reporting_errors
from teliti_agent.cli.options import json_option, model_option, screenshots_option
from teliti_agent.cli.request import clean_request
from teliti_agent.cli.runs import RunRecord
from teliti_agent.cli.spec_table import show_spec
from teliti_agent.coding.job import ModuleJob
from teliti_agent.coding.spec import ModuleSpec, load_spec
from teliti_agent.controller import Controller, Result
from teliti_agent.data import data_dir
from teliti_agent.history import History
from teliti_agent.history.git import require_git
from teliti_agent.judge import Judge
from teliti_agent.language import detect, say
from teliti_agent.llm.choice import open_model
from teliti_agent.memory.lessons import Corrections, Lessons
from teliti_verifiers import CannotJudge, Options
from teliti_verifiers.environment.disk import is_no_room, no_room, writing_in


@click.command()
@click.argument("words", nargs=-1, metavar='"REQUEST"')
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=".", help="Write the module in here.")
@click.option(
    "--spec",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Build from a saved teliti-spec.json, without the model.",
)
@model_option
@click.option("--partial", is_flag=True, help="Leave out what cannot be built, and name it.")
@asking.answer_option
@screenshots_option
@json_option
@click.option("--no-sandbox", is_flag=True, help="Install and test the module outside the sandbox.")
def new(
    words: tuple[str, ...],
    out: Path,
    spec: Path | None,
    model: str | None,
    partial: bool,
    answers: tuple[str, ...],
    screenshots: Path | None,
    as_json: bool,
    no_sandbox: bool,
) -> int:
    """Write an Odoo module from a request in Indonesian or English, and verify it."""
    with reporting_errors(as_json):
        if spec and words:
            raise CannotJudge("Give either a request or --spec, not both.")
        wanted = load_spec(spec) if spec else clean_request(" ".join(words))
        options = Options(sandbox=not no_sandbox, screenshots=screenshots)
        return _build(wanted, out, model, as_json, options, partial, asking.Terminal(answers))


def _build(
    wanted: str | ModuleSpec,
    out: Path,
    choice: str | None,
    as_json: bool,
    options: Options,
    partial: bool,
    person: asking.Terminal,
) -> int:
    nearest = next(folder for folder in [out, *out.absolute().parents] if os.path.lexists(folder))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise CannotJudge(f"Cannot write in {out}. Choose another --out.")
    require_git()  # The history is written last, and by then a missing git would cost the whole run.
    request = wanted if isinstance(wanted, str) else wanted.request
    language, corrections = detect(request), Corrections(Lessons(), person.reply, request)
    model = open_model(choice) if isinstance(wanted, str) or wanted.lacks_a_body else None
    # A remembered answer would put those that were given beforehand out of step.
    judge = Judge(model, person.reply if person.is_prepared else corrections.ask, language)
    record = RunRecord(request=request, model=model.name if model else "")

    with (
        writing_in(Path(tempfile.gettempdir()), "set TMPDIR"),
        tempfile.TemporaryDirectory(prefix="teliti-") as workshop,
    ):
        job = ModuleJob(
            wanted,
            judge,
            out=out,
            workshop=Path(workshop),
            options=options,
            on_spec=lambda spec: show_spec(report.terminal(stderr=as_json), spec, language),
            on_stage=report.show_stage,
            partial=partial,
        )
        result = Controller(job, record, clock=person.clock).run()
        folder = _deliver(job, out, request) if result.state in ("passed", "failed") else None
    if result.state == "passed":
        corrections.keep()

    summary = _summary(result, job, folder) | {"model": model.name if model else None, "trajectory": str(record.path)}
    if as_json:
        click.echo(json.dumps(summary, indent=2))
    elif folder and job.report:
        report.show_report(job.report)
        for words in job.spec.left_out if job.spec else ():
            left_out = f"{say(language, 'Not built', 'Tidak dibuat')}: {report.printable(words)}"
            report.terminal().print(Text(left_out, "bold yellow"))
        read_by = f"{model.name}, {job.tokens()} tokens" if model else say(language, "no model", "tanpa model")
        seconds = sum(step.seconds for step in result.steps)
        closing = f"{result.reason} {say(language, 'Written to', 'Ditulis di')} {folder} ({read_by}, {seconds:.1f} s)"
        report.terminal().print(Text(report.printable(closing.strip()), "dim"))
    else:
        said = asking.wording(result.question) if result.question else report.printable(result.reason)
        if result.question:
            said += say(
                language,
                "\nSay it in the request, add --answer, or run at a terminal.",
                "\nSebutkan di permintaan, tambahkan --answer, atau pakai terminal.",
            )
        report.terminal().print(Text.assemble((ENDINGS[result.state][0], "bold yellow"), f" {said}"))
    return ENDINGS[result.state][1]


def _deliver(job: ModuleJob, out: Path, request: str) -> Path:
    """A run that ends without a verdict leaves no module, which would stand in the next run's way."""
    with writing_in(out, "choose another --out"):
        folder = job.deliver()
    try:
        History(folder).record("new", request)
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if is_no_room(str(error)):
            raise CannotJudge(no_room(data_dir(), "set TELITI_DATA")) from error
        raise
    return folder


def _summary(result: Result, job: ModuleJob, folder: Path | None) -> dict[str, Any]:
    return {
        "verdict": ENDINGS[result.state][0],
        "folder": str(folder) if folder else None,
        "reason": result.reason,
        "question": asdict(result.question) if result.question else None,
        "spec": json.loads(job.spec.dump()) if job.spec else None,
        "left_out": list(job.spec.left_out) if job.spec else [],
        "modules": [job.report.as_json()] if folder and job.report else [],
        "steps": [asdict(step) for step in result.steps],
    }
