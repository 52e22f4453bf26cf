"""Debit equals credit, with no plug line, and the totals are those of the lines."""

from collections.abc import Iterator
from decimal import Decimal

from teliti_verifiers.ledger.faults import Fault, Faults, amount_differs, money
from teliti_verifiers.ledger.stored import ZERO, Currency, Entry

# The lines that Odoo adds up to an invoice's totals. Cash rounding counts as tax where it books one.
UNTAXED_ROLES = ("product", "non_deductible_product", "non_deductible_product_total")
TAX_ROLES = ("tax", "non_deductible_tax")


def check_balance(entry: Entry) -> Faults:
    if not entry.lines:
        empty = Fault("no-lines", "It is posted but has no lines.", "Sudah diposting tetapi tidak memiliki baris.")
        return [empty] if entry.state == "posted" else None
    debit = sum((line.debit for line in entry.lines), ZERO)
    credit = sum((line.credit for line in entry.lines), ZERO)
    faults = [*check_sides(debit, credit, entry.company_currency), *_lines(entry)]
    # Lines that do not add up give no total to hold the stored one against.
    sound = all(fault.rule == "plug-line" for fault in faults)
    return [*faults, *(_stale_total(entry) if sound else ()), *_exchange_rate(entry)]


def check_sides(debit: Decimal, credit: Decimal, currency: Currency) -> Iterator[Fault]:
    if debit != credit:
        left, right, gap = (money(amount, currency) for amount in (debit, credit, abs(debit - credit)))
        yield Fault(
            "unbalanced",
            f"Debit is {left} and credit is {right}: a difference of {gap}.",
            f"Debit {left} dan kredit {right}: selisih {gap}.",
            expected=debit,
            found=credit,
        )


def _lines(entry: Entry) -> Iterator[Fault]:
    for number, line in enumerate(entry.lines, 1):
        if line.balance != line.debit - line.credit:
            what = (f"The balance of line {number}", f"Saldo baris {number}")
            expected = line.debit - line.credit
            yield amount_differs("line-inconsistent", what, expected, line.balance, entry.company_currency, number)
        if line.plug and line.balance:
            gap = money(abs(line.balance), entry.company_currency)
            yield Fault(
                "plug-line",
                f"It balances only because Odoo added a balancing line of {gap}.",
                f"Jurnal seimbang hanya karena Odoo menambahkan baris penyeimbang sebesar {gap}.",
                number,
                expected=ZERO,
                found=line.balance,
            )


def _stale_total(entry: Entry) -> Iterator[Fault]:
    """Only the first stored total that is wrong, as the others mostly follow from it."""
    for what, expected, found, currency in _totals(entry):
        if found is not None and expected != found:
            yield amount_differs("total-stale", what, expected, found, currency)
            return


def _totals(entry: Entry) -> Iterator[tuple[tuple[str, str], Decimal, Decimal | None, Currency]]:
    if entry.is_invoice:
        counted = [line for line in entry.lines if line.role in (*UNTAXED_ROLES, *TAX_ROLES, "rounding")]
        total = sum((entry.sign * line.amount for line in counted), ZERO)
        tax = sum((entry.sign * line.amount for line in counted if line.role in TAX_ROLES or line.tax), ZERO)
        owed = sum((-entry.sign * line.amount for line in entry.lines if line.role == "payment_term"), ZERO)
        yield ("The total", "Total"), owed, entry.total, entry.currency
        yield ("The total", "Total"), total, entry.total, entry.currency
        yield ("The total of taxes", "Total pajak"), tax, entry.tax, entry.currency
        yield ("The total before tax", "Total sebelum pajak"), total - tax, entry.untaxed, entry.currency
        signed = -sum((line.balance for line in counted), ZERO)
    else:
        signed = sum((line.debit for line in entry.lines), ZERO)
        if not entry.is_foreign and not any(line.foreign for line in entry.lines):
            yield ("The total", "Total"), signed, entry.total, entry.currency
    yield ("The total in reports", "Total di laporan"), signed, entry.signed_total, entry.company_currency


def _exchange_rate(entry: Entry) -> Iterator[Fault]:
    """Odoo takes a missing rate as 1. Some currencies are on a par with each other, but none with the rupiah."""
    home = entry.company_currency
    if entry.is_invoice:
        codes = [entry.currency.code] * (entry.is_foreign and entry.exchange_rate == 1)
    else:
        codes = [line.foreign for line in entry.lines if line.foreign and line.balance and line.amount == line.balance]
    for code in codes[:1]:
        one = money(Decimal(1), home)
        yield Fault(
            "exchange-rate-missing",
            f"It is booked at {one} for 1 {code}, so its exchange rate is missing.",
            f"Dibukukan dengan kurs {one} per 1 {code}, berarti kursnya belum diisi.",
            severity="error" if "IDR" in (code, home.code) else "warning",
        )
