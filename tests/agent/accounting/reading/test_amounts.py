from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teliti_agent.accounting.amounts import find_numbers, money, parse_amount, spelt_out
from teliti_agent.accounting.sums import expression

SEEDED = settings(derandomize=True, max_examples=150, deadline=None)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *((text, 1_250_000) for text in ("Rp1.250.000", "Rp. 1.250.000,-", "RP 1.250.000,00", "1,250,000.00 IDR")),
        *((text, 1_250_000) for text in ("1250000", "1 250 000", "1,25jt", "1.25 million", "1250K", "1.250rb")),
        *((text, 1_250_000) for text in ("1 juta 250 ribu", "sejuta dua ratus lima puluh ribu rupiah", "1,250 juta")),
        ("one million, two hundred and fifty thousand", 1_250_000),
        ("satu koma dua lima juta", 1_250_000),
        ("tiga ratus dua belas ribu lima ratus", 312_500),
        ("seratus sebelas ribu", 111_000),
        ("limapuluh ribu", 50_000),
        ("dua setengah juta", 2_500_000),
        ("sejuta setengah", 1_500_000),
        ("half a million", 500_000),
        ("eighty-four million", 84_000_000),
        ("Rp\xa05\xa0juta", 5_000_000),
        ("3,4 M", 3_400_000_000),
        ("2 milyar", 2_000_000_000),
        ("Rp 2.284.196,26", Decimal("2284196.26")),
        ("1,500", 1500),
    ],
)
def test_one_amount_in_its_many_spellings(text, value):
    assert parse_amount(text, "id") == value


@pytest.mark.parametrize(
    ("text", "language", "readings"),
    [
        ("12M", "id", [12 * 10**6, 12 * 10**9]),
        ("1.2 M", "en", [12 * 10**5, 12 * 10**8]),
        ("3 mio", "id", [3 * 10**6, 3 * 10**9]),
        ("1.500 jt", "id", [15 * 10**8, 15 * 10**5]),
        ("dua juta lima ratus", "id", [2_000_500, 2_500_000]),
        ("dua juta lima", "id", [2_000_005, 2_500_000]),
        ("12jt5", "id", []),
        ("1.50.000", "id", []),
        ("12500.000", "id", []),
    ],
)
def test_an_unclear_amount_has_no_single_reading(text, language, readings):
    assert [list(number.readings) for number in find_numbers(text, language)] == [readings]


@pytest.mark.parametrize("text", ["7 jutaan", "7jt-an", "sekitar 7jt", "about Rp7.000.000", "6-7 juta", "±7jt"])
def test_a_rough_amount(text):
    assert find_numbers(text, "id")[-1].rough


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("5 ban 2jt", [5, 2_000_000]),
        ("360.000 K Kas", [360_000]),
        ("5.000.000 jt 30 hari", [5_000_000, 30]),
        ("36 juta tempo 2 minggu", [36_000_000, 2]),
        ("lima juta dua unit", [5_000_000, 2]),
        ("3x40rb", [3, 40_000]),
        ("jasa:\n- 5jt", [5_000_000]),
        ("saldo Rp -333.003,00", [-333_003]),
    ],
)
def test_neighbouring_words_do_not_change_a_number(text, values):
    assert [number.readings for number in find_numbers(text, "id")] == [(value,) for value in values]


def test_currencies():
    found = find_numbers("US$ 1,200.50, 300 euro, S$9 dan 4jt Rp 5", "id")
    assert [number.currency for number in found] == ["USD", "EUR", "SGD", None, "IDR"]


@SEEDED
@given(st.decimals(1, 10**12, places=2), st.sampled_from(["IDR", "USD"]), st.sampled_from(["id", "en"]))
def test_an_amount_that_was_written_reads_back_in_either_language(amount, currency, language):
    assert parse_amount(money(amount, currency), language) == amount


@SEEDED
@given(st.lists(st.sampled_from([*"0159.,- %$xKM\n٣²", "jt", "Rp", "ribu", "dua", "se", "koma", "setengah", "İ"])))
def test_no_text_breaks_the_reader(pieces):
    text = "".join(pieces)
    assert all(text[number.start : number.end] == number.text for number in find_numbers(text, "id"))


def test_spelling_out():
    assert spelt_out(Decimal(3_400_000_000), "IDR", "id") == "Rp3.400.000.000 (3,4 miliar)"
    assert spelt_out(Decimal("1200.5"), "USD", "en") == "USD 1,200.50"


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("berapa 14 x 275.000 dikurangi 50rb?", "14 * 275000 - 50000"),
        ("(1,5jt + 500rb) / 4", "(1500000 + 500000) / 4"),
        ("15% dari 8 juta", "15% * 8000000"),
        ("kurangi 400rb dari 5jt", None),
        ("3jt 4jt", None),
        ("3jt + 4M", None),
    ],
)
def test_a_sum_in_words(text, typed):
    assert expression(text, "id") == typed
