"""Dates are spelt here from their value, with no word list or pattern of the reader's."""

from calendar import monthrange
from datetime import date, timedelta

from hypothesis import strategies as st

from teliti_agent.accounting.dates import Period, find_dates, parse_due, parse_period

BULAN = "Januari Februari Maret April Mei Juni Juli Agustus September Oktober November Desember".split()  # noqa: SIM905
SINGKAT = "Jan Peb Mrt Apr Mei Jun Jul Agt Sept Okt Nop Des".split()  # noqa: SIM905
HARI = "Senin Selasa Rabu Kamis Jumat Sabtu Minggu".split()  # noqa: SIM905
WITH_YEAR = (
    "{d}/{m}/{y}", "{d}-{m}-{y}", "{d}.{m}.{y}", "{Y}-{m}-{d}", "{Y}/{m}/{d}", "{d} {M} {y}", "{d}-{M}-{y}",
    "{d}/{M}/{y}", "{d}{M}{y}", "{d} {M} '{yy}", "{d} {M} tahun {Y}", "{d} {M}, {Y}", "{th} {M} {Y}",
    "{th} of {M}, {Y}", "{M} {d}, {Y}", "{M} {th} {Y}",
)  # fmt: skip
WITHOUT_YEAR = ("{d} {M}", "{M} {th}", "{th} of {M}", "{d}/{m}")
LEAD_INS = ("", "tanggal ", "tgl. ", "per ", "pada tanggal ", "on ", "dated ", "{hari}, ", "hari {hari} ", "{A}, ")
SENTENCES = ("{}", "Invoice Rp5.000.000 tanggal {}, untuk PT Maju", "bill of {}.", "({}) sewa 12 juta")
DAYS = st.dates(date(2000, 1, 1), date(2060, 12, 31))
CASES = st.sampled_from([str, str.lower, str.upper])


@st.composite
def spelt(draw, day, patterns):
    names = [BULAN[day.month - 1], BULAN[day.month - 1][:3], SINGKAT[day.month - 1], f"{day:%B}", f"{day:%b}"]
    ordinal = "th" if day.day in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    width = draw(st.sampled_from([1, 2]))
    parts = {"d": f"{day.day:0{width}}", "m": f"{day.month:0{width}}", "th": f"{day.day}{ordinal}"}
    parts |= {"Y": day.year, "yy": f"{day:%y}", "y": draw(st.sampled_from([day.year, f"{day:%y}"]))}
    parts |= {"M": draw(st.sampled_from(names)), "A": f"{day:%A}", "hari": HARI[day.weekday()]}
    if day.weekday() == 4 and draw(st.booleans()):
        parts["hari"] = "Jum'at"
    space = draw(st.sampled_from([" ", " ", "\N{NO-BREAK SPACE}"]))
    return draw(CASES)(draw(st.sampled_from(patterns)).format(**parts)).replace(" ", space)


def test_a_full_date_reads_back_and_is_found_in_a_sentence(for_all):
    spellings = DAYS.flatmap(lambda day: st.tuples(st.just(day), spelt(day, LEAD_INS), spelt(day, WITH_YEAR)))

    @for_all(st.tuples(spellings, DAYS, st.sampled_from(SENTENCES)), quick=100, full=4000)
    def holds(example):
        (day, lead_in, text), today, sentence = example
        assert parse_period(lead_in + text, today) == Period(day, day)
        sentence = sentence.format(text)
        assert [sentence[start:end] for start, end in find_dates(sentence)] == [text]


def test_a_recent_day_needs_no_year(for_all):
    spellings = DAYS.flatmap(lambda day: st.tuples(st.just(day), spelt(day, WITHOUT_YEAR)))

    @for_all(st.tuples(spellings, st.integers(0, 180)), quick=50, full=1000)
    def holds(example):
        (day, text), ago = example
        assert parse_period(text, day + timedelta(ago)) == Period(day, day)


def test_a_day_that_is_soon_to_come_is_never_put_in_another_year(for_all):
    spellings = DAYS.flatmap(lambda day: st.tuples(st.just(day), spelt(day, WITHOUT_YEAR)))

    @for_all(st.tuples(spellings, st.integers(0, 28)), quick=50, full=1000)
    def holds(example):
        (day, text), ahead = example
        today = day - timedelta(ahead)
        # Over the new year it may be asked about.
        assert parse_period(text, today) in [Period(day, day), *[None] * (today.year < day.year)]
        assert parse_due(text, today, today) == day


def test_a_month_reads_back_whole(for_all):
    patterns = ("{M} {Y}", "bulan {M} {Y}", "masa {M} {Y}", "{m}/{Y}", "{M} tahun {Y}", "in {M} {Y}", "{M}-{Y}")

    @for_all(st.tuples(DAYS.flatmap(lambda day: st.tuples(st.just(day), spelt(day, patterns))), DAYS), 50, 1000)
    def holds(example):
        (day, text), today = example
        assert parse_period(text, today) == Period(
            day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1])
        )


def test_a_term_counts_its_days(for_all):
    terms = {"{} hari": 1, "{}hr": 1, "net {}": 1, "n/{}": 1, "within {} days": 1, "{} minggu": 7, "in {} weeks": 7}
    past = {"{} hari lalu": 1, "{} hari yang lalu": 1, "{} days ago": 1, "{} minggu yg lalu": 7, "{} weeks ago": 7}

    @for_all(st.tuples(DAYS, st.integers(1, 365), st.sampled_from(list(terms)), st.sampled_from(list(past))), 30, 500)
    def holds(example):
        day, count, term, ago = example
        assert parse_due(term.format(count), day, day) == day + timedelta(count * terms[term])
        assert parse_period(ago.format(count), day).first == day - timedelta(count * past[ago])
