"""What Teliti asks when it is not sure."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Question:
    """Without options, the answer is free text."""

    text: str
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Meaning:
    """An answer that holds beyond its request: the record, a `partner` or an `account`, that some words stand for."""

    kind: str
    words: str
    record_id: int


class NeedsAnswer(Exception):
    def __init__(self, question: Question) -> None:
        super().__init__(question.text)
        self.question = question


Ask = Callable[[Question], str]
"""Returns one of the question's options, or text where it has none. Raises `NeedsAnswer` if nobody can answer."""


def nobody(question: Question) -> str:
    raise NeedsAnswer(question)
