"""`teliti fix`: repair what the verifier finds, and write the result only if it passes."""

import json
from dataclasses import asdict
from pathlib import Path

import click
from rich.text import Text

from teliti_agent.cli import asking, report
from teliti_agent.cli.endings import reporting_errors
from teliti_agent.cli.options import addons_path_option, json_option, model_option, module_argument
from teliti_agent.cli.runs import RunRecord
from teliti_agent.fixing.run import Outcome, Setup, fix_module
from teliti_agent.questions import nobody

STATUS = {"PASS": 0, "FAIL": 1, "DECLINED": 3}
MARKS = {"fix": "green", "kept": "green", "back": "yellow"}


@click.command()
@module_argument
@json_option
@model_option
@addons_path_option
@click.option(
    "--partial", is_flag=True, help="Write a port even if a part of it would have no effect, and name that part."
)
@click.option("--no-sandbox", is_flag=True, help="Install and test the module outside the sandbox.")
def fix(
    module: Path, as_json: bool, model: str | None, folders: tuple[Path, ...], partial: bool, no_sandbox: bool
) -> int:
    """Repair MODULE in place, or bring it from Odoo 16 or 17 to 19. Unless it then passes, it is left as it was."""
    progress, person = report.terminal(stderr=True), asking.Terminal()

    def say(what: str, text: str) -> None:
        progress.print(Text.assemble("  ", (f"{what:<4}", MARKS[what]), f" {report.printable(text)}"))

    with reporting_errors(as_json):
        record = RunRecord(command="fix", module=str(module))
        setup = Setup(
            model=model,
            addons_paths=folders,
            sandbox=not no_sandbox,
            partial=partial,
            ask=person.ask if asking.is_at_a_terminal() else nobody,
            clock=person.clock,
            say=say,
            on_stage=report.show_stage,
            save=record,
        )
        outcome = fix_module(module, setup)
    if as_json:
        modules = {"modules": [outcome.report.as_json()], "trajectory": str(record.path)}
        plain = {name: value for name, value in vars(outcome).items() if name not in ("report", "left", "questions")}
        rest = {"left": [each.as_json() for each in outcome.left], "questions": list(map(asdict, outcome.questions))}
        click.echo(json.dumps(plain | rest | modules, indent=2))
    else:
        _show(outcome, module)
    return STATUS[outcome.verdict]


def _show(outcome: Outcome, module: Path) -> None:
    def write(text: str, style: str = "") -> None:
        report.terminal().print(Text(report.printable(text), style))

    if outcome.verdict == "DECLINED":
        for finding in outcome.left:
            write(f"{finding.file}:{finding.line}: [{finding.rule}] {finding.message} {finding.hint}")
        write(f"DECLINED {outcome.reason}", "yellow")
        return
    report.show_findings(outcome.report.findings, str(module))
    if outcome.verdict == "FAIL" and outcome.repairs:
        write("After the repairs above, which were not written, this is left:", "bold")
        for finding in outcome.left:
            write(f"    {finding.file}:{finding.line}: [{finding.rule}] {finding.message}")
    for question in outcome.questions:
        write(f"Run it at a terminal to answer this:\n{asking.wording(question)}", "yellow")
    report.show_verdict(outcome.report)
    read_by = f"{outcome.model}, {outcome.tokens} tokens" if outcome.model else "no model was needed"
    if outcome.written:
        write(f"Changed {', '.join(outcome.written)} ({read_by}).", "dim")
        write(f"`teliti diff {module}` shows how, and `teliti undo {module}` takes it back.", "dim")
    if outcome.reason:
        write(outcome.reason + f" ({read_by})" * bool(outcome.model and not outcome.written), "dim")
