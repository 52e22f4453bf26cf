"""Ask a real Odoo about its books, and compare each answer with the case's own SQL."""

from contextlib import nullcontext
from pathlib import Path

import click
from shell import open_books, run_inside

from teliti_agent.hosting.model import start_model


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--without-model", is_flag=True, help="Let memory decide alone.")
@click.option("--quiet", is_flag=True, help="Keep held-out cases unseen: print the totals only.")
@click.option("--model", envvar="TELITI_MODEL", default="compact")
def questions(file: Path, without_model: bool, quiet: bool, model: str) -> None:
    """How many questions about the books end right, in a question or a refusal, and in a wrong figure."""
    with nullcontext() if without_model else start_model(model) as served, open_books() as books:
        if served:
            served.wait_until_warm()
        call = f"examine(env, trade(env), {str(file.resolve())!r}, {served and served.url!r}, {quiet})"
        run_inside(books, call, "trading_books.py", "questioning.py")
