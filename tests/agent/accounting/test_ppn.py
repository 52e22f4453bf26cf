from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teliti_agent.accounting import ppn
from teliti_agent.accounting.records import Line
from teliti_verifiers.ledger.asked import AskedLine, Calculation
from teliti_verifiers.ledger.pricing import check_calculation

TODAY, TEN, ELEVEN, JANUARY = date(2025, 6, 1), date(2022, 3, 31), date(2022, 4, 1), date(2025, 1, 31)
INCLUDED, LUXURY = {"ppn": "included"}, {"luxury": True}


@pytest.mark.parametrize(
    ("price", "day", "more", "expected"),
    [
        ("100345567.75", TEN, {}, {"whole_ppn": "10034556", "rate": "10"}),
        ("2342343", ELEVEN, {}, {"ppn": "257657.73", "whole_ppn": "257657", "rate": "11", "dpp": "2342343"}),
        ("3453454", ELEVEN, {}, {"whole_ppn": "379879"}),
        ("8945", TODAY, {}, {"whole_ppn": "984"}),
        ("50000000", TODAY, {}, {"dpp": "45833333.33", "ppn": "5500000", "rate": "12"}),
        ("150000", date(2025, 2, 10), {}, {"dpp": "137500", "ppn": "16500"}),
        ("30000000000", TODAY, LUXURY, {"dpp": "30000000000", "ppn": "3600000000"}),
        ("183750000", TODAY, LUXURY, {"ppn": "22050000"}),
        ("13200000", TEN, INCLUDED, {"base": "12000000", "ppn": "1200000"}),
        ("12100000", TODAY, INCLUDED, {"base": "10900900.90", "ppn": "1199099.10", "dpp": "9992492.49"}),
        ("12100000", TODAY, {}, {"dpp": "11091666.67", "ppn": "1331000", "total": "13431000"}),
        ("110000", TODAY, INCLUDED, {"base": "99099.10", "ppn": "10900.90"}),
        ("1000041", TODAY, {}, {"whole_ppn": "110005"}),
        ("10000000", TODAY, {}, {"ppn": "1100000"}),
        ("45045045", TODAY, {}, {"total": "49999999.95"}),
        ("45045046", TODAY, {}, {"total": "50000001.06"}),
        ("600000000", date(2024, 12, 31), LUXURY, {"ppn": "66000000"}),
        ("6000000", TODAY, {"ppn": "none"}, {"dpp": "0", "ppn": "0", "total": "6000000"}),
        ("52000", TODAY, {"quantity": 35, "discount": 10}, {"base": "1638000", "ppn": "180180"}),
    ],
)
def test_worked_examples(price, day, more, expected):
    result = ppn.calculate_ppn([Line(price=price, **more)], day)
    assert {name: getattr(result, name) for name in expected} == {k: Decimal(v) for k, v in expected.items()}


@pytest.mark.parametrize(("amount", "whole"), [("1500000.49", 1_500_000), ("1900000.50", 1_900_001)])
def test_whole_rupiah_are_rounded_half_up(amount, whole):
    assert ppn.whole_rupiah(Decimal(amount), TODAY) == whole


def test_the_buyer_matters_only_for_luxury_goods_in_january_2025():
    car = [Line(price=600_000_000, luxury=True)]
    assert ppn.calculate_ppn(car, JANUARY, end_consumer=True).ppn == 66_000_000
    assert ppn.calculate_ppn(car, JANUARY, end_consumer=False).ppn == 72_000_000
    assert ppn.calculate_ppn(car, date(2025, 2, 1), end_consumer=True).ppn == 72_000_000
    assert [ppn.depends_on_buyer(car, day) for day in (ELEVEN, JANUARY, TODAY)] == [False, True, False]
    assert not ppn.depends_on_buyer([Line(price=1)], JANUARY)


def test_a_derived_unit_price_has_no_more_decimals_than_it_needs():
    assert str(ppn.unit_price(Line(price=1110, quantity=4), Decimal(4000))) == "1000.00"
    assert str(ppn.unit_price(Line(price=1000, quantity=3), Decimal("2702.70"))) == "900.90"
    assert str(ppn.unit_price(Line(price=1000, quantity=1000), Decimal("900900.90"))) == "900.9009"


days = st.sampled_from([TEN, ELEVEN, JANUARY, TODAY])
lines = st.lists(
    st.builds(
        Line,
        price=st.decimals(-(10**6), 10**9, places=2),
        quantity=st.sampled_from(["1", "3", "0.125", "250"]),
        discount=st.sampled_from(["0", "12.5", "100"]),
        ppn=st.sampled_from(["excluded", "included", "none"]),
        luxury=st.booleans(),
        description=st.just(""),
        account=st.none(),
    ),
    min_size=1,
    max_size=12,
)
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@quick
@given(lines, days, st.booleans())
def test_the_verifier_agrees(lines, day, end_consumer):
    result = ppn.calculate_ppn(lines, day, end_consumer)
    asked = tuple(AskedLine(**line.model_dump(exclude={"description"})) for line in lines)
    assert check_calculation(Calculation(asked, end_consumer=end_consumer, **result.model_dump())) == []
    assert sum(ppn.line_bases(lines, day, end_consumer)) == result.base


@quick
@given(st.decimals(0, 10**12, places=2), days, st.booleans())
def test_taking_ppn_out_undoes_adding_it(price, day, luxury):
    added = ppn.calculate_ppn([Line(price=price, luxury=luxury)], day)
    taken_out = ppn.calculate_ppn([Line(price=added.total, luxury=luxury, ppn="included")], day)
    assert (taken_out.base, taken_out.total) == (price, added.total)
