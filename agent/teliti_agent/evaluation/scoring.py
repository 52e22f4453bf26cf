"""Put the cases to a model, and add up how it did."""

import json
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from teliti_agent.evaluation.cases import TRADE, Case, cases_digest
from teliti_agent.llm.interface import REPLY_TOKENS, LanguageModel

CONFIDENT = 0.9
# What `teliti eval --model compact --json` prints.
COMPACT_SCORE = Path(__file__).with_name("compact.json")


class Answer(BaseModel):
    kind: str
    question: str
    answer: str
    right: bool
    share: float | None
    """Of the vote. A fill has none."""
    seconds: float | None = None


class Tally(BaseModel):
    asked: int
    right: int
    confidently_wrong: int
    seconds: float | None
    """The median, which leaves out that the first question of a kind reads the prompt's fixed text."""


class Score(BaseModel):
    format: int = 1
    model: str
    cases: str
    kinds: dict[str, Tally]
    total: Tally
    answers: list[Answer]


def answer(model: LanguageModel, case: Case) -> Answer:
    started, share = time.monotonic(), None
    if case.prompt.options:
        shares = model.vote(case.prompt).shares
        text = max(shares, key=shares.__getitem__)
        # A tie is no answer, though the right option may be the first of the tied.
        right = all(shares[case.right] > each for option, each in shares.items() if option != case.right)
        share = round(shares[text], 3)
    else:
        text = model.fill(case.prompt, TRADE, REPLY_TOKENS).text
        right = bool(text) and json.loads(text) == case.right
    seconds = round(time.monotonic() - started, 2)
    return Answer(kind=case.kind, question=case.prompt.question, answer=text, right=right, share=share, seconds=seconds)


def score(model: str, answers: list[Answer]) -> Score:
    kinds = {each.kind: _tally([other for other in answers if other.kind == each.kind]) for each in answers}
    return Score(model=model, cases=cases_digest(), kinds=kinds, total=_tally(answers), answers=answers)


def compact_score(cases: Sequence[Case]) -> Score:
    """The compact model's stored answers to these cases. Their seconds were another machine's, and are left out."""
    stored, asked = Score.model_validate_json(COMPACT_SCORE.read_bytes()), {case.prompt.question for case in cases}
    answers = [each.model_copy(update={"seconds": None}) for each in stored.answers if each.question in asked]
    return score(stored.model, answers)


def _tally(answers: Sequence[Answer]) -> Tally:
    times = [each.seconds for each in answers if each.seconds is not None]
    return Tally(
        asked=len(answers),
        right=sum(each.right for each in answers),
        confidently_wrong=sum(not each.right and (each.share or 0) >= CONFIDENT for each in answers),
        seconds=round(statistics.median(times), 2) if times else None,
    )
