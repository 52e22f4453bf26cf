import pytest

from teliti_agent.accounting.calculator import calculate
from teliti_agent.rules import Refusal


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("0.1 + 0.2", "0.3"),
        ("2 + 3 * 4", "14"),
        ("(2 + 3) * 4", "20"),
        ("100 - 10 - 5", "85"),
        ("100 / 10 / 5", "2"),
        ("-3 * -(2 + 1)", "9"),
        ("0 * -1", "0"),
        ("2 / 3", "0.6666666667"),
        ("1 / 3 * 3", "1"),
        ("1000000 * 1000000", "1000000000000"),
        ("2% * 10000000", "200000"),
        ("5000000 + 11%", "5550000"),
        ("200 - 10% + 11%", "199.8"),
        ("200 + 10% * 50", "205"),
        ("1000 * (10% + 2%)", "120"),
        ("111 / (1 + 11%)", "100"),
    ],
)
def test_sums(expression, result):
    assert str(calculate(expression)) == result


@pytest.mark.parametrize(
    "expression",
    [
        "",
        "1 +",
        "(1",
        "1)",
        "1 2",
        "1,5",
        "1.000.000",
        "2 ** 8",
        "1e9",
        "abs(1)",
        "10 % 3",
        "²",
        "(" * 99 + "1" + ")" * 99,
    ],
)
def test_anything_else_is_refused(expression):
    with pytest.raises(Refusal, match="cannot read"):
        calculate(expression)


@pytest.mark.parametrize(
    ("expression", "words"), [("0 / 0", "nol"), ("9" * 400, "terlalu besar"), ("1+" * 300 + "1", "500 karakter")]
)
def test_limits(expression, words):
    with pytest.raises(Refusal, match=words):
        calculate(expression, "id")
