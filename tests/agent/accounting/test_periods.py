from datetime import date

import pytest

from teliti_agent.accounting.periods import months, parse_span, spell_span

TODAY = date(2026, 2, 11)


@pytest.mark.parametrize(
    ("first", "last", "spellings"),
    [
        ("2026-01-01", "2026-01-31", ["bulan lalu", "Last Month", "bulan yang lalu", "last month's", "2026-01", "Jan"]),
        ("2026-02-01", "2026-02-28", ["bulan ini", "the current month", "bulan berjalan", "periode Februari 2026"]),
        ("2025-01-01", "2025-12-31", ["tahun lalu", "2025", "for last year"]),
        ("2025-10-01", "2025-12-31", ["kuartal lalu", "Q4", "triwulan IV 2025", "fourth quarter of 2025", "tw 4"]),
        ("2025-07-01", "2025-12-31", ["semester 2 2025", "H2 2025", "Juli - Desember 2025", "2025-07 to 2025-12"]),
        ("2025-11-01", "2026-01-31", ["November to January 2026", "dari Nov 2025 s/d Jan 2026"]),
        ("2025-03-01", "2025-03-15", ["1 to 15 March 2025", "1/3/2025 - 15/3/2025", "tgl 1 sampai 15 Maret 2025"]),
        ("2026-02-02", "2026-02-08", ["minggu lalu", "previous week"]),
        ("2026-01-01", "2026-02-11", ["YTD", "sejak Januari", "tahun berjalan"]),
        ("2026-02-05", "2026-02-11", ["7 hari terakhir", "the last 7 days", "the past week"]),
        ("2026-02-16", "2026-02-22", ["minggu depan", "next week"]),
        ("2026-02-11", "2026-02-25", ["14 hari ke depan", "the next two weeks"]),
        ("2025-12-01", "2025-12-31", ["2 bulan yang lalu", "two months ago"]),
    ],
)
def test_spellings_of_one_period(first, last, spellings):
    periods = {text: parse_span(text, TODAY) for text in spellings}
    found = {text: period and (str(period.first), str(period.last)) for text, period in periods.items()}
    assert found == dict.fromkeys(spellings, (first, last))


@pytest.mark.parametrize("text", ["", "soon", "Q5", "semester 3", "15/3/2025 to 1/3/2025", "30 Feb 2025", "since 2031"])
def test_what_names_no_period(text):
    assert parse_span(text, TODAY) is None


@pytest.mark.parametrize("language", ["en", "id"])
@pytest.mark.parametrize("text", ["Feb 2024", "Q3 2025", "3/4/2025", "28/12/2025 to 2/1/2026"])
def test_a_period_reads_back_as_it_is_spelt(text, language):
    period = parse_span(text, TODAY)
    assert parse_span(spell_span(period, language), TODAY) == period


def test_months_are_whole():
    whole = months(parse_span("15/1/2024 to 1/2/2024", TODAY))
    assert [(str(each.first), str(each.last)) for each in whole] == [
        ("2024-01-01", "2024-01-31"),
        ("2024-02-01", "2024-02-29"),
    ]
