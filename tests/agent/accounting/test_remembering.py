"""From a marked request to the calls that teach or list memories, and the marking of nicknames."""

from datetime import date
from types import SimpleNamespace

import numpy as np
import pytest

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.lookups import identify
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.names import match_partner
from teliti_agent.accounting.nicknames import mark_nicknames
from teliti_agent.accounting.records import Match, Matches
from teliti_agent.accounting.remembering import plan_memories, plan_remembering
from teliti_agent.judge import Judge
from teliti_agent.memory.markup import parse_example
from teliti_agent.memory.tagger import Tagging
from teliti_agent.memory.words import Words
from teliti_agent.questions import Meaning, NeedsAnswer
from teliti_agent.rules import Refusal

PARTNERS = {1: "PT Angsa", 2: "PT Bangau Laut", 3: "PT Bangau Darat"}
ACCOUNTS = ("6511", "1111", "Listrik")
TAGS = ["partner", "acct", "dr", "cr", "nick", "them", "item", "price", "old"]


def marked(line, *answers):
    """A request in the bank's format, as a tagger that is sure of it would read it."""
    example, waiting = parse_example(line), list(answers)
    words = Words.split(example.text)
    odds = np.zeros((len(words.bounds), 1 + 2 * len(TAGS)))
    for mark in example.marks:
        inside = [i for i, (start, end) in enumerate(words.bounds) if start < mark.end and end > mark.start]
        for word in inside:
            odds[word, 1 + 2 * TAGS.index(mark.tag) + (word != inside[0])] = 1
    odds[:, 0] = 1 - odds.sum(axis=1)
    names = {"tag": TAGS, "intent": [example.intent]}
    member = SimpleNamespace(names=names, marks=lambda states: odds, head=lambda name, states: np.ones(1))

    def ask(question):
        if not waiting:
            raise NeedsAnswer(question)
        return waiting.pop(0)

    return Marks(Tagging(words, [member], [odds]), Judge(None, ask, "en"))


def follow(plan):
    """The calls besides look-ups."""
    calls, result = [], None
    while True:
        try:
            call = plan.send(result)
        except StopIteration:
            return calls
        name = call.arguments.get("name")
        if call.tool == "find_partner":
            ranking = match_partner(name, PARTNERS)
            found = {key: Match(id=key, name=text, label=text) for key, text in PARTNERS.items()}
            result = Matches(sure=found.get(ranking.sure), candidates=[found[key] for key in ranking.candidates])
        elif call.tool == "find_account":
            result = Matches(sure=Match(id=9, name=name, label=name, code=name) if name in ACCOUNTS else None)
        else:
            calls.append((call.tool, *call.arguments.values()))
            result = SimpleNamespace(summary="")


def planned(line, *answers, partner_id=None):
    marks = marked(line, *answers)
    planner = plan_memories if line.startswith("@memories") else plan_remembering
    return follow(planner(marks, Request(marks.text, date(2026, 6, 15), partner_id=partner_id)))


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("@remember jangan lupa, [PT Angsa|partner] selalu ke [6511|acct]", ("remember_account", 1, "6511")),
        ("@remember [that vendor|them] always goes to [6511|acct]", ("remember_account", 7, "6511")),
        ("@remember [si Putih|nick] itu [angsa|partner]", ("remember_nickname", "si Putih", 1)),
        ("@remember [the tin|nick] means [1111|acct]", ("remember_nickname", "the tin", "1111")),
        ("@remember [PT Angsa|partner] selalu ke 6511", ("remember_account", 1, "6511")),
        ("@remember [angsa|nick] selalu ke akun [6511|acct]", ("remember_account", 1, "6511")),
        ("@remember [PT Angsa|partner] masuk [Listrik|partner]", ("remember_account", 1, "Listrik")),
        ("@remember [setrum|nick] itu akun [Listrik|partner]", ("remember_nickname", "setrum", "Listrik")),
        ("@memories what do you remember?", ("list_memories",)),
        ("@memories forget [PT Angsa|partner]", ("list_memories", 1)),
        ("@memories anything on [them|them]?", ("list_memories", 7)),
        ("@memories lupakan [Si Lama|partner]", ("list_memories", "Si Lama")),
    ],
)
def test_what_is_remembered_or_listed(line, call):
    assert planned(line, partner_id=7) == [call]


