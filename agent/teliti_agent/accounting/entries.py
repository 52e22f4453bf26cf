"""Read a journal entry: which accounts, on which side, for how much."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby

from teliti_agent.accounting.amounts import Number, money
from teliti_agent.accounting.doubts import SURE, amount_of, ask_amount, choose_amount
from teliti_agent.accounting.marks import UNUSED, Marks
from teliti_agent.memory.tagger import Span
from teliti_agent.rules import Refusal

SIDES = {"dr": ("Debit", "Debit"), "cr": ("Credit", "Kredit")}
TAGS = {
    **dict.fromkeys(("price", "dramt", "cramt", "vague", "maybe"), "price"),
    **{"total": "total", "same": "total", "qty": "qty", "unit": "unit", "disc": "disc", "rate": "rate"},
}
_SIDE_WORD = re.compile(r"\b(?:(?P<dr>(?:di-?)?deb[ie]t\w*|d[br]?)|(?P<cr>(?:di-?)?[ck]redit\w*|k|[ck]r))\b", re.I)
_CODE = re.compile(r"\d[\d.-]*")


@dataclass
class Leg:
    """One line of an entry. `account` is the request's words for it."""

    side: str
    account: str
    start: int
    amount: Decimal | None = None


def read_legs(marks: Marks) -> list[Leg]:
    judge, numbers = marks.judge, marks.numbers_by_role(TAGS)
    if any(role not in ("price", "total") or number.currency not in (None, "IDR") for role, number in numbers):
        raise Refusal(
            judge.say(
                "For a journal entry, give each account's final amount in rupiah.",
                "Untuk jurnal, tulis jumlah akhir setiap akun dalam rupiah.",
            )
        )
    legs = _accounts(marks)
    for side, (english, indonesian) in SIDES.items():
        if not any(leg.side == side for leg in legs):
            account = judge.ask(f"{english} which account?", f"Akun apa yang di-{indonesian.lower()}?")
            legs.append(Leg(side, account, len(marks.text)))
    totals = [number for role, number in numbers if role == "total"]
    _share_out(marks, legs, [number for role, number in numbers if role == "price"] or totals[:1])
    _complete(marks, legs)
    _balance(marks, legs, totals)
    return sorted(legs, key=lambda leg: leg.side != "dr")


def _accounts(marks: Marks) -> list[Leg]:
    spans = marks.spans("dr", "cr", "acct")
    codes = [span for span in spans if _CODE.fullmatch(span.text)]
    spans = [span for span in spans if span in codes or not _describes_a_code(marks, span, codes)]
    odds = [marks.odds(*marks.bounds(span), {"dr": "dr", "cr": "cr"}) for span in spans]
    legs = [
        Leg(max(SIDES, key=each.__getitem__), span.text, marks.bounds(span)[0])
        for span, each in zip(spans, odds, strict=True)
    ]
    # A second reader: the words "debit" and "credit" come in the same order as the accounts that they are about.
    words = _SIDE_WORD.finditer(marks.text)
    said = [match.lastgroup for match in words if marks.tagging.roles(*match.span())[""] > 0.5]
    agreed = [side for side, _ in groupby(said)] == [side for side, _ in groupby(leg.side for leg in legs)]
    contradicted = len(set(said)) == 2 and bool(legs) and legs[0].side != said[0]
    options = {side: marks.judge.say(*label) for side, label in SIDES.items()}
    for leg, each in zip(legs, odds, strict=True):
        share = each[leg.side] / (each["dr"] + each["cr"] + each[UNUSED] * (each[UNUSED] > 0.5))
        if contradicted or share < (0.5 if agreed else SURE):
            question = f"On which side is “{leg.account}”?", f"“{leg.account}” di sisi mana?"
            leg.side = marks.judge.choose(*question, options)
    return legs


def _describes_a_code(marks: Marks, name: Span, codes: list[Span]) -> bool:
    """A name beside its code is the same account, and among codes a doubtful name is a line's description."""
    gaps = (marks.tagging.between(*sorted((name, c), key=lambda each: each.first)) for c in codes if c.tag == name.tag)
    return any(re.fullmatch(r"[ (:–-]*", gap) for gap in gaps) or (len(codes) > 1 and name.odds < SURE)


def _share_out(marks: Marks, legs: list[Leg], numbers: list[Number]) -> None:
    """Give each amount to its account, where their order leaves no doubt."""
    odds = [marks.odds(number.start, number.end, {"dramt": "dr", "cramt": "cr"}) for number in numbers]
    if len(numbers) == 1 and len(legs) == 2:
        pairs = [(legs[0], numbers[0])]
    elif len(numbers) == len(legs) and all(o[_other(leg.side)] < 0.5 for leg, o in zip(legs, odds, strict=True)):
        pairs = list(zip(legs, numbers, strict=True))
    else:
        pairs = []
        for side in SIDES:
            own = [leg for leg in legs if leg.side == side]
            amounts = [number for number, each in zip(numbers, odds, strict=True) if each[side] > 0.5]
            if len(amounts) == len(own) - 1:
                # The account that takes the rest is the one that no amount follows.
                ends = [*(leg.start for leg in legs[1:]), len(marks.text)]
                own = [leg for leg in own if any(leg.start < n.start < ends[legs.index(leg)] for n in amounts)]
            if len(amounts) == len(own):
                pairs += zip(own, amounts, strict=True)
        if len(pairs) < len(numbers):
            return
    for leg, number in pairs:
        leg.amount = amount_of(marks.judge, number)


def _complete(marks: Marks, legs: list[Leg]) -> None:
    """Ask for all missing amounts but one, which takes what is left."""
    for at, leg in enumerate(legs, 1):
        if leg.amount is not None:
            continue
        rest = _sum(legs, _other(leg.side)) - _sum(legs, leg.side)
        if rest > 0 and sum(each.amount is None for each in legs) == 1:
            leg.amount, amount = rest, money(rest, "IDR")
            if len(legs) > 2:
                marks.assume(
                    f"“{leg.account}” takes the rest, {amount}.", f"“{leg.account}” mendapat sisanya, {amount}."
                )
        else:
            question = f"How much goes to line {at}, “{leg.account}”?", f"Berapa untuk baris {at}, “{leg.account}”?"
            leg.amount = ask_amount(marks.judge, *question)


def _balance(marks: Marks, legs: list[Leg], totals: list[Number]) -> None:
    judge = marks.judge
    stated = [amount_of(judge, number) for number in totals]
    own = {leg.amount for leg in legs}
    sums = list(dict.fromkeys([_sum(legs, "dr"), _sum(legs, "cr"), *(each for each in stated if each not in own)]))
    if len(sums) == 1:
        return
    listed = " ≠ ".join(money(each, "IDR") for each in sums)
    english, indonesian = f"The amounts do not balance: {listed}.", f"Jumlahnya tidak seimbang: {listed}."
    if len(legs) > 2:
        raise Refusal(judge.say(f"{english} Please correct them.", f"{indonesian} Mohon diperbaiki."))
    amount = choose_amount(judge, f"{english} Which is right?", f"{indonesian} Mana yang benar?", sums, "IDR")
    for leg in legs:
        leg.amount = amount


def _sum(legs: list[Leg], side: str) -> Decimal:
    return sum((leg.amount for leg in legs if leg.side == side and leg.amount), Decimal(0))


def _other(side: str) -> str:
    return "cr" if side == "dr" else "dr"
