from datetime import date

import pytest

from teliti_agent.accounting.dates import Period, find_dates, parse_due, parse_period

TODAY = date(2026, 8, 20)


@pytest.mark.parametrize(
    "text",
    "4/8/2026; 04-08-26; 4.8.2026; 2026-08-04; 4 Agustus 2026; 4 AGT 2026; 4-Aug-26; 4 Agust. 2026; Aug 4th, 2026;"  # noqa: SIM905
    " the 4th of August; tgl 4 ags; 4/8; tanggal 4; 16 hari lalu; Selasa, 4 Agustus 2026; 4agt26".split("; "),
)
def test_one_day_in_its_many_spellings(text):
    assert parse_period(text, TODAY) == Period(date(2026, 8, 4), date(2026, 8, 4))


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("kemarin sore", "2026-08-19", "2026-08-19"),
        ("akhir bulan lalu", "2026-07-31", "2026-07-31"),
        ("end of February 2024", "2024-02-29", "2024-02-29"),
        ("tanggal 5 bulan depan", "2026-09-05", "2026-09-05"),
        ("last Thursday", "2026-08-13", "2026-08-13"),
        ("8/13/2026", "2026-08-13", "2026-08-13"),
        ("1/4/00", "2000-04-01", "2000-04-01"),
        ("Jum'at lalu", "2026-08-14", "2026-08-14"),
        ("28 Des", "2025-12-28", "2025-12-28"),
        ("masa Maret 2022", "2022-03-01", "2022-03-31"),
        ("tahun 2021", "2021-01-01", "2021-12-31"),
    ],
)
def test_relative_days_months_and_years(text, first, last):
    assert parse_period(text, TODAY) == Period(date.fromisoformat(first), date.fromisoformat(last))


@pytest.mark.parametrize("text", ["31/2/2026", "0 Mei 2026", "13/13/2026", "5/0/2026", "minggu lalu", "nanti", ""])
def test_what_is_no_date(text):
    assert parse_period(text, TODAY) is None


def test_early_january_seen_from_late_december_is_unclear():
    assert parse_period("5 Januari", date(2026, 12, 25)) is None


@pytest.mark.parametrize(
    ("text", "due"),
    [("30 hari", "2026-09-03"), ("net 14", "2026-08-18"), ("dua minggu", "2026-08-18"), ("15 Jan", "2027-01-15")],
)
def test_a_due_date_runs_from_the_document(text, due):
    assert parse_due(text, date(2026, 8, 4), TODAY) == date.fromisoformat(due)


def test_a_due_date_is_never_before_the_document():
    assert parse_due("1 Agustus 2026", date(2026, 8, 4), TODAY) is None


def test_amounts_and_references_are_not_dates():
    text = "INV/2026/08/0004 sewa Mei 12 juta, Juni 3.500.000, per 4 Agt 12jt"
    assert [text[start:end] for start, end in find_dates(text)] == ["4 Agt"]
