"""`odoo shell` on new books with the addon, for the scripts of inside/."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from teliti_agent.hosting.database import Database
from teliti_agent.hosting.installation import Installation
from teliti_agent.hosting.templates import assistant_template
from teliti_agent.memory.encoder import load_encoder
from teliti_verifiers.environment.sandbox import open_sandbox
from teliti_verifiers.runtime.trial import Stack

INSIDE = Path(__file__).with_name("inside")


@contextmanager
def open_books() -> Iterator[Installation]:
    stack = Stack.set_up()
    load_encoder()
    template = assistant_template(stack)
    with open_sandbox(confined=False) as sandbox:
        books = Installation(stack, sandbox, sandbox.folder)
        books.create(template)
        with books.running():
            Database(books).take_identity()
            yield books


def run_inside(books: Installation, call: str, *files: str) -> None:
    """In a process of its own: the files, which may import the benchmarks' modules, the call, and a commit."""
    parts = [f"import sys\nsys.path.append({str(INSIDE.parent)!r})", *((INSIDE / file).read_text() for file in files)]
    odoo = books.start_odoo("shell", "--no-http", stdin=subprocess.PIPE, stdout=None)
    odoo.process.communicate("\n".join([*parts, call, "env.cr.commit()\n"]).encode())
    if odoo.process.returncode:
        raise odoo.failure(f"failed in {call.splitlines()[-1][:80]}")
