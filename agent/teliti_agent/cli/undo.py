"""`teliti undo`: take back the last run."""

from pathlib import Path

import click

from teliti_agent.cli.options import module_argument
from teliti_agent.cli.report import printable
from teliti_agent.history import History
from teliti_agent.history.module import span
from teliti_agent.memory.lessons import Lessons
from teliti_agent.rules import Refusal


@click.command()
@module_argument
def undo(module: Path) -> int:
    """Take back Teliti's last run on MODULE, and keep what you edited since. Run it again to go further back."""
    try:
        steps, files = History(module).undo()
    except Refusal as refusal:
        click.echo(printable(f"DECLINED {refusal}"))
        return 3
    click.echo(printable(f"Took back {span(steps)}: {', '.join(files) or 'the files were already as before'}"))
    if count := Lessons().forget_run(steps[0].run):
        click.echo(f"Forgot what that run taught ({count} in all).")
    return 0
