from datetime import date, datetime
from fractions import Fraction

import pytest

from teliti_agent.coding.logic.evaluation import Evaluator, Record, Trace
from teliti_agent.coding.logic.expressions import BadExpression, parse
from teliti_agent.coding.logic.methods import check_body
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.logic.trials import Trials, Untestable, mutants
from teliti_agent.coding.spec import ModelSpec

TYPES = {"a": "float", "b": "float", "n": "int", "day": "date", "since": "date", "at": "datetime", "code": "char"}
VALUES = {"a": Fraction(5, 2), "n": Fraction(4), "day": date(2024, 1, 31), "at": datetime(2024, 2, 2, 6), "code": "07"}


def model(*checks):
    fields = [{"name": name, "label": name, "type": kind} for name, kind in TYPES.items()]
    rules = [{"name": f"rule_{at}", "check": check} for at, check in enumerate(checks)]
    spec = ModelSpec(name="x.y", title="Y", fields=fields, rules=rules)
    return spec, Schema([spec], {})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a * n - 1", 9),
        ("n / b", 0),
        ("round(a)", 3),
        ("round(0 - a)", -3),
        ("max(a, n) if digits(code) else 1", 4),
        ("add_months(day, 1)", date(2024, 2, 29)),
        ("days(day, at)", 2),
        ("years(day, today())", 5),
        ("days(since, day)", 0),
        ("since < day", False),
    ],
)
def test_an_expression_has_the_value_worked_out_on_paper(text, value):
    _, schema = model()
    assert Evaluator(schema).value(parse(text, "x.y", schema), Record("x.y", VALUES), Trace()) == value


@pytest.mark.parametrize(
    "text",
    ["a + code", "day + 1", "a > day", "missing", "a ** 2", "open('f')", "a.__class__", "(", "+".join("a" * 200)],
)
def test_what_is_ill_typed_or_outside_the_language_is_refused(text):
    with pytest.raises(BadExpression):
        parse(text, "x.y", model()[1])


@pytest.mark.parametrize("check", ["a > 0", "a + b <= n * 10", "day >= since", "n >= 1 and n <= 12", "len(code) == 5"])
def test_the_trials_of_a_rule_try_both_sides_and_tell_every_wrong_operator(check):
    spec, schema = model(check)
    trials, holds = Trials(spec, schema).of_check(spec.rules[0]), Evaluator(schema).holds
    assert {trial.expected for trial in trials} == {True, False}
    for mutant in mutants(parse(check, "x.y", schema)):
        assert any(holds(mutant, trial.record, Trace()) != trial.expected for trial in trials), mutant


def test_rules_that_no_record_can_keep_are_not_built():
    with pytest.raises(Untestable, match="no record that keeps"):
        Trials(*model("n > 10", "n < 5")).valid()


@pytest.mark.parametrize(
    "body",
    ["return 3", "import os\nreturn n", "return n.__class__", "while n:\n    n += 1", "return open(n)", "return ("],
)
def test_a_method_body_is_a_calculation_of_its_inputs_and_no_more(body):
    check_body("return math.ceil(n / 6)", ["n"])
    with pytest.raises(ValueError, match="its body"):
        check_body(body, ["n"])
