"""Ask a real Odoo about its books, and compare each answer with the case's own SQL."""

import subprocess
from contextlib import nullcontext
from pathlib import Path

import click

from teliti_agent.hosting.addon import ADDON
from teliti_agent.hosting.installation import Installation
from teliti_agent.hosting.model import start_model
from teliti_agent.hosting.templates import books_template
from teliti_agent.memory.encoder import load_encoder
from teliti_verifiers.environment.sandbox import open_sandbox
from teliti_verifiers.runtime.trial import Stack

INSIDE = Path(__file__).parent / "inside"


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--without-model", is_flag=True, help="Let memory decide alone.")
@click.option("--quiet", is_flag=True, help="Keep held-out cases unseen: print the totals only.")
@click.option("--model", envvar="TELITI_MODEL", default="compact")
def questions(file: Path, without_model: bool, quiet: bool, model: str) -> None:
    """How many questions about the books end right, in a question or a refusal, and in a wrong figure."""
    stack = Stack.set_up()
    load_encoder()
    template = books_template(stack)
    with open_sandbox(confined=False) as sandbox, nullcontext() if without_model else start_model(model) as served:
        books = Installation(stack, sandbox, sandbox.folder)
        books.create(template)
        with books.running():
            books.install(ADDON)
            if served:
                served.wait_until_warm()
            call = f"examine(env, trade(env), {str(file.resolve())!r}, {served and served.url!r}, {quiet})\n"
            script = "".join((INSIDE / name).read_text() for name in ("trading_books.py", "questioning.py")) + call
            odoo = books.start_odoo("shell", "--no-http", stdin=subprocess.PIPE, stdout=None)
            odoo.process.communicate(script.encode())
            if odoo.process.returncode:
                raise odoo.failure("failed while it was asked")
