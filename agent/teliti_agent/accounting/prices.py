"""Put a request's prices, quantities, items and discounts together as lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from teliti_agent.accounting.amounts import Number, figure, money
from teliti_agent.accounting.doubts import amount_of, ask_amount, choose_amount, go_on
from teliti_agent.accounting.marks import PRICES, Marks
from teliti_agent.accounting.measures import counted_in, is_pack, names_a_pack, priced_per, same
from teliti_agent.accounting.numerals import from_figures
from teliti_agent.accounting.records import Line
from teliti_agent.accounting.treatment import treat
from teliti_agent.rules import Refusal
from teliti_verifiers.ledger.rates import rate_on

SEN = Decimal("0.01")
TAGS = {
    **{tag: tag for tag in (*PRICES, "qty", "total", "disc", "rate", "vat", "fx")},
    **{"vague": "price", "dramt": "price", "cramt": "price", "same": "total"},
}


@dataclass(frozen=True)
class Prices:
    """`ppn` is the amount of PPN that the request itself states."""

    lines: list[Line]
    currency: str | None
    exchange_rate: Decimal | None
    ppn: Decimal | None


class Pricing:
    def __init__(self, marks: Marks, day: date, *, booking: bool) -> None:
        self._marks, self._judge, self._day, self._booking = marks, marks.judge, day, booking
        self._numbers = marks.numbers_by_role(TAGS)
        if not self._with(*PRICES):
            self._numbers = [("price" if role == "total" else role, number) for role, number in self._numbers]
        currencies = {number.currency for number in self._with(*PRICES, "disc")} - {None}
        if len(currencies) > 1:
            raise Refusal(self._judge.say("One document has one currency.", "Satu dokumen hanya bisa satu mata uang."))
        self._currency = next(iter(currencies), None)

    def read(self) -> Prices:
        ppn = next((amount_of(self._judge, number) for number in self._with("vat")), None)
        if ppn and not self._with(*PRICES) and not self._booking:
            lines = [Line(price=(ppn * 100 / rate_on(self._day).effective).quantize(SEN))]
        else:
            lines = self._agreed(treat(self._marks, self.lines(), self._with("rate"), self._day, booking=self._booking))
        rate = next((amount_of(self._judge, number) for number in self._with("fx")), None)
        return Prices(lines, self._currency, rate, ppn)

    def lines(self) -> list[Line]:
        prices = [(role, number) for role, number in self._numbers if role in PRICES]
        items = self._items([number for _, number in prices])
        counts = self._counts(prices)
        if not prices:
            each = bool(counts[0])
            price = ask_amount(self._judge, *(_EACH if each else ("What is the amount?", "Berapa jumlahnya?")))
            return self._discounted([Line(description=items[0], price=price, quantity=self._quantity(counts[0]))])
        lines = [self._line(*price, *rest) for price, *rest in zip(prices, items, counts, strict=True)]  # type: ignore[arg-type]
        if self._booking and len(lines) > 1 and not all(items):
            listed = "".join(f"\n{self._spell(line)}" for line in lines)
            go_on(self._judge, f"Are these the lines?{listed}", f"Apakah ini baris-barisnya?{listed}")
        elif len(lines) > 1 or lines[0].quantity != 1:
            listed = " + ".join(map(self._spell, lines))
            self._marks.assume(f"Read as {listed}.", f"Dibaca {listed}.")
        return self._discounted(lines)

    def _with(self, *roles: str) -> list[Number]:
        return [number for role, number in self._numbers if role in roles]

    def _items(self, prices: Sequence[Number]) -> list[str]:
        spans = self._marks.spans("item")
        if prices and len(spans) == len(prices):
            return [span.text[:500] for span in spans]
        items: list[list[str]] = [[] for _ in prices] or [[]]
        for span in spans:
            before = sum(price.start < self._marks.bounds(span)[0] for price in prices)
            items[min(before, len(items) - 1)].append(span.text)
        return [", ".join(texts)[:500] for texts in items]

    def _counts(self, prices: Sequence[tuple[str, Number]]) -> list[list[Number]]:
        """The quantities that belong to each price."""
        counts, each = self._with("qty"), [at for at, (role, _) in enumerate(prices) if role != "price"]
        found: list[list[Number]] = [[] for _ in prices] or [[]]
        for position, count in enumerate(counts):
            before = sum(price.start < count.start for _, price in prices)
            at = each[position] if len(each) == len(counts) else min(before, len(found) - 1)
            if len(prices) > 1 and (at not in (before - 1, before) or len(counts) > len(prices)):
                raise Refusal(self._judge.say(*_ONE_PER_LINE))
            found[at].append(count)
        return found

    def _line(self, role: str, number: Number, item: str, counts: Sequence[Number]) -> Line:
        price, quantity = amount_of(self._judge, number), self._quantity(counts)
        if self._miscounted(role, number, counts[0]) if counts else self._uncounted(role, number):
            role, each = "unit", number.text + (f"/{per}" if (per := priced_per(self._marks.text, number)) else "")
            quantity = ask_amount(self._judge, f"How many at {each}?", f"Berapa banyak @ {each}?")
        if role == "maybe" and quantity != 1:
            many = figure(quantity, self._judge.language)
            role = self._judge.choose(
                f"Is {number.text} the price of one, or of all {many}?",
                f"{number.text} itu harga satuan, atau harga untuk {many} seluruhnya?",
                {"unit": self._judge.say("Of one", "Satuan"), "price": self._judge.say("Of all", "Seluruhnya")},
            )
        if role == "price" and quantity != 1:
            item, quantity = f"{item} ({figure(quantity, self._judge.language)})".strip()[:500], Decimal(1)
        return Line(description=item, price=price, quantity=quantity)

    def _uncounted(self, role: str, price: Number) -> bool:
        """Whether this is the price of one, of which the request has more than memory found."""
        text, per = self._marks.text, priced_per(self._marks.text, price)
        unused = (each for each in self._marks.numbers if self._marks.tagging.roles(each.start, each.end)[""] > 0.5)
        if per and any(same(per, counted_in(text, number)) for number in unused):
            return True
        of_one = role == "unit" or (role == "maybe" and self._marks.odds(price.start, price.end, TAGS)["unit"] > 0.5)
        return of_one and (self._booking or (names_a_pack(text) and not is_pack(per)))

    def _miscounted(self, role: str, price: Number, count: Number) -> bool:
        """Whether the count is of another measure than the price, as two dozen are at a price for each."""
        text = self._marks.text
        per, counted = priced_per(text, price), counted_in(text, count)
        if per and counted:
            return not same(per, counted)
        # "5 lusin @ 36.000" is how a receipt gives the price of a dozen.
        return (
            role != "price" and is_pack(counted) and not re.fullmatch(r" ?\w+ ?[@x×] ?", text[count.end : price.start])
        )

    def _quantity(self, counts: Sequence[Number]) -> Decimal:
        if not counts:
            return Decimal(1)
        readings = counts[0].readings
        if len(counts[0].scale) == 1 and (figures := re.match(r"[\d.,]+(?= ?[mt])", counts[0].text, re.IGNORECASE)):
            readings = from_figures(figures[0])  # Metres and tonnes are no scale.
        if len(counts) == len(readings) == 1 and readings[0] > 0 and not counts[0].rough:
            return readings[0]
        words = " × ".join(count.text for count in counts)
        return ask_amount(self._judge, f"What quantity is “{words}”?", f"Berapa kuantitas “{words}”?")

    def _discounted(self, lines: list[Line]) -> list[Line]:
        if not (discounts := self._with("disc")):
            return lines
        discount = discounts[0]
        if len(discounts) > 1 or (discount.percent and not 0 < min(discount.readings, default=0) < 100):
            raise Refusal(self._judge.say(*_ONE_DISCOUNT))
        if len(lines) > 1 and discount.percent:
            words = discount.text
            go_on(self._judge, f"Does the {words} discount apply to every line?", f"Diskon {words} untuk semua baris?")
        self._marks.assume(
            f"A discount of {discount.text} comes off the whole.", f"Diskon {discount.text} mengurangi keseluruhan."
        )
        if discount.percent:
            return [line.model_copy(update={"discount": discount.readings[0]}) for line in lines]
        amount = amount_of(self._judge, discount)
        if amount >= sum(map(subtotal, lines)):
            raise Refusal(self._judge.say(*_ONE_DISCOUNT))
        return [*lines, Line(description=self._judge.say("Discount", "Diskon"), price=-amount)]

    def _agreed(self, lines: list[Line]) -> list[Line]:
        """Hold the lines against each sum that the request states, and each amount that it gives twice."""
        given = sum(map(subtotal, lines), Decimal(0))
        factors = [100 + rate_on(self._day, luxury=line.luxury).effective * (line.ppn == "excluded") for line in lines]
        taxed = sum(subtotal(line) * factor / 100 for line, factor in zip(lines, factors, strict=True))
        known = [given, taxed, *(line.price for line in lines), *map(subtotal, lines)]
        for number in self._with("total"):
            if any(abs(reading - amount) <= 1 for reading in number.readings for amount in known):
                continue
            sums = money(given, self._currency or "IDR")
            english = f"“{number.text}” does not agree with {sums}."
            indonesian = f"“{number.text}” tidak sama dengan {sums}."
            if len(lines) > 1 or lines[0].price != given:
                go_on(self._judge, f"{english} Go by the lines?", f"{indonesian} Ikuti rincian barisnya?")
                continue
            question = f"{english} Which is right?", f"{indonesian} Mana yang benar?"
            price = choose_amount(self._judge, *question, [given, *number.readings], self._currency or "IDR")
            lines = [lines[0].model_copy(update={"price": price})]
        return lines

    def _spell(self, line: Line) -> str:
        many = f"{figure(line.quantity, self._judge.language)} × " if line.quantity != 1 else ""
        return f"{line.description} {many}{money(line.price, self._currency or 'IDR')}".strip()


def subtotal(line: Line) -> Decimal:
    return line.price * line.quantity * (100 - line.discount) / 100


_EACH = "What is the price of one?", "Berapa harga satuannya?"
_ONE_PER_LINE = (
    "I cannot tell which quantity goes with which price. Write one item on each line, such as “3 desks @ 900.000”.",
    "Tidak jelas kuantitas mana untuk harga mana. Tulis satu barang per baris, misalnya “3 meja @ 900.000”.",
)
_ONE_DISCOUNT = (
    "I can take off one discount, smaller than the price. Give the prices after discount instead.",
    "Saya hanya bisa mengurangkan satu diskon, yang lebih kecil dari harga. Tulis saja harga setelah diskon.",
)
