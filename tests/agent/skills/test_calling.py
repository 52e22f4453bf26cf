import datetime
from decimal import Decimal

import pytest

from teliti_agent.accounting.books import Message
from teliti_agent.accounting.names import match_partner
from teliti_agent.accounting.records import Line, Match, Matches
from teliti_agent.questions import NeedsAnswer
from teliti_agent.rules import Refusal
from teliti_agent.skills import calling
from teliti_agent.skills.skill import Skill
from teliti_agent.tools import Call, Tool

PARTNERS = {1: "PT Angsa", 2: "PT Angsa Mas", 3: "CV Camar"}


def deposit(partner_id: int, amount: Decimal, date: datetime.date | None = None, note: str = "") -> None:
    """Record a deposit."""


def quote(lines: list[Line]) -> None:
    """Price some lines."""


def fine(amount: Decimal, days: int = 0) -> None:
    """Work out a fine."""


def configure(settings: dict[str, int]) -> None:
    """Take anything."""


@pytest.fixture
def call(read):
    def call(text, model, *answers, tools=(deposit,), **place):
        marks, request = read(text, model, *answers, **place)
        plan = calling.call(Skill(1, "Own", "Be exact."), [Tool(each) for each in tools], {"fine"}, marks, request)
        made = next(plan)
        while made.tool == "find_partner":
            sure = match_partner(made.arguments["name"], PARTNERS).sure
            made = plan.send(Matches(sure=sure and Match(id=sure, name=PARTNERS[sure], label=PARTNERS[sure])))
        return made

    return call


def question(call, *arguments, **options):
    with pytest.raises(NeedsAnswer) as need:
        call(*arguments, **options)
    return need.value.question.text


def test_code_parses_what_the_model_points_at_and_the_user_sees_it_first(call, scripted):
    text = "record a deposit of 2,5 juta from cv camar on 3 June, for the Hall, not 40rb"
    model = scripted(filled={"partner": "CV Camar", "amount": "2,5 juta", "date": "3 June", "note": "the hall"})
    assert question(call, text, model).splitlines()[1:] == [
        "deposit: Record a deposit.",
        "partner: CV Camar",
        "amount: 2,500,000",
        "date: 3 June 2026",
        "note: “the Hall”",
        "“40rb” is not used.",
    ]
    arguments = {"partner_id": 3, "amount": 2_500_000, "date": datetime.date(2026, 6, 3), "note": "the Hall"}
    assert call(text, model, "yes") == Call("deposit", arguments)
    assert model.schemas[0]["properties"]["amount"] == {"enum": ["2,5 juta", "40rb", None]}
    with pytest.raises(Refusal, match="Stopped"):
        call(text, model, "no")


@pytest.mark.parametrize("filled", [{"partner": "CV Camar", "amount": "9", "date": "1 May", "note": "urgent"}, None])
def test_what_the_request_does_not_say_is_asked_for_or_left_out(call, scripted, filled):
    made = call("record a deposit of 900", scripted(filled=filled), "PT Angsa", "lots", "3jt", "yes")
    assert made.arguments == {"partner_id": 1, "amount": 3_000_000}


def test_half_a_name_does_not_stand_for_another_partner(call, scripted):
    model = scripted(filled={"partner": "PT Angsa", "amount": "5jt"})
    assert call("a deposit of 5jt from [PT Angsa Mas|partner]", model, "yes").arguments["partner_id"] == 2


def test_an_unclear_amount_is_a_question(call, scripted):
    assert question(call, "the fine on 12M", scripted(filled={"amount": "12M"}), tools=[fine]).startswith("What exact")


def test_a_period_is_taken_whole(call, scripted):
    def recap(period: str) -> None:
        """Sum up."""

    made = call("recap [June 2025|date]", scripted(filled={"period": "June"}), "yes", tools=[recap])
    assert made.arguments == {"period": "June 2025"}


def test_lists_and_choices(call, scripted):
    line = {"description": "desks", "price": "2jt", "quantity": "3", "ppn": "included", "luxury": False}
    made = call("quote 3 desks at 2jt with VAT", scripted(filled={"lines": [line]}), "yes", tools=[quote])
    assert made.arguments == {"lines": [{"description": "desks", "price": 2_000_000, "quantity": 3, "ppn": "included"}]}


def test_a_tool_that_only_reads_is_called_at_once_unless_values_could_be_mixed_up(call, scripted):
    assert call("the fine on 5jt", scripted(filled={"amount": "5jt"}), tools=[fine]).arguments == {"amount": 5_000_000}
    for text, filled in [
        ("the fine on 5jt after 9 days", {"amount": "9", "days": "5jt"}),
        ("the fine on 5jt after 9 days", {"amount": "5jt"}),
        ("the fine on USD 50", {"amount": "USD 50"}),
    ]:
        assert "Go on?" in question(call, text, scripted(filled=filled), tools=[fine])


def test_the_model_picks_the_tool_from_the_request_alone(call, scripted):
    model, earlier = scripted(filled={"amount": "5jt"}, choice="fine"), [Message(1, "STORED", "STORED", "done")]
    assert call("the fine on 5jt", model, tools=[deposit, fine], history=earlier, referred=earlier).tool == "fine"
    assert len(model.prompts) == 2 and "STORED" not in repr([*model.prompts, *model.schemas])
    assert question(call, "and this", scripted(choice="none"), tools=[deposit, fine]) == "Which of these should I do?"


def test_it_says_why_it_declines(call, scripted):
    with pytest.raises(Refusal, match="needs “settings”"):
        call("set it up", scripted(), tools=[configure])
    with pytest.raises(Refusal, match="needs a language model"):
        call("record a deposit", None)
