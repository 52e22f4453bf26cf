"""What a faktur pajak would get wrong, though the entry adds up. No tax adviser has reviewed these rules."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from teliti_verifiers.ledger.faults import Fault, money
from teliti_verifiers.ledger.rates import NILAI_LAIN_FROM, rate_on
from teliti_verifiers.ledger.stored import ZERO, Entry, StoredLine, Tax

FULL_RATE = rate_on(NILAI_LAIN_FROM, luxury=True).effective
ORDINARY_RATE = rate_on(NILAI_LAIN_FROM).effective
CODES = tuple(f"{number:02}" for number in range(1, 11))
UNTAXED_CODES, COLLECTOR_CODES = ("07", "08"), ("02", "03")


def is_luxury_rate(tax: Tax) -> bool:
    """A tax for ordinary goods that is set to the full rate has the wrong rate, which is another fault."""
    return tax.ppn and tax.percent == FULL_RATE and tax.luxury is not False


def check_luxury(entry: Entry) -> Iterator[Fault]:
    """Only a warning, because PPnBM is paid once, and a dealer sells luxury goods on without it."""
    lines = [
        line
        for line in _products(entry)
        if any(map(is_luxury_rate, line.taxes)) and not any(t.ppnbm for t in line.taxes)
    ]
    if lines and entry.tax_date >= NILAI_LAIN_FROM:
        ordinary, charged = _ppn(entry, lines, ORDINARY_RATE), _ppn(entry, lines, FULL_RATE)
        want, have = (money(amount, entry.company_currency) for amount in (ordinary, charged))
        yield Fault(
            "luxury-without-ppnbm",
            f"It has the full 12% for luxury goods, but no PPnBM. On ordinary goods PPN is {want}, not {have}.",
            f"Memakai tarif 12% penuh untuk barang mewah, tetapi tanpa PPnBM. Untuk barang biasa PPN-nya {want},"
            f" bukan {have}.",
            severity="warning",
            expected=ordinary,
            found=charged,
        )


def check_code(entry: Entry) -> Iterator[Fault]:
    if entry.type != "out_invoice" or entry.tax_date < NILAI_LAIN_FROM:
        return
    for tax in dict.fromkeys(tax for line in _products(entry) for tax in line.taxes):
        if fault := disagreement(entry.transaction_code, tax):
            lines = [line for line in _products(entry) if tax in line.taxes]
            exported = {"01": FULL_RATE, **dict.fromkeys(UNTAXED_CODES, ZERO)}.get(entry.transaction_code)
            if fault.severity == "error" and exported is not None and tax.percent:
                fault = replace(fault, expected=_ppn(entry, lines, exported), found=_ppn(entry, lines, tax.percent))
            yield fault


def disagreement(code: str, tax: Tax) -> Fault | None:
    """An error where the faktur would state other PPN than the books do."""

    def fault(english: str, indonesian: str, *, error: bool = False) -> Fault:
        texts = f"Transaction code {code} {english}", f"Kode transaksi {code} {indonesian}"
        return Fault("code-differs", *texts, severity="error" if error else "warning")

    if not code or not tax.ppn or (code in UNTAXED_CODES and not tax.percent):
        return None
    if code in UNTAXED_CODES:
        return fault("means no PPN, but PPN is charged.", "berarti tanpa PPN, tetapi PPN dipungut.", error=True)
    if not tax.percent:
        return fault("is for a taxed sale, but PPN is 0%.", "untuk penyerahan kena pajak, tetapi PPN-nya 0%.")
    if code == "01" and tax.percent == ORDINARY_RATE:
        english = "reports 12% of the full price, but the books hold 12% of 11/12 of it."
        return fault(english, "melaporkan 12% dari harga penuh, tetapi yang dibukukan 12% dari 11/12.", error=True)
    if (code in COLLECTOR_CODES) != (min(tax.shares, default=0) < 0):
        english = "and the tax disagree on whether the buyer remits the PPN (Pemungut)."
        return fault(english, "dan pajaknya tidak sejalan soal apakah pembeli adalah Pemungut PPN.")
    if code == "04" and is_luxury_rate(tax):
        english = "is for DPP nilai lain, but the books hold 12% of the full price."
        return fault(english, "untuk DPP nilai lain, tetapi yang dibukukan 12% dari harga penuh.")
    return None


def _products(entry: Entry) -> list[StoredLine]:
    return [line for line in entry.lines if line.role == "product"]


def _ppn(entry: Entry, lines: list[StoredLine], percent: Decimal) -> Decimal:
    base = abs(sum((line.balance for line in lines), ZERO))
    return (base * percent / 100).quantize(entry.company_currency.unit, ROUND_HALF_UP)
