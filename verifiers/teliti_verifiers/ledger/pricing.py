"""What the lines of a request come to, unrounded, and the check of a calculation against that."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

from teliti_verifiers.ledger.asked import AskedLine, Calculation
from teliti_verifiers.ledger.faults import Faults, amount_differs, value_differs
from teliti_verifiers.ledger.rates import HALF_UP_FROM, rate_on
from teliti_verifiers.ledger.stored import SEN, ZERO, Currency


@dataclass(frozen=True)
class Worth:
    base: Decimal
    dpp: Decimal
    ppn: Decimal


def worth(line: AskedLine, date: datetime.date, end_consumer: bool) -> Worth:
    stated = line.price * line.quantity * (100 - line.discount) / 100
    if line.ppn == "none":
        return Worth(stated, ZERO, ZERO)
    rate = rate_on(date, line.luxury, end_consumer)
    ppn = stated * rate.effective / (100 + rate.effective if line.ppn == "included" else 100)
    return Worth(stated - ppn if line.ppn == "included" else stated, ppn * 100 / rate.percent, ppn)


def total_worth(lines: Sequence[AskedLine], date: datetime.date, end_consumer: bool) -> Worth:
    each = [worth(line, date, end_consumer) for line in lines]
    return Worth(sum((w.base for w in each), ZERO), sum((w.dpp for w in each), ZERO), sum((w.ppn for w in each), ZERO))


def is_total_given(lines: Sequence[AskedLine], unit: Decimal) -> bool:
    """Whether the total follows from the user's own figures, with no PPN to add and nothing to round."""
    return all(
        line.ppn != "excluded" and line.price * line.quantity * (100 - line.discount) / 100 % unit == 0
        for line in lines
    )


def check_calculation(given: Calculation) -> Faults:
    exact = total_worth(given.lines, given.date, given.end_consumer)
    # Each kind of line is rounded once.
    slack = len({(line.ppn, line.luxury) for line in given.lines}) * SEN
    total_slack = ZERO if is_total_given(given.lines, SEN) else slack
    whole = given.ppn.quantize(Decimal(1), ROUND_HALF_UP if given.date >= HALF_UP_FROM else ROUND_DOWN)
    figures = [
        ("base-differs", ("The price before PPN", "Harga sebelum PPN"), exact.base, given.base, slack),
        ("dpp-differs", ("The DPP", "DPP"), exact.dpp, given.dpp, slack),
        ("tax-differs", ("PPN", "PPN"), exact.ppn, given.ppn, slack),
        ("tax-differs", ("PPN in whole rupiah", "PPN dalam rupiah penuh"), whole, given.whole_ppn, ZERO),
        ("sum-differs", ("The total", "Total"), exact.base + exact.ppn, given.total, total_slack),
        ("sum-differs", ("The price plus PPN", "Harga ditambah PPN"), given.total, given.base + given.ppn, ZERO),
    ]
    faults = [
        amount_differs(rule, what, expected, found, Currency())
        for rule, what, unrounded, found, allowed in figures
        if abs((expected := unrounded.quantize(SEN, ROUND_HALF_UP)) - found) > allowed
    ]
    if given.rate != (rate := rate_on(given.date).percent):
        faults.append(value_differs("rate-wrong-for-date", ("The rate", "Tarif"), f"{rate}%", f"{given.rate}%"))
    return faults
