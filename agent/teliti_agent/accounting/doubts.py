"""Settle a doubt: by memory where it is sure, with the model where it is nearly sure, and else by asking."""

from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from itertools import count
from typing import TypeVar

from teliti_agent.accounting.amounts import Number, parse_amount, spelt_out
from teliti_agent.accounting.prompts import NONE
from teliti_agent.judge import Judge, normalised, together
from teliti_agent.llm.interface import Prompt
from teliti_agent.memory.tagger import Odds
from teliti_agent.rules import Refusal

Parsed = TypeVar("Parsed")

# Above CERTAIN no vote could bring the odds under SURE, and below LIKELY no vote is trusted to raise them.
CERTAIN, SURE, LIKELY = 0.985, 0.9, 0.7
AGREEMENT, OBJECTION = 0.75, 0.7
# Nobody bills less, so a bare "12" has lost its "juta".
LEAST_RUPIAH = 100


def sure_of(judge: Judge, odds: Odds, prompt: Prompt, words: Mapping[str, str]) -> str | None:
    """Memory's choice, if the two readers together are sure of it. `words` has the prompt's option for each key."""
    odds = normalised(odds)
    best, rival = list(odds)[:2]
    if not (judge.model and LIKELY <= odds[best] < CERTAIN):
        return best if odds[best] >= SURE else None
    shares = judge.vote(prompt)
    model = {key: shares[words.get(key, NONE)] for key in odds}
    if odds[best] < SURE:
        return best if model[best] >= AGREEMENT else None
    # A small model's stray votes are noise. To overrule a sure memory, it must be sure of memory's own second choice.
    if rival not in words or model[rival] < OBJECTION:
        return best
    return best if together(odds, model)[best] >= SURE else None


def go_on(judge: Judge, english: str, indonesian: str) -> None:
    if not judge.confirm(english, indonesian):
        raise stopped(judge)


def stopped(judge: Judge) -> Refusal:
    return Refusal(judge.say("Stopped. Nothing was booked.", "Dihentikan. Tidak ada yang dibukukan."))


def tries(judge: Judge) -> Iterator[str]:
    """Endings that make a repeated question a new one. A question that was answered once keeps its answer."""
    yield ""
    for attempt in count(2):
        yield judge.say(f" (Try {attempt}.)", f" (Percobaan ke-{attempt}.)")


def insist(judge: Judge, english: str, indonesian: str, parse: Callable[[str], Parsed | None]) -> Parsed:
    answers = (parse(judge.ask(english + ending, indonesian + ending)) for ending in tries(judge))
    return next(answer for answer in answers if answer is not None)


def ask_amount(judge: Judge, english: str, indonesian: str) -> Decimal:
    def parse(text: str) -> Decimal | None:
        amount = parse_amount(text, judge.language)
        return amount if amount and amount > 0 else None

    return insist(judge, f"{english} Type the number alone.", f"{indonesian} Ketik angkanya saja.", parse)


def choose_amount(judge: Judge, english: str, indonesian: str, amounts: list[Decimal], currency: str) -> Decimal:
    options = {str(amount): spelt_out(amount, currency, judge.language) for amount in amounts}
    choice = judge.choose(english, indonesian, {**options, "": judge.say("Another amount", "Jumlah lain")})
    return Decimal(choice) if choice else ask_amount(judge, english, indonesian)


def amount_of(judge: Judge, number: Number) -> Decimal:
    """The one amount of money that a number stands for."""
    question = f"What exact amount is “{number.text}”?", f"Berapa tepatnya “{number.text}”?"
    readings, currency = list(number.readings), number.currency or "IDR"
    if number.rough or number.percent or not readings or min(readings) <= 0:
        return ask_amount(judge, *question)
    if currency == "IDR" and max(readings) < LEAST_RUPIAH:
        readings = [readings[0] * 10**3, readings[0] * 10**6]
    return readings[0] if len(readings) == 1 else choose_amount(judge, *question, readings, currency)
