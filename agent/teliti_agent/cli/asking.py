"""Put a question to the person at the terminal."""

import sys
import time
from collections.abc import Sequence

import click

from teliti_agent.cli.report import printable
from teliti_agent.questions import Question, nobody
from teliti_verifiers import CannotJudge


def is_at_a_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def wording(question: Question) -> str:
    options = (f"  {number}. {option}" for number, option in enumerate(question.options, 1))
    return printable("\n".join([question.text, *options]))


answer_option = click.option(
    "--answer",
    "answers",
    multiple=True,
    metavar="TEXT",
    help="Answer the next question: an option, its number, or text.",
)


class Terminal:
    def __init__(self, answers: Sequence[str] = ()) -> None:
        self._waited, self._answers = 0.0, list(answers)
        self.is_prepared = bool(answers)

    def reply(self, question: Question) -> str:
        """The next answer that was given beforehand, or else the person's, if there is one."""
        if not self._answers:
            return self.ask(question) if is_at_a_terminal() else nobody(question)
        answer = printable(self._answers.pop(0)).strip()[:1000]
        known = {str(number): option for number, option in enumerate(question.options, 1)}
        known |= {option.casefold(): option for option in question.options}
        if known and answer.casefold() not in known:
            raise CannotJudge(f"--answer {answer!r} is no answer to this: {wording(question)}")
        return known.get(answer.casefold(), answer)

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
