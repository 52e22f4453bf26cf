"""`teliti change`: from a request to the smallest edit of a module, with its upgrade proved."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from rich.text import Text

from teliti_agent.changing.changes import Change
from teliti_agent.changing.job import Setup
from teliti_agent.changing.run import Outcome, change_module
from teliti_agent.cli import asking, report
from teliti_agent.cli.diff import show_patch
from teliti_agent.cli.endings import ENDINGS, reporting_errors
from teliti_agent.cli.options import addons_path_option, json_option, model_option, module_argument
from teliti_agent.cli.request import clean_request
from teliti_agent.cli.runs import RunRecord
from teliti_agent.history import History
from teliti_agent.language import Language, detect, say
from teliti_agent.llm.choice import open_model
from teliti_verifiers import CannotJudge, Options

MAX_REQUEST = 1000


@click.command()
@module_argument
@click.argument("words", nargs=-1, metavar='"REQUEST"')
@model_option
@addons_path_option
@asking.answer_option
@json_option
@click.option("--no-sandbox", is_flag=True, help="Install and upgrade the module outside the sandbox.")
def change(
    module: Path,
    words: tuple[str, ...],
    model: str | None,
    folders: tuple[Path, ...],
    answers: tuple[str, ...],
    as_json: bool,
    no_sandbox: bool,
) -> int:
    """Change MODULE as a request in Indonesian or English says. It is written only if it passes, upgrade and all."""
    progress, person = report.terminal(stderr=True), asking.Terminal(answers)

    def on_changes(changes: Sequence[Change]) -> None:
        for each in changes:
            progress.print(Text(report.printable(each.summary()), "bold"))

    with reporting_errors(as_json):
        if not 0 < len(" ".join(words).strip()) <= MAX_REQUEST:
            raise CannotJudge(f'Give a request of up to {MAX_REQUEST} characters, such as "add a warranty date".')
        request = clean_request(" ".join(words))
        # What is no module is refused before a model is fetched for it.
        History(module)
        setup = Setup(folders, Options(sandbox=not no_sandbox), on_changes, report.show_stage)
        opened = open_model(model)
        record = RunRecord(request=request, model=opened.name)
        outcome = change_module(module, request, opened, person.reply, setup, record, person.clock)
    if as_json:
        click.echo(json.dumps(_summary(outcome) | {"model": opened.name, "trajectory": str(record.path)}, indent=2))
    else:
        _show(outcome, module, detect(request), opened.name)
    return ENDINGS[outcome.result.state][1]


def _show(outcome: Outcome, module: Path, language: Language, model: str) -> None:
    console, result, job = report.terminal(), outcome.result, outcome.job
    if not job.report:
        report.show_findings(job.errors_before, str(module))
        said = asking.wording(result.question) if result.question else report.printable(result.reason)
        if result.question:
            said += say(language, "\nAdd --answer, or run at a terminal.", "\nTambahkan --answer, atau pakai terminal.")
        console.print(Text.assemble((ENDINGS[result.state][0], "bold yellow"), f" {said}"))
        return
    show_patch(outcome.patch)
    for words in job.background:
        console.print(Text(report.printable(f"{say(language, 'Not used', 'Tidak dipakai')}: “{words}”"), "yellow"))
    report.show_report(job.report)
    closing = "Written. `teliti undo` takes it back.", "Sudah ditulis. `teliti undo` membatalkannya."
    if result.state != "passed":
        closing = "The edit causes these errors, and was not written.", "Suntingan ini gagal, jadi tidak ditulis."
    console.print(Text(report.printable(f"{say(language, *closing)} ({model}, {job.tokens()} tokens)"), "dim"))


def _summary(outcome: Outcome) -> dict[str, Any]:
    result, job = outcome.result, outcome.job
    return {
        "verdict": ENDINGS[result.state][0],
        "reason": result.reason,
        "question": asdict(result.question) if result.question else None,
        "changes": [each.model_dump(mode="json", exclude_defaults=True) for each in job.changes],
        "not_used": job.background,
        "written": outcome.written,
        "diff": outcome.patch,
        "errors_before": [finding.as_json() for finding in job.errors_before],
        "upgrade": {key: each for key, each in vars(job.upgrade).items() if key != "findings"} if job.upgrade else None,
        "modules": [job.report.as_json()] if job.report else [],
        "steps": [asdict(step) for step in result.steps],
    }
