"""The baselines' judges and stand-ins, on which the published comparisons rest."""

from collections import Counter
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from teliti_agent.llm.gbnf import matches
from teliti_agent.llm.interface import Reply
from teliti_verifiers import Verdict, verify
from teliti_verifiers.chain import STATIC_STAGES
from teliti_verifiers.index import Index


@pytest.fixture
def bench(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts/benchmarks")
    return import_module


def example(bench, number):
    return bench("plain_modules").files_in(bench("plain_model").load_prompt("plain_modules")["examples"][number])


def test_a_sample_has_each_kind_in_its_share(bench):
    cases = [{"id": at, "kind": kind} for at, kind in enumerate("a" * 20 + "b" * 10 + "c" * 10)]
    sample = bench("cases").sample_of(cases, "kind", 8, 1)
    assert Counter(case["kind"] for case in sample) == {"a": 4, "b": 2, "c": 2}
    assert bench("cases").sample_of(cases, "kind", 4, 1) == sample[:4]


@pytest.mark.parametrize("number", [1, 5])
def test_the_modules_that_the_baseline_is_shown_are_sound(bench, tmp_path, number):
    bench("fixing").write(tmp_path / "shown", example(bench, number))
    assert verify(tmp_path / "shown", stages=STATIC_STAGES).verdict is Verdict.PASS


def test_written_files_are_judged_by_the_case(bench):
    index = Index()

    def faults(number, fields, **more):
        files = {name: text.encode() for name, text in example(bench, number).items()}
        return bench("written").shortcomings_of_files({"expect": "PASS", "fields": fields, **more}, files, index)

    fields = [
        {"match": "lambung", "types": ["Char"], "required": True, "unique": True},
        {"match": "bahan", "types": ["Selection"], "choices": 2},
        {"match": "pemilik", "types": ["Many2one"], "comodel": "res.partner"},
        {"match": "dok", "types": ["Date"]},
    ]
    assert faults(5, fields) == []
    assert faults(5, fields[:3]) == ["not asked for: tanggal_dok"]
    assert faults(5, fields, constraints=1) == ["0 of 1 rules"]
    berth = [{"match": "berth", "types": ["Char"], "on": "res.partner"}]
    assert faults(1, berth, place={"after": "website"}) == []
    assert faults(1, berth, place={"after": "vat"}) == ["not placed after vat"]


def test_the_model_can_mark_only_the_requests_own_words_in_their_order(bench):
    reply, grammars = "sale\nPT Elang = partner\nRp 2,5 juta = amount\nend", []
    model = SimpleNamespace(write=lambda prompt, grammar, limit: grammars.append(grammar) or Reply(reply, 0, 0))
    marked = bench("marking").Marker(model, "accounting", ()).mark("tagih PT  Elang:\nRp 2,5 juta")
    assert marked.intent == "invoice"
    assert [(marked.text[m.start : m.end], m.tag) for m in marked.marks] == [
        ("PT  Elang", "partner"),
        ("Rp 2,5 juta", "price"),
    ]
    assert matches(grammars[0], reply)
    assert not matches(grammars[0], reply.replace("2,5", "25"))
    assert not matches(grammars[0], "sale\nRp 2,5 juta = amount\nPT Elang = partner\nend")


def test_time_per_right_answer_counts_the_time_of_the_others_too(bench):
    scores = bench("scores")
    ours, plain = [scores.Timed("right", 1)] * 2, [scores.Timed("right", 4), scores.Timed("wrong", 6)]
    assert "10.0×" in scores.ratio(ours, plain)
    assert scores.ratio(ours, plain[1:]).startswith("no ratio")


def test_the_chart_takes_the_ratios_of_the_first_table(bench):
    head = "| Work | Against | Target | Result | Command |\n|---|---|---|---|---|\n"
    page = f"{head}| `new` | stock | 2× | **2.5×** faster | a |\n| memory | | 4 GB | 3 GB | b |\n"
    page += f"\n{head}| later | table | 1× | 1× | c |\n"
    assert bench("chart").bars_in(page) == [bench("chart").Bar("new", "stock", 2, 2.5)]