def test_of_two_names_the_one_that_is_not_on_record_is_the_nickname():
    assert planned("@remember [PA|partner] itu [PT Angsa|partner]", "yes") == [("remember_nickname", "PA", 1)]


@pytest.mark.parametrize("line", ["@remember [PT Angsa|partner] temponya 45 hari", "@remember kantor tutup jam 5"])
def test_a_fact_of_no_kind_is_declined_with_what_can_be_remembered(line):
    with pytest.raises(Refusal, match=r"usual account.*nickname"):
        planned(line)


def test_a_partner_that_was_not_recognised_is_asked_for():
    assert planned("@remember Angsa selalu ke [6511|acct]", "PT Angsa") == [("remember_account", 1, "6511")]


def test_two_accounts_are_not_taken_for_one():
    with pytest.raises(Refusal, match="one fact at a time"):
        planned("@remember [PT Angsa|partner] ke [6511|acct] dan [PT Bangau Laut|partner] ke 1111")


def test_an_unknown_name_that_always_goes_somewhere_is_not_taken_for_a_nickname():
    with pytest.raises(NeedsAnswer, match="What is “Kuntul”"):
        planned("@remember [Kuntul|nick] selalu ke [6511|acct]")


@pytest.mark.parametrize("words", ["jangan ke", "never goes to", "di atas 5 juta ke"])
def test_a_fact_with_a_reservation_is_confirmed(words):
    with pytest.raises(NeedsAnswer, match="no conditions: PT Angsa always goes to 6511"):
        planned(f"@remember [PT Angsa|partner] {words} [6511|acct]")


@pytest.mark.parametrize(
    ("name", "answer", "kept"),
    [("Bangau", "PT Bangau Darat", [3]), ("Soang", "PT Angsa", [1]), ("vendor", "PT Angsa", []), ("Angsa", "", [])],
)
def test_only_an_answer_about_a_name_is_kept(name, answer, kept):
    judge = marked("@bill x", answer).judge
    follow(identify(judge, "partner", name))
    assert judge.meanings == [Meaning("partner", name, key) for key in kept]


def with_nicknames(line, partner_id=None):
    marks, known = marked(line), [("partner", "merah"), ("partner", "tukangkopi"), ("account", "setrum")]
    request = Request(marks.text, date(2026, 6, 15), partner_id=partner_id)
    mark_nicknames(marks, request, lambda keys: [each for each in known if each[1] in keys])
    return [(span.text, span.tag) for span in marks.tagging.spans if span.tag != "price"]


@pytest.mark.parametrize(
    ("line", "marks"),
    [
        ("@bill nota SI MERAH [2jt|price] ke setrum", [("SI MERAH", "partner"), ("setrum", "acct")]),
        ("@bill nota tukang [kopi|item] [2jt|price]", [("tukang kopi", "partner")]),
        ("@bill nota [PT Merah Delima|partner]", [("PT Merah Delima", "partner")]),
        ("@bill nota [PT Angsa|partner] warna merah", [("PT Angsa", "partner")]),
        ("@bill nota [2jt|price] masuk ke [setrum|item]", [("setrum", "acct")]),
        ("@bill nota [alat setrum|item] [2jt|price]", [("alat setrum", "item")]),
        ("@ppn ppn tukang kopi [2jt|price]", []),
        ("@remember si Merah selalu ke [6511|acct]", [("si Merah", "partner"), ("6511", "acct")]),
    ],
)
def test_a_nickname_is_marked_where_it_can_be_meant(line, marks):
    assert with_nicknames(line) == marks


def test_a_nickname_does_not_silently_replace_the_open_contact():
    with pytest.raises(NeedsAnswer, match="nickname of a contact"):
        with_nicknames("@invoice tagih warna merah [2jt|price]", partner_id=7)
