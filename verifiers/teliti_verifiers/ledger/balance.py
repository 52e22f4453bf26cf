"""Debit equals credit, with no plug line, and the totals are those of the lines."""

from collections.abc import Iterator

from teliti_verifiers.ledger.faults import Fault, Faults, amount_differs, money
from teliti_verifiers.ledger.stored import ZERO, Entry


def check_balance(entry: Entry) -> Faults:
    if not entry.lines:
        empty = Fault("no-lines", "It is posted but has no lines.", "Sudah diposting tetapi tidak memiliki baris.")
        return [empty] if entry.state == "posted" else None
    return [*_sides(entry), *_lines(entry), *_totals(entry), *_exchange_rate(entry)]


def _sides(entry: Entry) -> Iterator[Fault]:
    debit = sum((line.debit for line in entry.lines), ZERO)
    credit = sum((line.credit for line in entry.lines), ZERO)
    if debit != credit:
        left, right, gap = (money(amount, entry.company_currency) for amount in (debit, credit, abs(debit - credit)))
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


def _totals(entry: Entry) -> Iterator[Fault]:
    if not entry.is_invoice:
        return
    owed = sum((-entry.sign * line.amount for line in entry.lines if line.role == "payment_term"), ZERO)
    for expected in dict.fromkeys((owed, entry.untaxed + entry.tax)):
        if expected != entry.total:
            yield amount_differs("total-stale", ("The total", "Total"), expected, entry.total, entry.currency)


def _exchange_rate(entry: Entry) -> Iterator[Fault]:
    """Odoo takes a missing rate as 1, and no currency is on a par with the rupiah."""
    if entry.is_invoice and entry.is_foreign and entry.company_currency.code == "IDR" and entry.exchange_rate == 1:
        code = entry.currency.code
        yield Fault(
            "exchange-rate-missing",
            f"It is booked at Rp1 for 1 {code}, so its exchange rate is missing.",
            f"Dibukukan dengan kurs Rp1 per 1 {code}, berarti kursnya belum diisi.",
        )
