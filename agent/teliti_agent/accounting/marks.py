"""A request's words and numbers, each with what memory takes it to be for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from teliti_agent.accounting.amounts import Number, find_numbers, spelt_out
from teliti_agent.accounting.dates import find_dates
from teliti_agent.accounting.doubts import LIKELY, SURE
from teliti_agent.accounting.measures import counted_in, priced_per
from teliti_agent.judge import Judge, normalised
from teliti_agent.memory.tagger import Odds, Span, Tagging

UNUSED = "unused"
PRICES = ("price", "unit", "maybe")
ROLES = {
    "price": ("The amount", "Jumlahnya"),
    "unit": ("The price of one", "Harga satuan"),
    "maybe": ("A price", "Harga"),
    "qty": ("A quantity", "Kuantitas"),
    "total": ("The sum of the others", "Total dari angka lainnya"),
    "disc": ("A discount", "Diskon"),
    "rate": ("The PPN rate", "Tarif PPN"),
    "vat": ("The PPN amount", "Nilai PPN"),
    "fx": ("The exchange rate", "Kurs"),
    UNUSED: ("Nothing to book", "Tidak dipakai"),
}
# A word whose odds of a mark are above this is never passed over in silence.
POSSIBLE = 0.25
# Of the strongest cue's odds.
FAINT = 0.1
_CLAUSE_END = re.compile(r"[,.;!?] |\n")


class Marks:
    def __init__(self, tagging: Tagging, judge: Judge) -> None:
        self.tagging, self.judge, self.text = tagging, judge, tagging.words.text
        self.assumptions: list[str] = []
        self.resolved: list[dict[str, Any]] = []
        dates = find_dates(self.text)
        self.numbers = [
            number
            for number in find_numbers(self.text, judge.language)
            if number.is_money or not any(start <= number.start < end for start, end in dates)
        ]

    def assume(self, english: str, indonesian: str) -> None:
        self.assumptions.append(self.judge.say(english, indonesian))

    def cue(self, *tags: str) -> float:
        """The odds that some word bears one of these tags."""
        return min(1.0, float(self.tagging.odds(*tags).max()))

    def cue_words(self, *tags: str) -> str:
        """The words that are likeliest to bear these tags, however faintly."""
        return ", ".join(span.text for span in self._cues(tags))

    def cue_clauses(self, *tags: str) -> str:
        cuts = [0, *(found.end() for found in _CLAUSE_END.finditer(self.text)), len(self.text)]
        cues = [self.bounds(span) for span in self._cues(tags)]
        clauses = (self.text[a:b] for a, b in pairwise(cuts) if any(start < b and a < end for start, end in cues))
        return "".join(clauses).strip(" \n,.;!")

    def _cues(self, tags: Sequence[str]) -> list[Span]:
        odds = self.tagging.odds(*tags)
        return self.tagging.runs(tags[0], (odds > odds.max() * FAINT).tolist())

    def spans(self, *tags: str) -> list[Span]:
        return [span for span in self.tagging.spans if span.tag in tags]

    def bounds(self, span: Span) -> tuple[int, int]:
        return self.tagging.words.bounds[span.first][0], self.tagging.words.bounds[span.last - 1][1]

    def odds(self, start: int, end: int, roles: Mapping[str, str]) -> Odds:
        """The odds of each role for some text. `roles` has the role of each tag that matters; the rest is UNUSED."""
        odds = dict.fromkeys([*roles.values(), UNUSED], 0.0)
        for tag, share in self.tagging.roles(start, end).items():
            odds[roles.get(tag, UNUSED)] += share
        return normalised(odds)

    def has_amount(self) -> bool:
        roles = dict.fromkeys(("price", "unit", "maybe", "total", "vague", "vat", "dramt", "cramt"), "amount")
        return any(n.is_money or self.odds(n.start, n.end, roles)["amount"] > POSSIBLE for n in self.numbers)

    def numbers_by_role(self, roles: Mapping[str, str]) -> list[tuple[str, Number]]:
        """The numbers that count, in order. The user says what one is for where memory is not sure."""
        found = []
        for number in self.numbers:
            if self.tagging.roles(number.start, number.end)["vague"] > 0.5:
                number = replace(number, rough=True)
            # The m of "18 m" may be metres, which bears no mark.
            end = number.start + number.text.rindex(number.scale) if number.scale in ("m", "t") else number.end
            role = self._role(number, self.odds(number.start, end, roles))
            if role != UNUSED:
                found.append((role, number))
                self._spell(number, role)
            elif number.is_money:
                self.assume(f"“{number.text}” is not used.", f"“{number.text}” tidak dipakai.")
        return found

    def _role(self, number: Number, odds: Odds) -> str:
        if number.percent:
            odds = normalised({role: odds[role] for role in odds if role in ("rate", "disc", UNUSED)})
        elif number.is_money and not any(other.is_money for other in self.numbers if other != number):
            # An only amount is what the request is about, whatever it is called.
            called = ["total", UNUSED, *["disc"] * (odds.get("disc", 1) < POSSIBLE and self._stands_alone())]
            odds = normalised(odds | dict.fromkeys(called, 0) | {"price": sum(odds[key] for key in ("price", *called))})
        best, second = list(odds)[:2] if len(odds) > 1 else (UNUSED, UNUSED)
        if odds[best] >= (SURE if number.is_money or best != UNUSED else 1 - POSSIBLE):
            return best
        if odds[best] >= LIKELY and self._is_measured(number, best):
            return best
        if sum(odds.get(role, 0) for role in PRICES) >= SURE:
            return "maybe"
        offered = [role for role in ROLES if role in (best, second, UNUSED, "disc" if number.percent else "price")]
        again = sum(other.text == number.text for other in self.numbers if other.start <= number.start)
        words = f"“{number.text}”" + (f" ({again})" if again > 1 else "")
        options = {role: self.judge.say(*ROLES[role]) for role in offered}
        return self.judge.choose(f"What is {words} in your request?", f"{words} di permintaan Anda itu apa?", options)

    def _stands_alone(self) -> bool:
        """Whether there is no earlier price that a discount could come off."""
        intents = self.tagging.intent()
        return sum(intents[key] for key in ("ppn", "invoice", "bill", "either")) >= SURE and not self.spans("this")

    def _is_measured(self, number: Number, role: str) -> bool:
        """A second reader: "45 kg" is a count where a price is for one, and "9rb/kg" such a price beside a count."""
        if role == "qty":
            return bool(not number.is_money and counted_in(self.text, number) and self.spans("unit"))
        return bool(role == "unit" and priced_per(self.text, number) and self.spans("qty"))

    def _spell(self, number: Number, role: str) -> None:
        if number.scale == "M" and len(number.readings) == 1 and role != "qty":
            amount = spelt_out(number.readings[0], number.currency or "IDR", self.judge.language)
            self.assume(f"“{number.text}” is read as {amount}.", f"“{number.text}” dibaca {amount}.")
