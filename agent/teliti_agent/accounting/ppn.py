"""PPN on a list of lines, in Decimal."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

from teliti_agent.accounting.records import LARGEST, Line, Ppn, Treatment
from teliti_verifiers.ledger.rates import HALF_UP_FROM, Rate, period_of, rate_on

SEN = Decimal("0.01")
ZERO = Decimal(0)


def rounded(amount: Decimal, unit: Decimal = SEN) -> Decimal:
    return amount.quantize(unit, ROUND_HALF_UP) + 0  # Adding 0 turns -0.00 into 0.00.


def whole_rupiah(amount: Decimal, date: datetime.date) -> Decimal:
    return amount.quantize(Decimal(1), ROUND_HALF_UP if date >= HALF_UP_FROM else ROUND_DOWN) + 0


def stated(line: Line) -> Decimal:
    """The line's amount as it was given, with or without PPN in it."""
    return line.price * line.quantity * (1 - line.discount / 100)


def is_too_large(lines: Sequence[Line]) -> bool:
    return sum(abs(line.price * line.quantity) for line in lines) >= LARGEST


def depends_on_buyer(lines: Sequence[Line], date: datetime.date) -> bool:
    """Whether the rate depends on the buyer being an end consumer."""
    period = period_of(date)
    return period.luxury != period.luxury_to_end_consumer and any(line.luxury and line.ppn != "none" for line in lines)


def rate_of(line: Line, date: datetime.date, end_consumer: bool = False) -> Rate | None:
    return None if line.ppn == "none" else rate_on(date, line.luxury, end_consumer)


def line_bases(
    lines: Sequence[Line], date: datetime.date, end_consumer: bool = False, unit: Decimal = SEN
) -> list[Decimal]:
    """Each line's price before PPN. The running sum is what is rounded, so that many lines cannot drift from it."""
    running: dict[tuple[Treatment, Rate | None], Decimal] = defaultdict(Decimal)
    bases = []
    for line in lines:
        kind = (line.ppn, rate_of(line, date, end_consumer))
        before = _base(running[kind], *kind)
        running[kind] += stated(line)
        bases.append(rounded(_base(running[kind], *kind), unit) - rounded(before, unit))
    return bases


def calculate_ppn(lines: Sequence[Line], date: datetime.date, end_consumer: bool = False, unit: Decimal = SEN) -> Ppn:
    """Where a price includes PPN, the price is kept and PPN is the remainder."""
    sums: dict[tuple[Treatment, Rate | None], Decimal] = defaultdict(Decimal)
    for line in lines:
        sums[line.ppn, rate_of(line, date, end_consumer)] += stated(line)
    base = dpp = ppn = rounded(ZERO, unit)
    for (treatment, rate), amount in sums.items():
        exact = _base(amount, treatment, rate)
        base += rounded(exact, unit)
        if rate:
            dpp += rounded(exact * rate.twelfths / 12, unit)
            remainder = rounded(amount, unit) - rounded(exact, unit)
            ppn += remainder if treatment == "included" else rounded(exact * rate.effective / 100, unit)
    percent = rate_on(date).percent
    return Ppn(
        base=base, dpp=dpp, rate=percent, ppn=ppn, total=base + ppn, whole_ppn=whole_rupiah(ppn, date), date=date
    )


def unit_price(line: Line, base: Decimal, unit: Decimal = SEN) -> Decimal:
    """The price with the fewest decimals at which the line's quantity and discount come to `base`."""
    units = line.quantity * (1 - line.discount / 100)
    if not units:
        return line.price
    prices = (rounded(base / units, unit.scaleb(-extra)) for extra in range(10))
    return next((price for price in prices if abs(price * units - base) < unit / 100), base / units)


def _base(amount: Decimal, treatment: Treatment, rate: Rate | None) -> Decimal:
    return amount / (1 + rate.effective / 100) if rate and treatment == "included" else amount
