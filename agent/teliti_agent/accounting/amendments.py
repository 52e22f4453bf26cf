"""Earlier lines, with the prices, counts, discount and PPN that a follow-up gives."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from teliti_agent.accounting.amounts import figure, money
from teliti_agent.accounting.descriptions import shared, words_of
from teliti_agent.accounting.doubts import LEAST_RUPIAH, SURE, amount_of, go_on
from teliti_agent.accounting.marks import POSSIBLE, PRICES, Marks
from teliti_agent.accounting.prices import Pricing, subtotal
from teliti_agent.accounting.records import Line
from teliti_agent.accounting.treatment import names_a_treatment, treat
from teliti_agent.rules import Refusal

# A new price within this factor of the old one, and further than that from the line's sum, is the price of one.
NEAR = 2
_TOTAL = re.compile(r"\btotal", re.IGNORECASE)
# "Up by 2 million" is not "2 million".
_BY = re.compile(r"\b(?:naik\w*|turun\w*|kurang\w*|tambah\w*|potong\w*|by|more|less|plus|minus|add)\b|[+]", re.I)
_TO = re.compile(r"\b(?:jadi|jd|menjadi|ke|to)\b", re.IGNORECASE)


class Amendment(Pricing):
    def __init__(self, marks: Marks, lines: Sequence[Line], day: date, currency: str | None, *, booking: bool) -> None:
        self._before = list(lines)
        _settle_roles(marks, lines)
        super().__init__(marks, day, booking=booking)
        if self._currency not in (None, currency or "IDR") or self._with("fx", "vat"):
            raise Refusal(self._judge.say(*_ANEW))
        self._currency = currency

    def changed(self) -> list[Line]:
        lines, prices = list(self._before), self._with(*PRICES)
        if len(prices) > 1:
            if len(lines) > 1:
                listed = " + ".join(map(self._spell, lines))
                go_on(self._judge, f"Should these replace {listed}?", f"Apakah ini menggantikan {listed}?")
            return self._treated(self._like(lines[0], self.lines()))
        others = self._numbers or self._marks.spans("partner", "date", "due", "acct", "ref")
        only_points = (others or names_a_treatment(self._marks)) and any(map(self._names, lines))
        if prices or self._with("qty") or (self._marks.spans("item") and not only_points):
            at = self._which(lines)
            lines[at] = self._line_changed(lines[at], alone=len(lines) == 1)
        if self._with("disc"):
            lines = [line.model_copy(update={"discount": Decimal(0)}) for line in lines if line.price > 0]
            lines = self._like(lines[0], self._discounted(lines), only_new=True)
        return self._agreed(self._treated(lines))

    def added(self) -> list[Line]:
        return [*self._before, *self._treated(self._like(self._before[0], self.lines()))]

    def _like(self, model: Line, lines: Sequence[Line], *, only_new: bool = False) -> list[Line]:
        same = {"ppn": model.ppn, "luxury": model.luxury, "account": model.account}
        return [line if only_new and line.price > 0 else line.model_copy(update=same) for line in lines]

    def _treated(self, lines: list[Line]) -> list[Line]:
        prices = self._with(*PRICES)
        if names_a_treatment(self._marks) or self._with("rate"):
            return treat(self._marks, lines, self._with("rate"), self._day, booking=self._booking, keeping=True)
        if prices and _TOTAL.search(self._marks.text) and [line.ppn for line in lines] == ["excluded"]:
            question = f"Does {prices[0].text} include PPN?", f"Apakah {prices[0].text} sudah termasuk PPN?"
            return [lines[0].model_copy(update={"ppn": "included"})] if self._judge.confirm(*question) else lines
        if lines[0].ppn == "included":
            self._marks.assume("As before, the price includes PPN.", "Seperti sebelumnya, harga sudah termasuk PPN.")
        elif lines[0].ppn == "none":
            self._marks.assume("As before, no PPN is charged.", "Seperti sebelumnya, tidak dikenai PPN.")
        return lines

    def _which(self, lines: Sequence[Line]) -> int:
        fitting = [at for at, line in enumerate(lines) if line.price > 0]
        if len(fitting) > 1:
            old = self._taken_back()
            named = [at for at in fitting if self._names(lines[at]) or {lines[at].price, lines[at].quantity} & old]
            figure = next(iter(self._with(*PRICES, "qty")), None)
            clause = re.split(r"[,;] ", self._marks.text[: figure.start])[-1] if figure else ""
            fitting = [at for at in named if shared(words_of(clause), lines[at].description)] or named or fitting
        if len(fitting) == 1:
            return fitting[0]
        options = {str(at): f"{at + 1}. {self._spell(lines[at])}" for at in fitting}
        return int(self._judge.choose("Which line changes?", "Baris mana yang diubah?", options))

    def _names(self, line: Line) -> bool:
        """Memory takes the item in "make the desks 5" for a new one, or misses it, so its words are looked for."""
        return bool(shared(words_of(self._marks.text), line.description))

    def _taken_back(self) -> set[Decimal]:
        numbers = (n for n in self._marks.numbers if self._marks.odds(n.start, n.end, {"old": "old"})["old"] > POSSIBLE)
        return {reading for number in numbers for reading in number.readings}

    def _line_changed(self, line: Line, *, alone: bool) -> Line:
        counts, items = self._with("qty"), self._marks.spans("item")
        quantity, price = self._quantity(counts) if counts else line.quantity, line.price
        priced = [(role, number) for role, number in self._numbers if role in PRICES]
        self._check_absolute()
        for role, number in priced:
            price = amount_of(self._judge, number)
            if quantity != 1 and role != "unit" and not self._is_each(line, role, number.text, price, quantity):
                description = f"{line.description} ({figure(quantity, self._judge.language)})".strip()
                line, quantity = line.model_copy(update={"description": description[:500]}), Decimal(1)
        if counts and not priced and line.quantity == 1:
            each = money(price, self._currency or "IDR")
            if re.search(r"\([\d.,]+\)$", line.description):
                go_on(self._judge, f"Is {each} the price of one?", f"Apakah {each} itu harga satuan?")
            self._marks.assume(f"{each} is the price of one.", f"{each} adalah harga satuan.")
        renamed = items and (alone or not (priced or counts)) and not (self._names(line) and (priced or counts))
        description = items[-1].text[:500] if renamed else line.description
        return line.model_copy(update={"price": price, "quantity": quantity, "description": description})

    def _is_each(self, line: Line, role: str, words: str, price: Decimal, quantity: Decimal) -> bool:
        old = self._taken_back()
        if line.price in old or subtotal(line) in old:
            return line.price in old
        each, whole = (1 / NEAR <= price / known <= NEAR for known in (line.price, line.price * quantity))
        if line.quantity != 1 and each and not whole and not _TOTAL.search(self._marks.text):
            self._marks.assume(f"{words} is the price of one.", f"{words} adalah harga satuan.")
            return True
        if self._with("qty") and role == "price":
            return False
        many = figure(quantity, self._judge.language)
        options = {"unit": self._judge.say("Of one", "Satuan"), "": self._judge.say("Of all", "Seluruhnya")}
        english = f"Is {words} the price of one, or of all {many}?"
        return bool(self._judge.choose(english, f"{words} itu harga satuan, atau untuk {many} seluruhnya?", options))

    def _check_absolute(self) -> None:
        for number in self._with(*PRICES, "qty"):
            before = self._marks.text[: number.start]
            by = [match for match in _BY.finditer(self._marks.text) if self._is_unmarked(*match.span())]
            if by and not _TO.search(before, min(by[0].end(), len(before))):
                go_on(
                    self._judge,
                    f"Is {number.text} the new figure itself, and not the difference?",
                    f"Apakah {number.text} itu angka barunya, bukan selisihnya?",
                )

    def _is_unmarked(self, start: int, end: int) -> bool:
        return self._marks.tagging.roles(start, end)[""] > 0.5


def _settle_roles(marks: Marks, lines: Sequence[Line]) -> None:
    """Memory reads "jadi 22" alone. The lines that are to change tell what it is."""
    counted = any(line.quantity != 1 for line in lines)
    known = {figure for line in lines for figure in (line.price, line.quantity) if figure != 1}
    for number in marks.numbers:
        odds, span = (
            marks.tagging.roles(number.start, number.end),
            marks.tagging.span_at("price", number.start, number.end),
        )
        alike = [other for other in marks.numbers if other.is_money == number.is_money and not other.percent]
        likely = sum(odds[tag] for tag in (*PRICES, "qty", "old"))
        if not span or number.percent or likely < 0.6 or next(iter(odds.values())) >= SURE:
            continue
        if known & set(number.readings) and any(not known & set(other.readings) for other in alike):
            tag = "old"
        elif odds["old"] > POSSIBLE:
            continue
        elif number.is_money:
            tag = "unit" if odds["unit"] > 0.5 and counted else "price"
        elif counted and (
            odds["qty"] > POSSIBLE
            or (min(number.readings, default=0) < LEAST_RUPIAH and not number.scale and odds["price"] < 0.8)
        ):
            tag = "qty"
        else:
            continue
        marks.tagging = marks.tagging.marked(span.first, span.last, tag)


_ANEW = (
    "I cannot change the currency, the exchange rate or the PPN amount alone. Please say the whole request.",
    "Mata uang, kurs atau nilai PPN tidak bisa diubah tersendiri. Mohon tulis permintaannya secara lengkap.",
)
