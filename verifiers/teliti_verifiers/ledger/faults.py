"""What a check finds, worded in English and Indonesian."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from teliti_verifiers.findings import Severity
from teliti_verifiers.ledger.stored import SEN, Currency


@dataclass(frozen=True)
class Fault:
    rule: str
    english: str
    indonesian: str
    line: int = 0
    severity: Severity = "error"
    expected: Decimal | None = None
    found: Decimal | None = None
    currency: str = ""
    """The code of the amounts' currency. Without one, the company's."""


Faults = Sequence[Fault] | None
"""None where a check has nothing to look at."""


def money(amount: Decimal, currency: Currency) -> str:
    """Rupiah are written Rp1.250.000,50 in both languages."""
    digits = f"{abs(amount).quantize(SEN, ROUND_HALF_UP):,}".removesuffix(".00")
    sign = "-" if amount < 0 else ""
    if currency.code == "IDR":
        return f"{sign}Rp{digits.translate(str.maketrans(',.', '.,'))}"
    return f"{sign}{currency.code} {digits}"


def amount_differs(
    rule: str, what: tuple[str, str], expected: Decimal, found: Decimal, currency: Currency, line: int = 0
) -> Fault:
    """`what` names the amount, in English and in Indonesian."""
    want, have, gap = (money(amount, currency) for amount in (expected, found, abs(expected - found)))
    return Fault(
        rule,
        f"{what[0]} is {have} but should be {want}: a difference of {gap}.",
        f"{what[1]} tercatat {have}, seharusnya {want}: selisih {gap}.",
        line,
        expected=expected,
        found=found,
        currency=currency.code,
    )


def value_differs(rule: str, what: tuple[str, str], expected: object, found: object, line: int = 0) -> Fault:
    want, have = expected or "-", found or "-"
    return Fault(
        rule, f"{what[0]} is {have} but should be {want}.", f"{what[1]} tercatat {have}, seharusnya {want}.", line
    )
