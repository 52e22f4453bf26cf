"""From words to changes, by memory alone."""

import pytest

from teliti_agent.questions import NeedsAnswer
from teliti_agent.rules import Refusal


@pytest.mark.parametrize(
    ("words", "changes"),
    [
        ("Make the barcode mandatory and unique please", ["Make barcode required", "Make barcode unique"]),
        ("I don't want the name to be required", ["Make name optional"]),
        ("put weight and notes in the list", ["Show weight in the list view", "Show notes in the list view"]),
        ("move notes above price", ["Move notes in the form view, before price"]),
        ("rename Received to Date Received", ["Set the label of received_on to “Date Received”"]),
        ("add a Huge option", ["Add the choice “Huge” in size"]),
        ("lock the price because people keep typing over", ["Make price readonly"]),
    ],
)
def test_english(store, words, changes):
    assert [each.replace("store.item.", "") for each in store.read(words)] == changes


@pytest.mark.parametrize(
    ("words", "changes"),
    [
        ("status default-nya Selesai", ["Set the default of status to selesai"]),
        ("keluhan servisnya tidak wajib", ["Make keluhan optional"]),
        ("pelanggan jangan dimunculin di tampilan list", ["Hide pelanggan_id in the list view"]),
        ("Antre ganti jadi Menunggu", ["Relabel antre as “Menunggu” in status"]),
        ("harga suku cadang wajib diisi", ["Make bengkel.part.harga required"]),
    ],
)
def test_indonesian(workshop, words, changes):
    assert [each.replace("bengkel.servis.", "") for each in workshop.read(words)] == changes


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("delete the notes, nobody types them", "“delete the notes” would lose stored data"),
        ("change the barcode to an integer", "would lose stored data"),
        ("rename barcode to ean_code", "would lose stored data"),
        ("is the barcode unique?", "is a question"),
        ("make the notes required, never mind", "“never mind” takes something back"),
        ("make the notes required and sort the list by price", "I cannot do “sort the list by price”"),
        ("hide the Details tab", "I cannot do “hide the Details tab”"),
        ("hide the name on the form", "nobody could fill it in"),
        ("make the size unique", "cannot be unique and have a default"),
        ("rename the option Small to Large", "has the choice “Large” already"),
    ],
)
def test_what_cannot_be_done_is_named(store, words, reason):
    with pytest.raises(Refusal, match=reason):
        store.read(words)


@pytest.mark.parametrize(
    ("words", "question"),
    [
        ("hide all but the name in the list", "I did not use “all”"),
        ("make dock required for vendors", r"I did not use “vendors”. Go on without that \(dock: make it required\)"),
        ("make the name not required and unique", "Does “unique” mean to make it unique"),
        ("rename Small to Tiny and add Huge", "What does “add Huge” ask for"),
        ("make it required", "Which field is this about: make it required"),
    ],
)
def test_what_may_mean_something_else_is_asked(store, words, question):
    with pytest.raises(NeedsAnswer, match=question):
        store.read(words)


def test_a_wish_inside_a_reason_is_not_passed_over(store):
    with pytest.raises((NeedsAnswer, Refusal), match="show it in the list"):
        store.read("make notes required because they matter so show it in the list")


def test_a_name_that_sounds_like_a_form_is_a_field(workshop):
    added, _ = workshop.read("add a contact person field after No HP", lambda question: question.options[0])
    assert added.startswith("Add bengkel.servis.contact_person")


def test_no_name_runs_across_a_view(store):
    with pytest.raises((NeedsAnswer, Refusal), match="only"):
        store.read("add a batch code to the list only")


def test_a_new_field_goes_on_the_model_of_its_place(store):
    [_, shown] = store.read("add a field gate number after dock")
    assert shown == "Show res.partner.gate_number in the form view, after dock"
