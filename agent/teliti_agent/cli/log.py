"""`teliti log`: the steps that Teliti took in a module."""

import time
from itertools import groupby
from pathlib import Path

import click

from teliti_agent.cli.options import module_argument
from teliti_agent.cli.report import printable
from teliti_agent.history import Checkpoint, History


@click.command()
@module_argument
def log(module: Path) -> int:
    """List the steps that Teliti took in MODULE, the latest last. `teliti diff MODULE STEP` shows one."""
    history = History(module)
    steps, unfinished = history.log(), history.interrupted()
    if not history.runs():
        click.echo(printable(f"Teliti has changed nothing in {module}."))
    else:
        for _, run in groupby(steps, lambda step: step.run):
            _show(list(run))
    if unfinished:
        count = f"{len(unfinished)} step{'s' * (len(unfinished) > 1)}"
        click.echo(printable(f"Not finished, after {count}: {_command(unfinished[0])}. Run it again to go on."))
    return 0


def _show(steps: list[Checkpoint]) -> None:
    moment = time.strftime("%Y-%m-%d %H:%M", time.localtime(steps[-1].time))
    click.secho(printable(f"{moment}  {_command(steps[0]) if steps[0].run else 'you'}"), bold=True)
    for step in steps:
        click.echo(printable(f"{step.number:>5}  {step.summary}"))


def _command(step: Checkpoint) -> str:
    request = " ".join(step.request.split())
    shown = request if len(request) <= 100 else f"{request[:97]}..."
    return f"teliti {step.command}" + f' "{shown}"' * bool(shown)
