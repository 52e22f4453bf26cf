import json
import re
from pathlib import Path

import pytest

from teliti_agent.accounting import recall as accounting
from teliti_agent.coding import recall as coding
from teliti_agent.coding.recall import load_tagger
from teliti_agent.memory.encoder import load_encoder
from teliti_agent.memory.markup import Mark, parse_example, read_bank
from teliti_agent.memory.tagger import digest

CASES = Path(__file__).parents[3] / "fixtures/cases"


def test_markup():
    example = parse_example(r"a [b c|f:link:res.users]\n[d|req>] [e]")
    assert example.text == "a b c\nd [e]"
    assert example.marks == (Mark(2, 5, "f", "link:res.users"), Mark(6, 7, "req>"))


TAGGERS = {coding.BANK: load_tagger, coding.WISHES: coding.load_wish_tagger, accounting.BANK: accounting.load_tagger}


@pytest.mark.parametrize("bank", TAGGERS)
def test_the_taggers_learnt_from_this_bank(bank):
    assert [member.bank for member in TAGGERS[bank]().members] == [digest(bank)] * 2, "Run scripts/train."


@pytest.mark.parametrize("bank", TAGGERS)
def test_no_mark_in_the_bank_is_broken(bank):
    assert [e.text for e in read_bank(*bank.glob("*.txt")) if re.search(r"\|[a-z]+>?(:[\w.:]+)?\]", e.text)] == []


@pytest.mark.parametrize(("job", "cases"), [(coding, "modules*.jsonl"), (accounting, "ledger*.jsonl")])
def test_no_evaluation_case_is_in_the_bank(job, cases):
    def runs(text):
        words = re.findall(r"\w+", text.casefold())
        return {tuple(words[i : i + 12]) for i in range(max(1, len(words) - 11))}

    known = set().union(*(runs(example.text) for example in read_bank(*job.BANK.glob("*.txt"))))
    texts = [json.loads(line)["text"] for file in CASES.glob(cases) for line in file.read_text().splitlines()]
    assert len(texts) > 100
    assert [text for text in texts if runs(text) & known] == []


def test_phrases_that_mean_the_same_are_close_across_languages():
    phrase = load_encoder().phrase
    assert phrase("harga beli") @ phrase("purchase price") > 0.7 > 0.4 > phrase("harga beli") @ phrase("birthday")


@pytest.mark.parametrize(
    "text",
    [
        "Buat modul data sepeda: merek (wajib), tahun rakit, harga sewa",
        "BUAT MODUL DATA SEPEDA: MEREK (WAJIB), TAHUN RAKIT, HARGA SEWA",
        "buat modul data sepeda\n- merek (wajib)\n- tahun rakit\n- harga sewa",
        "Buat modul data sepeda : merek ( wajib ); tahun rakit; harga sewa.",
    ],
)
def test_case_and_separators_do_not_change_the_marks(text):
    spans = [(span.text.lower(), span.tag) for span in load_tagger().tag(text).spans if span.tag != "topic"]
    assert spans == [("merek", "f"), ("wajib", "req"), ("tahun rakit", "f"), ("harga sewa", "f")]


def test_a_request_longer_than_the_encoder_is_read_to_its_end():
    text = (
        "Our office has grown a lot and paper keeps getting lost. " * 60
        + "A module for keys with holder name, issue date."
    )
    assert [span.text for span in load_tagger().tag(text).spans if span.tag == "f"][-2:] == [
        "holder name",
        "issue date",
    ]
