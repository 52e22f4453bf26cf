"""How a command that runs a job ends: its verdict, its exit status, and its JSON when it cannot judge."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import click

from teliti_verifiers import CannotJudge

ENDINGS = {
    "passed": ("PASS", 0),
    "failed": ("FAIL", 1),
    "out_of_budget": ("ERROR", 2),
    "needs_input": ("QUESTION", 3),
    "refused": ("DECLINED", 3),
}


@contextmanager
def reporting_errors(as_json: bool) -> Iterator[None]:
    """The error goes on to `main`, which gives it its line on standard error and its exit status."""
    try:
        yield
    except (CannotJudge, OSError) as error:
        if as_json:
            click.echo(json.dumps({"verdict": "ERROR", "reason": str(error), "modules": []}, indent=2))
        raise
