from datetime import date

import pytest

from teliti_agent.skills.figures import Sources

FACTS = (
    "Invoice: INV/2026/00042\nDate: 4 May 2026\nDue date: 3 June 2026\nTotal: Rp11.100.000\nRate: 12%\nFee: USD 1,200"
)


def strangers(text, language="en"):
    return [each.text for each in Sources([FACTS], language, date(2026, 12, 1)).strangers(text)]


@pytest.mark.parametrize(
    "text",
    [
        "Please pay Rp11.100.000 for INV/2026/00042 by 3 June 2026.",
        "IDR 11,100,000, or 11.1 million, is due on June 3rd, 2026, that is 03/06/2026.",
        "Rp 11.100.000,00 jatuh tempo 3 Juni, dengan tarif 12 persen.",
        "1. One of our invoices is open.\n2. May we ask for $1,200 in June?",
    ],
)
def test_the_same_figure_may_be_spelt_another_way(text):
    assert strangers(text) == []


@pytest.mark.parametrize(
    ("text", "strange"),
    [
        ("Pay Rp11.100.", "Rp11.100"),
        ("Pay Rp111.000.000 now", "Rp111.000.000"),
        ("Pay $11,100,000 now", "$11,100,000"),
        ("Pay Rp1.200 now", "Rp1.200"),
        ("Pay Rp42 now", "Rp42"),
        ("Bayar dua belas juta rupiah", "dua belas juta rupiah"),
        ("Pay 11.1M now", "11.1M"),
        ("A fine of 4% applies", "4%"),
        ("Pay within 14 days", "14"),
        ("Pay by 4 June 2026", "4 June 2026"),
        ("Pay by 3 June 2025", "3 June 2025"),
        ("Pay by 31 June", "31 June"),
        ("Bayar pada bulan Juli", "Juli"),
        ("See INV/2026/00043", "00043"),
    ],
)
def test_any_other_figure_is_found(text, strange):
    assert strangers(text) == [strange]
