"""Amounts, partner, direction, dates and state are those that were asked for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal

from teliti_verifiers.ledger.asked import Asked, AskedEntry, AskedInvoice, AskedPosting
from teliti_verifiers.ledger.faults import Fault, Faults, amount_differs, money, value_differs
from teliti_verifiers.ledger.pricing import is_total_given, total_worth, worth
from teliti_verifiers.ledger.stored import ZERO, Entry
from teliti_verifiers.ledger.tax import TOLERANCE, tolerance

_NAMES = {
    "state-differs": ("The state", "Status"),
    "direction-differs": ("The kind of document", "Jenis dokumen"),
    "partner-differs": ("The partner's id", "ID rekanan"),
    "date-differs": ("The date", "Tanggal"),
    "date-moved": ("The accounting date", "Tanggal akuntansi"),
    "due-date-differs": ("The due date", "Jatuh tempo"),
    "reference-differs": ("The reference", "Referensi"),
    "currency-differs": ("The currency", "Mata uang"),
    "lines-differ": ("The number of lines", "Jumlah baris"),
}


def check_request(entry: Entry, calls: Sequence[Asked]) -> Faults:
    if not calls:
        return None
    posting = any(isinstance(asked, AskedPosting) for asked in calls)
    faults = list(_same("state-differs", "posted" if posting and not entry.awaiting_approval else "draft", entry.state))
    for asked in calls:
        faults += _same("date-moved", asked.accounting_date, entry.date)
        match asked:
            case AskedInvoice():
                faults += [*_heading(entry, asked), *_invoice_lines(entry, asked), *_amounts(entry, asked)]
            case AskedEntry():
                faults += _entry(entry, asked)
            case AskedPosting():
                faults += _posting(entry, asked)
    return list(dict.fromkeys(faults))


def _same(rule: str, expected: object, found: object) -> Iterator[Fault]:
    if expected != found:
        yield value_differs(rule, _NAMES[rule], expected, found)


def _heading(entry: Entry, asked: AskedInvoice) -> Iterator[Fault]:
    yield from _same("direction-differs", asked.type, entry.type)
    yield from _same("partner-differs", asked.partner_id, entry.partner and entry.partner.id)
    yield from _same("date-differs", asked.date, entry.invoice_date)
    yield from _same("due-date-differs", asked.due_date or entry.due_date, entry.due_date)
    yield from _same("reference-differs", asked.reference, entry.reference)
    yield from _same("currency-differs", asked.currency, entry.currency.code)


def _invoice_lines(entry: Entry, asked: AskedInvoice) -> Iterator[Fault]:
    products = [(number, line) for number, line in enumerate(entry.lines, 1) if line.role == "product"]
    if len(products) != len(asked.lines):
        yield from _same("lines-differ", len(asked.lines), len(products))
        return
    unit = entry.currency.unit
    for (number, line), wanted in zip(products, asked.lines, strict=True):
        base = worth(wanted, asked.date, asked.end_consumer).base.quantize(unit, ROUND_HALF_UP)
        # Odoo spreads the rounding of a sum over its lines, the largest first.
        if abs(base - entry.sign * line.amount) > (len(products) + 1) * unit:
            what = (f"Line {number}", f"Baris {number}")
            yield amount_differs("line-differs", what, base, entry.sign * line.amount, entry.currency, number)
        code = line.account and line.account.code
        if wanted.account and wanted.account != code:
            what = (f"The account of line {number}", f"Akun baris {number}")
            yield value_differs("account-differs", what, wanted.account, code, number)
        if [tax.ppn for tax in line.taxes] != ([] if wanted.ppn == "none" else [True]):
            what = (f"The tax of line {number}", f"Pajak baris {number}")
            names = ", ".join(tax.name for tax in line.taxes)
            yield value_differs("taxes-differ", what, "" if wanted.ppn == "none" else "PPN", names, number)


def _amounts(entry: Entry, asked: AskedInvoice) -> Iterator[Fault]:
    """A total that the user gave is kept to the sen. One that comes of adding PPN may be off as far as the PPN may."""
    exact = total_worth(asked.lines, asked.date, asked.end_consumer)
    unit, count = entry.currency.unit, len(asked.lines)
    allowed = len({line.luxury for line in asked.lines if line.ppn != "none"}) * tolerance(entry, count)
    total_slack = ZERO if is_total_given(asked.lines, unit) else allowed + count * unit
    for rule, what, unrounded, found, slack in [
        ("base-differs", ("The price before PPN", "Harga sebelum PPN"), exact.base, entry.untaxed, count * unit),
        ("ppn-differs", ("PPN", "PPN"), exact.ppn, entry.ppn, allowed),
        ("total-differs", ("The total", "Total"), exact.base + exact.ppn, entry.total, total_slack),
    ]:
        if abs((expected := unrounded.quantize(unit, ROUND_HALF_UP)) - found) > slack:
            yield amount_differs(rule, what, expected, found, entry.currency)
    if entry.is_foreign:
        yield from _converted(entry, asked.exchange_rate, count)


def _converted(entry: Entry, rate: Decimal, count: int) -> Iterator[Fault]:
    expected = (entry.total * rate).quantize(entry.company_currency.unit, ROUND_HALF_UP)
    found = sum((-entry.sign * line.balance for line in entry.lines if line.role == "payment_term"), ZERO)
    if abs(expected - found) > (count + 1) * entry.currency.unit * rate + TOLERANCE:
        what = ("The converted total", "Total setelah dikonversi")
        yield amount_differs("exchange-rate-differs", what, expected, found, entry.company_currency)


def _entry(entry: Entry, asked: AskedEntry) -> Iterator[Fault]:
    yield from _same("direction-differs", "entry", entry.type)
    yield from _same("reference-differs", asked.reference, entry.reference)
    wanted = Counter((line.account, line.debit - line.credit, line.partner_id) for line in asked.lines)
    stored = Counter(
        (line.account.code if line.account else "", line.balance, line.partner.id if line.partner else None)
        for line in entry.lines
    )
    for surplus, english, indonesian in [
        (wanted - stored, "The entry lacks the line", "Jurnal tidak memuat baris"),
        (stored - wanted, "Nobody asked for the line", "Tidak ada permintaan untuk baris"),
    ]:
        for account, balance, _partner in surplus:
            amount = money(abs(balance), entry.company_currency)
            side = ("debit", "debit") if balance > 0 else ("credit", "kredit")
            yield Fault(
                "lines-differ",
                f"{english} {account}, {side[0]} {amount}.",
                f"{indonesian} {account}, {side[1]} {amount}.",
            )


def _posting(entry: Entry, asked: AskedPosting) -> Iterator[Fault]:
    yield from _same("partner-differs", asked.partner_id, entry.partner and entry.partner.id)
    if entry.total != asked.total:
        yield amount_differs("total-changed", ("The total", "Total"), asked.total, entry.total, entry.currency)
