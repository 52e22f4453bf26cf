"""Formulas, rules, buttons and rights, from requests whose marks are given. «kind …» holds a wish's own marks."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teliti_agent.questions import NeedsAnswer
from teliti_agent.rules import Refusal

TRIPS = (
    "[Ferry trips|topic]: [boat|f:char], [leaves|f:datetime], [arrives|f:datetime], [booked on|f:date],"
    " [adults|f:int], [children|f:int], [fare|f:money], [discount|f:float] ([%|unit]), [chartered|f:bool]"
)
CARGO = (
    "[Shipments|topic]: [ship|f:char]. Each has [crates|sub:lines] with [product|g:link:product.product],"
    " [weight|g:float] and [value|g:money]. "
)
JOBS = "[Repair jobs|topic]: [device|f:char], [cost|f:money]. "


def answering(*answers):
    remaining = list(answers)
    return lambda question: remaining.pop(0)


@pytest.mark.parametrize(
    ("kind", "wish", "formula"),
    [
        ("money", "= [adults|var] [x|op:mul] [fare|var]", "adults * fare"),
        ("money", "([adults|var] [+|op:add] [children|var]) [*|op:mul] [fare|var]", "(adults + children) * fare"),
        ("money", "[adults|var] [plus|op:add] [children|var], [times|op:mul] [fare|var]", "(adults + children) * fare"),
        ("money", "[fare|var] [less|op:sub] [discount|var]", "fare * (1 - discount / 100)"),
        ("money", "[11|num] [%|op:pct] [of|op:mul] [fare|var]", "11 * fare / 100"),
        ("int", "[subtract|op:takefrom] [children|var] from [adults|var]", "adults - children"),
        ("int", "[the sum of|op:sum] [adults|var] [and|op:and] [children|var]", "adults + children"),
        (
            "float",
            "[hours|unit:hour] [between|op:diff] [arrives|var] [and|op:and] [leaves|var]",
            "hours(leaves, arrives)",
        ),
        ("date", "[booked on|var] [plus|op:add] [2|num] [weeks|unit:week]", "add_weeks(booked_on, 2)"),
        ("money", "[fare|var] [+|op:add] [tip|var] [500|num]", "fare + 500"),
        ("money", "[fare|var] [-|op:sub] [90|num], [never|not] [below|op:lt] [zero|num]", "max(fare - 90, 0)"),
        ("bool", "[if|if] [adults|var] [exceed|op:gt] [40|num]", "adults > 40"),
        (
            "money",
            "[Rp 1,5 juta|num] [if|if] [chartered|var], [otherwise|else] [fare|var]",
            "1500000 if chartered else fare",
        ),
    ],
)
def test_a_formula_says_what_its_words_say(read_marked, kind, wish, formula):
    spec = read_marked(f"{TRIPS}, [result|f:{kind}] «compute {wish}».")
    assert spec.models[0].field("result").formula == formula


@pytest.mark.parametrize(
    ("wish", "checks"),
    [
        ("[adults|var] [can't|not] be [negative|op:neg]", ["adults >= 0"]),
        ("[adults|var] [and|op:and] [fare|var] [must|must] be [positive|op:pos]", ["adults > 0", "fare > 0"]),
        ("[arrives|var] [must|must] be [after|op:gt] [leaves|var]", ["arrives > leaves"]),
        ("[refuse|bad] it [if|if] [arrives|var] is [before|op:lt] [leaves|var]", ["arrives >= leaves"]),
        ("[discount|var] [0|num] [to|op:upto] [30|num]", ["discount >= 0 and discount <= 30"]),
        ("[adults|var] [at most|op:le] [9|num], [children|var] too", ["adults <= 9", "children <= 9"]),
        ("the [booked date|var] [can't|not] be [in the past|op:past]", ["booked_on >= today()"]),
        ("[len|unit:char]([boat|var]) [==|op:eq] [4|num]", ["len(boat) == 4"]),
        ("[refuse|bad] it [unless|if] [fare|var] is [above|op:gt] [zero|num]", ["fare > 0"]),
        ("[refuse|bad] a [negative|op:neg] [fare|var]", ["fare >= 0"]),
        ("[children|var] [15|num] [max|op:le]", ["children <= 15"]),
        ("[boat|var] [must|must] be [6|num] [digits|unit:digit]", ["len(boat) == 6 and digits(boat)"]),
        ("[if|if] [chartered|var], [boat|var] [must|must] be [filled in|op:filled]", ["not chartered or filled(boat)"]),
        ("[booked on|var] [may not|not] be [in the future|op:future]", ["booked_on <= today()"]),
    ],
)
def test_a_rule_says_what_its_words_say(read_marked, wish, checks):
    assert [rule.check for rule in read_marked(f"{TRIPS}. «rule {wish}».").models[0].rules] == checks


def test_a_rule_across_records_does_not_swallow_the_one_beside_it(read_marked):
    wish = "[arrives|var] [after|op:gt] [leaves|var] [and|op:and] one [boat|var] [can't|not] [overlap|op:overlap]"
    order, clash = read_marked(f"{TRIPS}. «rule {wish}».").models[0].rules
    assert order.check == "arrives > leaves"
    assert (clash.overlap.start, clash.overlap.end, clash.overlap.per) == ("leaves", "arrives", ("boat",))


def test_lines_get_their_own_model_and_totals_go_to_the_header(read_marked):
    spec = read_marked(
        CARGO + "[Total weight|f:float] «compute is the [sum|op:sum] of the [weights|var]»."
        " «rule [Weight|var] [must|must] be [above|op:gt] [0|num]»."
        " «rule The same [product|var] [only once|op:together]»."
    )
    header, line = spec.models
    assert (header.field("line_ids").comodel, header.field("line_ids").inverse) == (line.name, line.owner)
    assert header.field("total_weight").formula == "sum(line_ids.weight)"
    assert [(rule.check, rule.together) for rule in line.rules] == [
        ("weight > 0", ()),
        (None, (line.owner, "product_id")),
    ]


def test_a_limit_on_lines_is_not_silently_taken_for_their_number(read_marked):
    with pytest.raises(NeedsAnswer, match=r"count\(line_ids\) <= 30"):
        read_marked(CARGO + "«rule [No|not] [crate|var] [over|op:gt] [30|num] kg».")


def test_a_may_that_is_marked_as_a_may_not_is_asked_about(read_marked):
    with pytest.raises(NeedsAnswer, match="fare >= 0"):
        read_marked(f"{TRIPS}. «rule The [fare|var] [is free to|not] go [negative|op:neg]».")


def test_a_rule_among_the_words_for_a_feature_is_not_passed_over(read_marked):
    with pytest.raises(Refusal, match="cost at most 9"):
        read_marked(f"{JOBS}«chatter With [chatter|chatter], [cost|out] [at most|op:le] [9|num]».")


def test_a_feature_that_only_one_tagger_sees_is_asked_about(read_marked):
    with pytest.raises(NeedsAnswer, match="automatic numbering"):
        read_marked(f"{JOBS}[Rate|f:float] «compute [worked out|number]».")


def test_an_average_of_lines_is_not_their_sum(read_marked):
    spec = read_marked(CARGO + "[Average weight|f:float] «compute of its [lines|via]».")
    assert spec.models[0].field("average_weight").formula == "avg(line_ids.weight)"


def test_both_automatic_reaches_both_fields(read_marked):
    spec = read_marked(
        CARGO + "Show the [number of crates|f:int] and [total weight|f:float], «compute both automatic»."
    )
    assert [field.formula for field in spec.models[0].fields if field.formula] == [
        "count(line_ids)",
        "sum(line_ids.weight)",
    ]


def test_a_span_of_days_is_no_amount_of_money_and_a_quantity_is_none_either(read_marked):
    spec = read_marked(
        "[Sewa tenda|topic]: [jumlah|f:money], [harga|f:money], [mulai|f:date], [selesai|f:date],"
        " [lama sewa|f:money] «compute = [selesai|var] [-|op:sub] [mulai|var]»"
    )
    assert [field.type for field in spec.models[0].fields] == ["float", "money", "date", "date", "int"]


@pytest.mark.parametrize(
    "marked",
    [
        "[Kennels|topic]\n- [code|f:char]\n[Dogs|f:text]\n- [dog name|g:char]\n- [age|g:int]",
        "[Kennels|topic]: [code|f:char]. [Dogs|sub:own]: [dog name|g:char], [age|g:int], [kennel|g:link:new]."
        " [Show the dogs on the kennel form|x:view].",
        "[Kennels|topic]: [code|f:char]. A kennel has many [dogs|sub:own]: [dog name|g:char], [age|g:int].",
    ],
)
def test_another_models_records_are_listed_on_the_form(read_marked, marked):
    kennel, dog = read_marked(marked).models
    assert [(field.type, field.comodel) for field in kennel.fields] == [("char", None), ("lines", dog.name)]


def test_a_link_by_part_of_a_models_name_is_not_to_odoos_model_of_that_name(read_marked):
    spec = read_marked("[Seed contracts|topic]: [code|f:char]. [Loads|sub:own]: [contract|g:link:new], [kg|g:float]")
    assert spec.models[1].fields[0].comodel == "seed.contracts"


def test_fields_of_lines_whose_name_was_missed_do_not_go_on_the_header(read_marked):
    with pytest.raises(NeedsAnswer, match="“dog name” a field of the main record"):
        read_marked("[Kennels|topic]: [code|f:char], inside it [dog name|g:char], [age|g:int]")


@pytest.mark.parametrize(
    "wish",
    ["[adults times fare gives|x:compute] the", "[adults * fare|x:compute] =", "[adults kali fare jadi|x:compute]"],
)
def test_a_result_that_is_named_after_its_formula_gets_it(read_marked, wish):
    spec = read_marked(f"{TRIPS}, {wish} [takings|f:money].")
    assert {field.name: field.formula for field in spec.models[0].fields if field.formula} == {
        "takings": "adults * fare"
    }


def test_a_rule_that_runs_on_from_a_checkbox_is_not_about_it(read_marked):
    spec = read_marked(f"{TRIPS} «rule the [fare|var] [cant|not] be [negative|op:neg]»")
    assert [rule.check for rule in spec.models[0].rules] == ["fare >= 0"]


NAMES = "adults fare leaves arrives chartered boat crates weight"
TAGS = "out via today not must if else bad unit:day text state button from into lock role:manager only do:own number"
OPERATORS = "add sub mul div pct share sum count max diff age round gt le eq between upto neg filled and or together"
MARKS = [
    *(f"[{name}|var]" for name in NAMES.split()),
    *(f"[fare|{tag}]" for tag in TAGS.split()),
    *(f"[{name}|op:{name}]" for name in OPERATORS.split()),
    *("[3|num]", ",", "(", ")"),
]


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.sampled_from(["rule", "compute", "workflow"]), st.lists(st.sampled_from(MARKS), min_size=1, max_size=7))
def test_any_marks_end_in_a_spec_a_question_or_a_refusal(read_marked, kind, marks):
    fields = f"{TRIPS}, [result|f:float]. Each has [crates|sub:lines] with [weight|g:float]."
    with suppress(NeedsAnswer, Refusal):
        assert len(read_marked(f"{fields} «{kind} So {' '.join(marks)} ok».").models) == 2


def test_a_condition_that_no_mark_moves_on_is_declined(read_marked):
    with pytest.raises(Refusal, match="chartered days"):
        read_marked(f"{TRIPS}. «rule [chartered|var] [days|op:round]».")


def test_the_sum_of_the_two_is_asked_about_where_there_are_more(read_marked):
    with pytest.raises(NeedsAnswer, match="mean"):
        read_marked(f"{TRIPS}, [heads|f:int] «compute the [sum|op:sum] of [the two|var]».")


def moves(spec):
    return [(b.label, b.sources, b.target, b.managers_only) for b in spec.models[0].workflow.buttons]


def test_buttons_follow_the_statuses_and_a_refusal_is_the_other_outcome_of_an_approval(read_marked):
    spec = read_marked(
        JOBS + "[Status|f:choice] [draft|opt], [submitted|opt], [approved|opt], [rejected|opt]."
        " «workflow [Only|only] a [manager|role:manager] [approves|button]»."
    )
    assert moves(spec) == [
        ("Mark as Submitted", ("draft",), "submitted", False),
        ("Approve", ("submitted",), "approved", True),
        ("Mark as Rejected", ("submitted",), "rejected", True),
    ]
    assert spec.models[0].field("status").default == "draft"


def test_two_endings_both_follow_the_status_before_them(read_marked):
    wish = "[Received|state], then [Checked|state], then [Repaired|state] or [Replaced|state], with [buttons|flow]"
    sources = {target: sources for _, sources, target, _ in moves(read_marked(f"{JOBS}«workflow {wish}»."))}
    assert sources == {"checked": ("received",), "repaired": ("checked",), "replaced": ("checked",)}


def test_a_status_keeps_all_its_capitalised_words(read_marked):
    spec = read_marked(f"{JOBS}«workflow [Queued|state], [Ready|state] For Pickup by [buttons|flow]».")
    assert [choice.label for choice in spec.models[0].field("state").choices] == ["Queued", "Ready For Pickup"]


def test_a_status_that_is_named_apart_from_its_values_is_one_field(read_marked):
    spec = read_marked(f"{JOBS}[Status|f:char]: «workflow [Open|state] > [Done|state], with a [button|flow]».")
    assert [(field.name, field.type) for field in spec.models[0].fields[2:]] == [("status", "choice")]


@pytest.mark.parametrize("words", ["the kennel it belongs to", "which kennel"])
def test_a_field_that_describes_the_main_record_is_the_link_to_it(read_marked, words):
    spec = read_marked(f"[Kennel|topic]: [code|f:char]. [Dog|sub:own]: [{words}|g:char], [age|g:int].")
    assert [(field.type, field.comodel) for field in spec.models[1].fields] == [
        ("link", "kennel.record"),
        ("int", None),
    ]


def test_a_formula_stays_one_where_it_was_taken_for_a_rule(read_marked):
    spec = read_marked(f"{TRIPS}, [due|f:money] «rule = [fare|var] [-|op:sub] [9|num], [at least|op:ge] [0|num]».")
    assert (spec.models[0].field("due").formula, spec.models[0].rules) == ("max(fare - 9, 0)", ())


def test_a_button_is_not_labelled_with_its_method_name(read_marked):
    wish = "[draft|state] and [confirmed|state], with [action_confirm|button]"
    assert moves(read_marked(f"{JOBS}«workflow {wish}».")) == [("Confirm", ("draft",), "confirmed", False)]


@pytest.mark.parametrize(
    ("wish", "may", "own_only"),
    [
        ("[only|only] the [manager|role:manager] may [delete|do:delete]", ("read", "create", "write"), False),
        ("[staff|role:user] [only|only] [read|do:read], [admins|role:manager] do [all|do:all]", ("read",), False),
        (
            "[staff|role:user] see [their own|do:own], [admins|role:manager] [all|do:all]",
            ("read", "create", "write"),
            True,
        ),
    ],
)
def test_rights_say_what_their_words_say(read_marked, wish, may, own_only):
    access = read_marked(f"{JOBS}«access {wish}».").access
    assert (access.user_may, access.own_only) == (may, own_only)


@pytest.mark.parametrize(
    ("sample", "numbering"),
    [("SRV/2026/0001", ("SRV/{year}/", 4, "")), ("J-00001", ("J-", 5, "")), ("001/SRV/YYYY", ("", 3, "/SRV/{year}"))],
)
def test_a_numbering_follows_its_sample(read_marked, sample, numbering):
    found = (
        read_marked(f"{JOBS}«sequence [Numbered automatically|number] like [{sample}|pattern]».").models[0].fields[0]
    )
    assert (found.numbering.prefix, found.numbering.digits, found.numbering.suffix) == numbering


@pytest.mark.parametrize(
    ("kind", "wish", "named"),
    [
        ("auto", "[Text the owner when it is ready|x]", "Text the owner when it is ready"),
        ("sequence", "[Numbered|number] like [001/XII/2026|pattern]", "Numbered like 001/XII/2026"),
        (
            "rule",
            "[Cost|var] [over|op:gt] [0|num] [unless|if] [device|var] is [empty|op:empty]",
            "Cost over 0 unless device is empty",
        ),
        ("rule", "As the [boss|role:manager] likes", "As the boss likes"),
        ("rule", "The [device|var] [must|must] be [under warranty|x]", "The device must be under warranty"),
    ],
)
def test_a_part_that_cannot_be_built_is_named_and_partial_builds_the_rest(read_marked, kind, wish, named):
    with pytest.raises(Refusal, match=named):
        read_marked(f"{JOBS}«{kind} {wish}».")
    spec = read_marked(f"{JOBS}«{kind} {wish}».", partial=True)
    assert (spec.left_out, [field.name for field in spec.models[0].fields]) == ((named,), ["device", "cost"])


METHOD = "[Parcels|topic]: [items|f:int], [boxes|f:int] «compute [items|var] [in boxes of six, rounded up|x]»."


def test_a_computation_beyond_the_templates_needs_the_users_examples(read_marked):
    with pytest.raises(NeedsAnswer, match="three examples"):
        read_marked(METHOD)
    with pytest.raises(Refusal, match="boxes of six"):
        read_marked(METHOD, answering("-"))


def test_examples_that_cannot_tell_a_wrong_method_are_asked_for_again(read_marked):
    answers = answering("items=1 -> 1; items=2 -> 1; items=3 -> 1", "items=6 -> 1; Items = 7 → 2; items=30 => 5")
    method = read_marked(METHOD, answers).models[0].field("boxes").method
    assert [(example.given["items"], example.result) for example in method.examples] == [(6, 1), (7, 2), (30, 5)]
