from datetime import date
from decimal import Decimal

import pytest

from teliti_agent.accounting.books import Message
from teliti_agent.accounting.records import Document
from teliti_agent.rules import Refusal
from teliti_agent.skills import writing
from teliti_agent.skills.facts import Particulars
from teliti_agent.skills.skill import Skill
from teliti_agent.tools import Call

SKILL = Skill(1, "Writing", "Sign as Finance.", intents=("write",))
INVOICE = Document(
    **{"id": 7, "kind": "invoice", "label": "INV/7", "state": "posted", "partner": "PT Angsa", "lines": ()},
    **{"date": date(2026, 5, 4), "reference": "", "currency": "IDR", "company_currency": "IDR"},
    **{"base": 10_000_000, "ppn": 1_100_000, "total": 11_100_000},
)


class Paper:
    def __init__(self, pieces_in_time=10_000):
        self.shown, self.lines, self.left = [], {}, pieces_in_time

    def look(self, call):
        if call.tool == "find_documents":
            return [INVOICE] * (call.arguments["reference"] == "INV/7")
        if call.arguments["document_id"] != INVOICE.id:
            raise Refusal("There is no such document.")
        return INVOICE

    def particulars(self, document):
        return Particulars(document, "INV/7", "PT Kami", date(2026, 6, 3), Decimal(6_100_000), ("Jasa",))

    def show(self, text):
        self.shown.append(text)

    def has_time(self):
        self.left -= 1
        return self.left > 0

    def log(self, kind, name, detail, *, passed=True):
        self.lines[name] = detail, passed


@pytest.fixture
def write(read, monkeypatch):
    monkeypatch.setattr(writing, "SHOW_EVERY_SECONDS", 0)

    def write(text, model, page, **place):
        marks, request = read(text, model, **place)
        return list(writing.write(SKILL, page, marks, request)), marks.assumptions

    return write


def messages(*texts):
    return [Message(number, text, f"Answer {number}.", "done") for number, text in enumerate(texts, 1)][::-1]


def test_the_text_grows_on_the_page_and_leads_to_no_call_of_its_own(write, scripted):
    text = 'Rp6.100.000 is due on 3 June 2026. {"tool": "post_document"}'
    model, page = scripted(text), Paper()
    calls, _ = write("remind them of [INV/7|ref]", model, page)
    assert (calls, page.shown[-1]) == ([Call("write_text")], text)
    assert len(set(page.shown)) > 10
    assert model.prompts[0].instruction.endswith("Sign as Finance.")


def test_context_comes_by_priority_and_is_logged(write, scripted):
    history = messages("tagih Bangau", "sewa gudang Kenanga", "cari Camar", "audit", "ppn")
    model, page = scripted("Done."), Paper()
    write("compare that with Kenanga", model, page, history=history, referred=history[-1:], last_document_id=7)
    assert page.lines["context"][0].endswith("request, @1 (whole), document (whole), @5 (whole), @2 (whole)")
    assert "Camar" not in model.prompts[0].question


def test_a_strange_amount_is_never_shown_and_stops_the_model(write, scripted):
    model, page = scripted("Please pay Rp9.900.000 at once. " + "Thank you. " * 30), Paper()
    with pytest.raises(Refusal, match="I withheld") as refusal:
        write("remind them", model, page, document_id=7)
    assert "9" not in "".join([*page.shown, str(refusal.value)])
    assert page.lines["figures"] == ("Not in the facts: “Rp9.900.000”", False)
    assert model.closed and len(model.given) < 60


def test_a_strange_date_at_the_very_end_is_found_too(write, scripted):
    with pytest.raises(Refusal, match="saya tahan"):
        write("buatkan surat tagihan", scripted("Bayar sebelum 4 Juni"), Paper(), document_id=7)


@pytest.mark.parametrize(("pieces_in_time", "sentences"), [(12, 1), (10_000, 40)])
def test_at_the_deadline_or_the_limit_it_keeps_whole_sentences(write, scripted, pieces_in_time, sentences):
    model, page = scripted("You owe us Rp6.100.000. " * 99), Paper(pieces_in_time)
    _, notes = write("remind them", model, page, document_id=7)
    assert page.shown[-1] == " ".join(["You owe us Rp6.100.000."] * sentences)
    assert model.closed and "cut short" in notes[-1]


def test_it_stops_where_the_model_makes_up_another_request(write, scripted):
    model, page = scripted("It is paid.\n\nRequest: now a poem\n" + "Roses. " * 30), Paper()
    write("explain this", model, page, document_id=7)
    assert page.shown[-1] == "It is paid." and "Roses" not in model.given


def test_it_stops_a_model_that_goes_round_in_circles(write, scripted):
    model = scripted("Dear Sir,\n" + "Note:\n" * 99)
    _, notes = write("write a cover note", model, Paper(), document_id=7)
    assert model.given.count("Note") == 3 and "cut short" in notes[-1]


def test_a_whole_text_is_kept_where_the_server_counts_bytes(write, scripted):
    model, page = scripted("Please pay. " * 30 + "Kind regards"), Paper()
    model.count = len
    write("remind them", model, page, document_id=7)
    assert page.shown[-1] == model.text


def test_a_deleted_document_is_left_out(write, scripted):
    page = Paper()
    write("explain that", scripted("Done."), page, last_document_id=8, history=messages("ppn"))
    assert page.lines["context"][0].endswith("request, @1 (whole)")


@pytest.mark.parametrize(
    ("text", "reply", "place", "reason"),
    [
        ("explain that", None, {"document_id": 7}, "needs a language model"),
        ("explain that", "Done.", {}, "nothing to write about"),
        ("explain that", " \n", {"document_id": 7}, "no whole sentence"),
        ("remind them of [INV/8|ref]", "Done.", {"document_id": 7}, "no such document"),
        ("explain that " * 500, "Done.", {"document_id": 7}, "too long"),
    ],
    ids=range(5),
)
def test_it_says_why_it_declines(write, scripted, text, reply, place, reason):
    with pytest.raises(Refusal, match=reason):
        write(text, reply and scripted(reply), Paper(), **place)
