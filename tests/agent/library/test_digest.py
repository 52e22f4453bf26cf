from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import pytest

from teliti_agent.accounting.books import Message, Request
from teliti_agent.judge import Judge
from teliti_agent.library.passages import Passage
from teliti_agent.library.plans import Title, leans_to_search, plan_digest, plan_search
from teliti_agent.library.points import points_of
from teliti_agent.questions import NeedsAnswer, nobody
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call

TODAY = date(2026, 6, 15)
TITLES = [Title(1, "SOP_Kas-Kecil"), Title(2, "Travel Policy 2025"), Title(3, "Catatan Pajak"), Title(4, "Pajak Sewa")]
MARKS = SimpleNamespace(judge=Judge(None, nobody, "en"))


def answered_from(document):
    topic = Call("search_library", {"question": "batas hotel manajer"})
    return Message(1, "", "", "done", topic, {"quotes": [{"document_id": document}]})


def chosen(text, opened=0, new=0, unseen=0, **request):
    titles = [
        replace(t, is_open=t.id == opened, is_new=t.id in (new, unseen), is_unseen=t.id == unseen) for t in TITLES
    ]
    try:
        return next(plan_digest(titles, MARKS, Request(text, TODAY, **request))).arguments["document_id"]
    except NeedsAnswer as need:
        return need.question.options[:-1]


@pytest.mark.parametrize(
    ("text", "view", "document"),
    [
        ("ringkas SOP kas kecil jadi excel", {"opened": 2}, 1),
        ("summarise the petty cash procedure", {}, 1),
        ("rangkum kebijakan perjalanan dinas", {"unseen": 3}, 2),
        ("ringkas catatn pajak.pdf", {}, 3),
        ("Ringkas dokumen ini jadi spreadsheet", {"opened": 2, "unseen": 3}, 2),
        ("ringkas itu", {"opened": 2, "referred": [answered_from(4)]}, 4),
        ("ringkas dokumen itu", {"new": 3, "history": [answered_from(4)]}, 4),
        ("ringkas dokumen ini", {"unseen": 3, "history": [answered_from(4)]}, 3),
        ("summarise the file I just uploaded", {"new": 3, "history": [answered_from(4)]}, 3),
        ("put all deadlines and amounts in a spreadsheet", {"opened": 2}, 2),
        ("ringkas dokumen pajak", {"opened": 4}, 4),
        ("ringkas dokumen pajak", {}, ("Catatan Pajak", "Pajak Sewa")),
    ],
)
def test_the_document_is_the_one_named_or_in_view(text, view, document):
    assert chosen(text, **view) == document


@pytest.mark.parametrize(
    ("text", "view"),
    [("ringkas dokumen ini", {}), ("summarise the leave handbook", {"unseen": 3}), ("ringkas travel policy 2024", {})],
)
def test_it_asks_where_nothing_is_in_view_or_the_name_is_unknown(text, view):
    assert set(chosen(text, **view)) == {title.name for title in TITLES}


def test_without_documents_it_says_where_to_upload():
    with pytest.raises(Refusal, match="Upload"):
        plan_digest([], MARKS, Request("ringkas", TODAY))


@pytest.mark.parametrize(
    ("policy", "off", "query", "searched"), [(0.3, 0.4, 0.3, True), (0.02, 0.98, 0, False), (0.3, 0.1, 0.6, False)]
)
def test_a_doubt_between_policy_and_nothing_is_settled_by_searching(policy, off, query, searched):
    assert leans_to_search({"policy": policy, "off": off, "query": query}) == searched


def test_a_follow_up_is_searched_with_the_question_that_it_amends():
    call = next(plan_search(None, Request("kalau staf?", TODAY, antecedent=answered_from(1))))
    assert call.arguments == {"question": "kalau staf?", "following": "batas hotel manajer", "first_in": None}


@pytest.mark.parametrize(
    ("text", "kinds", "rupiah", "found"),
    [
        ("Klaim di atas Rp2,5 juta wajib disetujui direktur.", ("approval", "amount"), 2_500_000, ("Rp2,5 juta",)),
        ("Hotels cost Rp900,000 or USD 80.", ("amount",), None, ("Rp900,000", "USD 80")),
        (
            "(2) Denda 2% berlaku setelah 7 (tujuh) hari kerja.",
            ("penalty", "rate", "deadline"),
            None,
            ("2%", "7 (tujuh) hari kerja"),
        ),
        ("Laporan masuk paling lambat tanggal 20.", ("rule", "deadline"), None, ("tanggal 20",)),
        ("Land is not depreciated.", ("rule",), None, ()),
        ("Selamat datang di kantor kami.", (), None, ()),
    ],
)
def test_a_point_has_what_its_own_words_say(text, kinds, rupiah, found):
    (point,) = points_of([Passage(3, "", text)])
    assert (point.page, point.statement.text, point.kinds, point.rupiah) == (3, text, kinds, rupiah)
    assert (*point.amounts, *point.rates, *point.times) == found


def test_an_item_or_row_stands_under_what_opens_its_list():
    points = points_of([Passage(1, "", "Dilarang membawa:\n- rokok\nKota | Hotel\nSolo | Rp400.000")])
    assert [(each.statement.text, each.statement.lead, each.kinds) for each in points[1:]] == [
        ("- rokok", "Dilarang membawa:", ("prohibition",)),
        ("Solo | Rp400.000", "Kota | Hotel", ("amount",)),
    ]
