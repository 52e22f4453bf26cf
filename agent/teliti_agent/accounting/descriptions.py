"""The words by which people tell one document or line from another: "the wardrobe one", "yang 560rb"."""

import re
from collections.abc import Iterable
from decimal import Decimal

from rapidfuzz import fuzz

from teliti_agent.accounting.subjects import Subject, lines_of

ALIKE = 85
# They say that a document is meant, and nothing of which.
PLAIN = set(
    """
    above aja all and angka baru barusan bill calculation created customer dan dari dibuat dihitung ditagih dokumen
    document draf draft dulu entry faktur figure for from hasil hitungan ini inv invoice itu its journal jumlah jurnal
    just kamu made new nilai nominal nota now one open pelanggan pemasok pembelian penjualan perhitungan ppn purchase
    result revised revisi saja sale sales sama same sudah supplier tadi tagihan terbuka tersebut that the this total tsb
    untuk vat vendor yang you amount harga price
    """.split()  # noqa: SIM905
)


def words_of(text: str) -> set[str]:
    return {word.removesuffix("nya") for word in re.findall(r"[^\W\d_]{3,}", text.casefold())} - {""}


def shared(said: Iterable[str], text: str) -> set[str]:
    """Those of the words that stand in the text, a plural or a slip aside."""
    own = words_of(text) - PLAIN
    return {
        word for word in said if any(word in (each + "s", each[:-1]) or fuzz.ratio(word, each) >= ALIKE for each in own)
    }


def description_of(subject: Subject) -> str:
    document = subject.document
    if not document:
        return subject.message.text if subject.kind in ("ppn", "calc") else ""
    return " ".join(
        [document.partner, document.reference, *(line.label for line in document.lines if "%" not in line.label)]
    )


def amounts_of(subject: Subject) -> set[Decimal]:
    document = subject.document
    priced = subject.kind in ("ppn", "calc") or (subject.drafted and subject.kind != "entry")
    prices = {line.price for line in lines_of(subject.message)} if priced else set()
    return prices | ({document.base, document.total} if document else set())
