"""Put a question to the person at the terminal."""

import time

import click

from teliti_agent.cli.report import printable
from teliti_agent.questions import Question


def wording(question: Question) -> str:
    options = (f"  {number}. {option}" for number, option in enumerate(question.options, 1))
    return printable("\n".join([question.text, *options]))


class Terminal:
    def __init__(self) -> None:
        self._waited = 0.0

    def ask(self, question: Question) -> str:
        started = time.monotonic()
        click.echo(wording(question), err=True)
        try:
            if not question.options:
                return printable(click.prompt(">", prompt_suffix=" ", err=True))[:1000]
            numbered = {str(number): option for number, option in enumerate(question.options, 1)}
            answers = click.Choice([*numbered, *question.options], case_sensitive=False)
            answer = click.prompt(">", type=answers, prompt_suffix=" ", show_choices=False, err=True)
            return numbered.get(answer, str(answer))
        finally:
            self._waited += time.monotonic() - started

    def clock(self) -> float:
        """Stands still while the person thinks, which costs nothing of a run's budget."""
        return time.monotonic() - self._waited
