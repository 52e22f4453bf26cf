import datetime
from decimal import Decimal
from typing import Literal

import pytest
from pydantic import BaseModel, ValidationError

from teliti_agent.routines.graph import Graph, Input, Step
from teliti_agent.routines.literals import read_literal
from teliti_agent.tools import Tool

TODAY = datetime.date(2026, 2, 11)


class Crate(BaseModel):
    count: int
    label: str | None


def pack(count: int) -> Crate: ...


def weigh(crate: Crate) -> int: ...


def bill(
    amount: Decimal,
    label: str = "",
    day: datetime.date | None = None,
    urgent: bool = False,
    by: Literal["sea", "air"] = "sea",
) -> None: ...


TOOLS = {function.__name__: Tool(function) for function in (pack, weigh, bill)}


def step(name, tool, **inputs):
    given = {key: Input(source=text[1:]) if text[0] == "<" else Input(text=text) for key, text in inputs.items()}
    return Step(name=name, tool=tool, inputs=given)


PACK = step("Box", "pack", count="3")


def problems(*steps, language="en"):
    return Graph(steps=steps).problems(TOOLS, TODAY, language)


def test_steps_run_as_listed_but_after_their_sources():
    steps = step("pay", "bill", amount="<box.count"), step("fee", "bill", amount="5"), PACK
    assert problems(*steps) == []
    assert [each.name for each in Graph(steps=steps).in_order()] == ["fee", "Box", "pay"]


@pytest.mark.parametrize(
    ("second", "words"),
    [
        (step("b", "bill", amount="<box"), "amount takes Number, but “box” gives Crate. Try “box.count”."),
        (step("b", "bill", amount="1", label="<box.label"), "label takes Text, but “box.label” gives Text | -."),
        (step("b", "bill", amount="<box.size"), "“box.size” has no part size. It has: count, label."),
        (step("b", "weigh", crate="<chest"), "crate comes from “chest”, but no step has that name."),
        (step("b", "bill"), "amount needs a value (Number)."),
        (step("b", "bill", amount="a lot"), "amount takes Number, and “a lot” will not do."),
        (step("b", "bill", amount="12M"), "amount takes Number, and “12M” will not do."),
        (step("b", "pack", count="1", size="2"), "pack has no input size."),
        (step("b", "ship"), "the tool ship is not there. Its addon may have been uninstalled."),
        (step("b", "pack", count="<b.count"), "it waits for its own result (b → b)."),
    ],
)
def test_a_problem_names_its_step(second, words):
    assert problems(PACK, second) == [f"Step “b”: {words}"]
    assert problems(PACK, second, language="id")[0].startswith("Langkah “b”: ")


def test_names_and_the_number_of_steps_are_limited():
    assert "a name of its own" in problems(PACK, step(" box", "pack", count="1"))[0]
    many = [step(f"s{number}", "pack", count="1") for number in range(51)]
    assert problems() == problems(*many) == ["A routine has 1 to 50 steps."]
    assert problems(*many[:50]) == []


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("amount", " Rp 1.250.000,50 ", Decimal("1250000.50")),
        ("amount", "-2,5 jt", Decimal(-2_500_000)),
        ("day", "kemarin", datetime.date(2026, 2, 10)),
        ("day", "3/4/2025", datetime.date(2025, 4, 3)),
        ("urgent", "Ya", True),
        ("urgent", "no", False),
        ("by", "AIR", "air"),
        ("label", "007", "007"),
    ],
)
def test_typed_values(name, text, value):
    assert read_literal(text, TOOLS["bill"].arguments.model_fields[name], TODAY, "id") == value


def test_format_1_opens_and_a_later_one_is_refused():
    inputs = {"count": {"text": "3", "source": ""}}
    stored = {"format": 1, "language": "id", "steps": [{"name": "Box", "tool": "pack", "inputs": inputs}]}
    assert Graph.model_validate(stored) == Graph(language="id", steps=(PACK,))
    with pytest.raises(ValidationError):
        Graph.model_validate(stored | {"format": 2})
