"""`teliti memory`: list or forget the repairs and corrections that are remembered."""

import json
from dataclasses import asdict

import click

from teliti_agent.cli.report import printable
from teliti_agent.memory.lessons import Lessons
from teliti_verifiers import CannotJudge


@click.group()
def memory() -> None:
    """List or forget the repairs, and your answers, that led to a PASS and are used again."""


@memory.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print them as JSON.")
def list_lessons(as_json: bool) -> int:
    """Show each with its id."""
    lessons = Lessons().all()
    if as_json:
        click.echo(json.dumps({"lessons": [asdict(lesson) for lesson in lessons]}, indent=2))
    else:
        lines = (f"{lesson.id:>4}  {lesson.kind:<10}  {lesson.summary}" for lesson in lessons)
        click.echo(printable("\n".join(lines)) or "Nothing is remembered.")
    return 0


@memory.command()
@click.argument("ids", metavar="ID...", type=int, nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Forget everything.")
def forget(ids: tuple[int, ...], everything: bool) -> int:
    """Forget those with these ids."""
    if bool(ids) == everything:
        raise click.UsageError("Give either ids or --all.")
    lessons = Lessons()
    known = {lesson.id for lesson in lessons.all()}
    if unknown := set(ids) - known:
        raise CannotJudge(f"Nothing has the id {min(unknown)}, so nothing was forgotten. See `teliti memory list`.")
    click.echo(f"Forgot {lessons.forget(ids or known)}.")
    return 0
