"""`teliti doctor`: what is in use and what is missing. It sets nothing up."""

import shutil

import click

from teliti_agent.data import data_dir
from teliti_agent.hosting.addon import addons_path
from teliti_agent.llm import choice
from teliti_agent.memory.encoder import ENCODER, encoder_is_ready
from teliti_verifiers.environment.diagnosis import Row, diagnose, examine
from teliti_verifiers.environment.system import check_installable


@click.command()
def doctor() -> None:
    """Show what is in use and what is missing. Exits with 2 if something needs you to act."""
    memory = (
        Row("Memory", "ready", ENCODER)
        if encoder_is_ready()
        else Row("Memory", "later", f"{ENCODER}, to be downloaded")
    )
    rows = [*diagnose(), *examine("Git", _git), memory, *examine("Model", choice.diagnose), *examine("Addon", _addon)]
    colours = {"ready": "green", "later": "yellow", "broken": "red"}
    width = max(len(row.part) for row in rows)
    for row in rows:
        click.echo(f"{click.style(f'{row.state:6}', fg=colours[row.state])}  {row.part:{width}}  {row.detail}")
    if any(row.state == "broken" for row in rows):
        raise SystemExit(2)


def _git() -> list[Row]:
    if git := shutil.which("git"):
        return [Row("Git", "ready", git)]
    check_installable("git")
    return [Row("Git", "later", "set up when it is first needed")]


def _addon() -> list[Row]:
    kept = ", ".join(sorted(cluster.parent.name for cluster in data_dir().glob("*/cluster")))
    books = Row("Books", "ready", f"{kept}, in {data_dir()}") if kept else Row("Books", "later", f"in {data_dir()}")
    return [Row("Addon", "ready", str(addons_path())), books]
