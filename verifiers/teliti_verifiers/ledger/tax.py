"""Each tax equals its base times its rate, and PPN has the rate of the document's date."""

import datetime
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal

from teliti_verifiers.ledger.faults import Fault, Faults, amount_differs
from teliti_verifiers.ledger.rates import PERIODS, Period, period_of, rate_on
from teliti_verifiers.ledger.stored import ZERO, Entry, StoredLine, Tax

TOLERANCE = Decimal(1)
# Below this are the zero rate and the sectors with a fixed rate of their own, such as 1.1% for freight.
LOWEST_GENERAL_RATE = Decimal(10)
# PER-1/PJ/2025 tolerated 12% of the full price in these months.
TRANSITION = (datetime.date(2025, 1, 1), datetime.date(2025, 3, 31))


def check_tax(entry: Entry) -> Faults:
    return _check(entry, _taxes(entry))


def check_ppn(entry: Entry) -> Faults:
    return _check(entry, [tax for tax in _taxes(entry) if tax.ppn])


def _taxes(entry: Entry) -> list[Tax]:
    return list(dict.fromkeys(tax for line in entry.lines for tax in (*line.taxes, line.tax) if tax))


def _check(entry: Entry, taxes: list[Tax]) -> Faults:
    percentages = {tax: tax.percent for tax in taxes if tax.percent is not None}
    if not percentages:
        return None
    return [
        fault
        for tax, percent in percentages.items()
        for fault in (*_amount(entry, tax, percent), *_rate(entry, tax, percent))
    ]


def tolerance(entry: Entry, lines: int) -> Decimal:
    """What one tax may be off by, in the document's currency: Rp1, or what rounding each line can add up to."""
    if entry.currency.code == "IDR":
        return max(TOLERANCE, lines * entry.currency.unit / 2)
    return (lines + 1) * entry.currency.unit


def _bases(entry: Entry, tax: Tax) -> list[StoredLine]:
    return [line for line in entry.lines if tax in line.taxes and line.role != "rounding"]


def _amount(entry: Entry, tax: Tax, percent: Decimal) -> Iterator[Fault]:
    """A Pemungut tax nets to nil, so the parts that add and the parts that subtract are compared apart."""
    bases = _bases(entry, tax)
    base = sum((line.balance for line in bases), ZERO)
    sign = entry.sign if entry.is_invoice else (-1 if base < 0 else 1)
    allowed = tolerance(entry, len(bases))
    if entry.is_foreign:
        allowed = allowed * entry.exchange_rate + TOLERANCE
    booked = [line for line in entry.lines if line.tax == tax and line.role != "rounding"]
    for adds in (True, False):
        share = sum((share for share in tax.shares if (share > 0) == adds), ZERO)
        expected = (sign * base * percent / 100 * share).quantize(entry.company_currency.unit, ROUND_HALF_UP)
        found = sum((sign * line.balance for line in booked if (line.share > 0) == adds), ZERO)
        if abs(expected - found) > allowed:
            what = ("PPN", "PPN") if tax.ppn else (f"The tax {tax.name}", f"Pajak {tax.name}")
            yield amount_differs("tax-differs", what, expected, found, entry.company_currency)
            return


def _rate(entry: Entry, tax: Tax, percent: Decimal) -> Iterator[Fault]:
    date = entry.tax_date
    # A credit note or a journal entry may correct an earlier sale, at the rate of that time.
    corrects = entry.type.endswith("_refund") or not entry.is_invoice
    periods = [period for period in PERIODS if period.start <= date] if corrects else [period_of(date)]
    if any(is_lawful(tax, period) for period in periods):
        return
    lawful = rate_on(date, bool(tax.luxury)).effective
    base = abs(sum((line.balance for line in _bases(entry, tax)), ZERO))
    expected, found = ((base * p / 100).quantize(entry.company_currency.unit, ROUND_HALF_UP) for p in (lawful, percent))
    amounts = amount_differs("", ("PPN", "PPN"), expected, found, entry.company_currency)
    charged = f"{percent.normalize():f}"
    yield Fault(
        "rate-wrong-for-date",
        f"On {date} PPN was {lawful}% of the price, not {charged}%. {amounts.english}",
        f"Pada {date} PPN adalah {lawful}% dari harga, bukan {charged}%. {amounts.indonesian}",
        severity="warning" if percent == 12 and TRANSITION[0] <= date <= TRANSITION[1] else "error",
        expected=expected,
        found=found,
    )


def is_lawful(tax: Tax, period: Period) -> bool:
    if not tax.ppn or tax.percent is None or tax.percent < LOWEST_GENERAL_RATE:
        return True
    ordinary, luxury = [period.ordinary], [period.luxury, period.luxury_to_end_consumer]
    rates = {False: ordinary, True: luxury, None: ordinary + luxury}[tax.luxury]
    return any(rate.effective == tax.percent for rate in rates)
