import numpy as np
import pytest

from teliti_agent.library.index import Shard
from teliti_agent.library.passages import Passage
from teliti_agent.library.question import Query
from teliti_agent.library.ranking import matching_statement, search
from teliti_agent.library.shelf import Shelf
from teliti_agent.library.vocabulary import roots
from teliti_agent.memory.encoder import load_encoder

TEXTS = [
    [
        "Uang disimpan dalam brankas. Satu pengeluaran kas kecil paling banyak Rp1.500.000.",
        "Kode ZX-417 dipakai di Medan.",
    ],
    ["Employees earn 14 days of paid leave a year.", "Vehicles are depreciated over eight years."],
]


@pytest.fixture(scope="module")
def packed():
    return [Shard.of([Passage(1, "", text) for text in texts], load_encoder()).pack() for texts in TEXTS]


def best(question, packed):
    hits = search(Query.of(question, load_encoder()), map(Shard.unpack, packed))
    return [(hit.shard, hit.place) for hit in hits[:1]]


@pytest.mark.parametrize(
    ("question", "found"),
    [
        ("What is the limit for a petty cash payment?", [(0, 0)]),
        ("zx-417", [(0, 1)]),
        ("berapa jatah cuti?", [(1, 0)]),
        ("penyusutan mobil", [(1, 1)]),
        ("Can I bring my dog?", []),
        ("apa itu?", []),
    ],
)
def test_a_question_finds_its_passage_in_either_language_or_nothing(packed, question, found):
    assert best(question, packed) == found


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("pesaing", "Nobody may advise a competitor."),
        ("puasa", "Hours are shorter in Ramadan."),
        ("negligence", "Kelalaian ditanggung pemakai."),
    ],
)
def test_a_sentence_is_picked_by_a_word_of_the_other_language(question, sentence):
    assert matching_statement(Query.of(question, load_encoder()), f"{TEXTS[1][0]} {sentence}") == sentence


def test_the_sentence_with_the_questions_words_is_picked():
    query = Query.of("petty cash limit", load_encoder())
    assert matching_statement(query, TEXTS[0][0]) == "Satu pengeluaran kas kecil paling banyak Rp1.500.000."


def test_a_row_is_picked_by_its_columns_names_too():
    text = "Jabatan | Hotel\nManajer | Rp900.000\nStaf | Rp600.000\nDi rumah kerabat, 30% dari plafon hotel."
    assert matching_statement(Query.of("plafon hotel manajer", load_encoder()), text) == "Manajer | Rp900.000"
    assert matching_statement(Query.of("plafon hotel", load_encoder()), text) == ""


@pytest.mark.parametrize("words", ["diajukan pengajuan", "menyetujui persetujuan", "approved approvals", "days day"])
def test_forms_of_a_word_share_a_root(words):
    assert frozenset.intersection(*map(roots, words.split()))
    assert not roots(words.split()[0]) & roots("pembayaran")


def test_texts_that_are_encoded_together_do_not_affect_each_other():
    encoder = load_encoder()
    texts = [encoder.pieces(text.split())[0] for text in TEXTS[1]]
    for together, ids in zip(encoder.states_of_each(texts), texts, strict=True):
        np.testing.assert_allclose(together, encoder.states(ids), atol=1e-4)


def test_the_shelf_keeps_what_was_last_used_within_its_size(packed):
    shelf, loaded = Shelf(len(packed[0]) * 2), []
    for key in "abacab":
        shelf.get(key, lambda key=key: loaded.append(key) or packed[0])
    assert "".join(loaded) == "abcb"
