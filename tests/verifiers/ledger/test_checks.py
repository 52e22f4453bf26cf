from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from teliti_verifiers.ledger import CHECKS, Subject, verify
from teliti_verifiers.ledger.asked import AskedEntry, AskedEntryLine, AskedInvoice, AskedLine, AskedPosting, Calculation
from teliti_verifiers.ledger.stored import Account, Currency, Entry, Partner, StoredLine, Tax

DAY = date(2025, 6, 2)
PPN = Tax(1, "PPN", Decimal(11), ppn=True)
ABC, XYZ = Partner(7, "PT ABC", 7), Partner(8, "PT XYZ", 8)
SALES, OUTPUT, RECEIVABLE = Account("4", "income"), Account("2", "liability_current"), Account("1", "asset_receivable")
ASKED = AskedInvoice("out_invoice", 7, (AskedLine(Decimal(1_000_000)),), DAY, DAY)


def booked(role, account, balance, **more):
    balance = Decimal(balance)
    return StoredLine(role, account, max(balance, 0), max(-balance, 0), balance, balance, **{"partner": ABC, **more})


def invoice(ppn=110_000, tax=PPN, base=1_000_000, **changes):
    base, ppn = Decimal(base), Decimal(ppn)
    lines = (
        booked("product", SALES, -base, taxes=(tax,)),
        booked("tax", OUTPUT, -ppn, tax=tax),
        booked("payment_term", RECEIVABLE, base + ppn),
    )
    return replace(Entry("INV/1", "out_invoice", "draft", DAY, lines, base, ppn, base + ppn, ABC, DAY), **changes)


def with_line(number, **changes):
    lines = list(invoice().lines)
    lines[number - 1] = replace(lines[number - 1], **changes)
    return invoice(lines=tuple(lines))


def findings(entry, *asked, language="en"):
    return [finding for check in verify([Subject(entry, asked)], language=language) for finding in check.findings]


def rules(entry, *asked):
    return [finding.rule for finding in findings(entry, *asked)]


def test_a_sound_invoice_passes_each_check_in_order():
    checks = verify([Subject(invoice(), [ASKED])])
    assert [check.name for check in checks] == ["balance", "tax", "accounts", "partner", "request"]
    assert {(check.status, check.findings) for check in checks} == {("passed", ())}


def test_with_nothing_to_look_at_in_a_document_each_is_skipped():
    empty = Entry("/", "entry", "draft", DAY, (), Decimal(0), Decimal(0), Decimal(0))
    assert [check.status for check in verify([Subject(empty)])] == ["skipped"] * len(CHECKS)


def test_with_no_document_no_check_is_listed():
    assert verify([]) == []


TWELVE = replace(PPN, percent=Decimal(12))


@pytest.mark.parametrize(
    ("rule", "entry"),
    [
        ("unbalanced", with_line(3, debit=Decimal("1110000.01"), balance=Decimal("1110000.01"))),
        ("line-inconsistent", with_line(3, balance=Decimal(5))),
        ("plug-line", with_line(1, plug=True)),
        ("total-stale", invoice(total=Decimal(5))),
        ("no-lines", invoice(lines=(), state="posted")),
        ("exchange-rate-missing", invoice(currency=Currency("USD"))),
        ("tax-differs", invoice("110001.01")),
        ("tax-differs", invoice(tax=replace(PPN, shares=(Decimal(1), Decimal(-1))))),
        ("rate-wrong-for-date", invoice(invoice_date=date(2022, 3, 31))),
        ("rate-wrong-for-date", invoice(120_000, TWELVE)),
        ("rate-wrong-for-date", invoice(120_000, replace(TWELVE, luxury=True), invoice_date=date(2024, 12, 31))),
        ("account-missing", with_line(1, account=None)),
        ("account-archived", with_line(1, account=replace(SALES, active=False))),
        ("account-other-company", with_line(1, account=replace(SALES, in_company=False))),
        ("account-wrong-kind", with_line(1, account=RECEIVABLE)),
        ("account-wrong-kind", with_line(2, account=Account("1", "asset_current"))),
        ("account-wrong-kind", with_line(3, account=Account("2", "liability_payable"))),
        ("partner-missing", invoice(partner=None)),
        ("partner-mismatch", with_line(3, partner=XYZ)),
        ("partner-archived", invoice(partner=replace(ABC, active=False))),
        ("partner-other-company", invoice(partner=replace(ABC, in_company=False))),
    ],
)
def test_each_fault_of_an_entry(rule, entry):
    assert rules(entry) == [rule]
    assert findings(entry)[0].message != findings(entry, language="id")[0].message


@pytest.mark.parametrize(
    "entry",
    [
        invoice(110_001),
        invoice(109_999),
        invoice(120_000, replace(TWELVE, luxury=True)),
        invoice(11_000, replace(PPN, percent=Decimal("1.1"))),
        invoice(200_000, Tax(2, "PPnBM", Decimal(20))),
        invoice(100_000, replace(PPN, percent=Decimal(10)), invoice_date=date(2022, 3, 31)),
        invoice(partner=Partner(9, "PT ABC, Sari", 7)),
        replace(with_line(1, account=replace(SALES, active=False)), state="posted"),
    ],
)
def test_no_false_alarm(entry):
    assert rules(entry) == []


