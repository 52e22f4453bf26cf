"""`teliti diff`: what a run, or one step, changed."""

import sys
from pathlib import Path

import click

from teliti_agent.cli.options import module_argument
from teliti_agent.cli.report import printable
from teliti_agent.history import History
from teliti_verifiers import CannotJudge

COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command()
@module_argument
@click.argument("step", type=int, required=False)
def diff(module: Path, step: int | None) -> int:
    """Show what Teliti's last run changed in MODULE, or what one STEP of `teliti log` did, as a patch."""
    history = History(module)
    if step is None:
        steps = next(reversed(history.runs()), [])
    elif not (steps := [each for each in history.log() if each.number == step]):
        raise CannotJudge(f"There is no step {step}. `teliti log` lists the steps.")
    if not steps:
        click.echo(printable(f"Teliti has changed nothing in {module}."), err=True)
    elif sys.stdout.isatty():
        show_patch(history.diff(steps[0], steps[-1]).decode(errors="replace"))
    else:
        # The very bytes, so that `git apply` takes them.
        click.echo(history.diff(steps[0], steps[-1]), nl=False)
    return 0


def show_patch(patch: str) -> None:
    for line in patch.split("\n")[:-1]:
        click.secho(printable(line.removesuffix("\r")), fg=COLOURS.get(line[:1]))