def test_twelve_percent_in_the_transition_is_only_noted():
    _balance, tax, *_ = verify([Subject(invoice(120_000, TWELVE, invoice_date=date(2025, 3, 31)))])
    assert (tax.status, tax.findings[0].severity) == ("passed", "warning")


def test_a_finding_gives_the_difference_in_rupiah():
    (finding,) = findings(invoice("120000.50"), language="id")
    assert finding.message == "PPN tercatat Rp120.000,50, seharusnya Rp110.000: selisih Rp10.000,50."
    assert (finding.stage, finding.file, finding.expected, finding.found) == ("tax", "INV/1", 110_000, 120_000.5)


def test_the_fault_of_a_shown_document_fails_its_check_with_a_warning():
    _balance, tax, *_ = verify([Subject(invoice(120_000), only_shown=True)])
    assert (tax.status, tax.findings[0].severity) == ("failed", "warning")


def asking(**line):
    return {"lines": (replace(ASKED.lines[0], **line),)}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"type": "in_invoice"}, ["direction-differs"]),
        ({"partner_id": 8}, ["partner-differs"]),
        ({"date": date(2025, 6, 1)}, ["date-differs"]),
        ({"accounting_date": date(2025, 6, 1)}, ["date-moved"]),
        ({"due_date": date(2025, 7, 1)}, ["due-date-differs"]),
        ({"reference": "PO-1"}, ["reference-differs"]),
        ({"currency": "USD"}, ["currency-differs"]),
        ({"lines": (AskedLine(Decimal(500_000)),) * 2}, ["lines-differ"]),
        (asking(account="5"), ["account-differs"]),
        (asking(quantity=Decimal(2)), ["line-differs", "base-differs", "ppn-differs", "total-differs"]),
        (asking(ppn="none"), ["taxes-differ", "ppn-differs", "total-differs"]),
        (asking(luxury=True), ["ppn-differs", "total-differs"]),
        (asking(ppn="included", price=Decimal(1_110_000)), []),
        (asking(ppn="included", price=Decimal("1110000.01")), ["total-differs"]),
    ],
)
def test_each_difference_from_the_request(changes, expected):
    assert rules(invoice(), replace(ASKED, **changes)) == expected


def test_the_exchange_rate_is_the_one_asked_for():
    lines = tuple(replace(line, amount=line.amount / 10_000) for line in invoice().lines)
    totals = {"untaxed": Decimal(100), "tax": Decimal(11), "total": Decimal(111)}
    entry = replace(invoice(lines=lines, currency=Currency("USD"), exchange_rate=Decimal(10_000)), **totals)
    asked = replace(ASKED, currency="USD", **asking(price=Decimal(100)))
    assert rules(entry, replace(asked, exchange_rate=Decimal(10_000))) == []
    assert rules(entry, replace(asked, exchange_rate=Decimal(16_000))) == ["exchange-rate-differs"]


def test_a_document_is_posted_only_when_that_was_asked():
    posting = AskedPosting(DAY, 7, Decimal(1_110_000))
    assert rules(invoice(state="posted"), ASKED) == ["state-differs"]
    assert rules(invoice(), ASKED, posting) == ["state-differs"]
    assert rules(invoice(state="posted"), ASKED, posting) == []
    assert rules(invoice(awaiting_approval=True), posting) == []
    assert rules(invoice(state="posted", date=date(2025, 6, 30)), posting) == ["date-moved"]
    assert rules(invoice(state="posted"), replace(posting, total=Decimal(5))) == ["total-changed"]


def test_an_entry_with_its_sides_swapped():
    lines = (booked("product", SALES, 50, partner=None), booked("product", OUTPUT, -50, partner=None))
    entry = Entry("MISC/1", "entry", "draft", DAY, lines, Decimal(0), Decimal(0), Decimal(50))
    fifty, nil = Decimal(50), Decimal(0)
    assert rules(entry, AskedEntry((AskedEntryLine("4", fifty, nil), AskedEntryLine("2", nil, fifty)), DAY)) == []
    swapped = AskedEntry((AskedEntryLine("4", nil, fifty), AskedEntryLine("2", fifty, nil)), DAY)
    assert findings(entry, swapped)[0].message == "The entry lacks the line 4, credit Rp50."


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        ({"base": "1200.50"}, ["base-differs", "sum-differs"]),
        ({"dpp": "1200"}, ["dpp-differs"]),
        ({"ppn": "144", "whole_ppn": "144", "total": "1344"}, ["tax-differs", "sum-differs"]),
        ({"whole_ppn": "131"}, ["tax-differs"]),
        ({"rate": "11"}, ["rate-wrong-for-date"]),
    ],
)
def test_a_calculation(changes, expected):
    figures = {"base": "1200", "dpp": "1100", "rate": "12", "ppn": "132", "total": "1332", "whole_ppn": "132"} | changes
    given = Calculation((AskedLine(Decimal(1200)),), DAY, False, **{k: Decimal(v) for k, v in figures.items()})
    (tax,) = verify([], [given])
    assert ([finding.rule for finding in tax.findings], tax.status) == (expected, "failed" if expected else "passed")
