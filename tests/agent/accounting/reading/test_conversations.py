"""Follow-ups in the bank's format, so that these test the filter and not the tagger."""

import pytest

from teliti_agent.accounting.answers import answer_in
from teliti_agent.accounting.pointers import named_numbers, without_pointers

INVOICE = "@invoice tagih [PT Angsa|partner] [jasa|item] [5jt|price]"
BILL = "@bill nota dari [CV Camar|partner] [jala|item] [2jt|price]"
OTHER = "@invoice tagih [PT Bangau Laut|partner] [sewa|item] [3jt|price]"
DESKS = "@invoice tagih [PT Angsa|partner] [4|qty] [meja|item] @ [900rb|unit] dan [ongkir|item] [100rb|price]"


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("posting @3", [3]),
        ("like @2, but see @12.", [2, 12]),
        ("ganti qty jadi 5 di @2", [2]),
        ("ganti @2 jadi 12 juta", [2]),
        ("3 sak pakan @250rb", []),
        ("3 sak @ 25", []),
        ("10 pulpen @5", []),
        ("pulpen @500", []),
        ("meja @2 juta, kursi @1.500", []),
        ("lisensi @20 USD", []),
        ("surat ke a@3.id", []),
    ],
)
def test_a_pointer_is_no_price(text, numbers):
    assert named_numbers(text, last=20) == numbers


def test_a_pointer_is_not_read_as_an_amount():
    assert without_pointers("tagih @12 ke PT Angsa", 20, "id") == "tagih itu ke PT Angsa"


@pytest.mark.parametrize(
    ("text", "options", "answer"),
    [
        ("yang Jaya", ("PT Maju Jaya", "PT Maju Bersama"), "PT Maju Jaya"),
        ("PT Maju", ("PT Maju Jaya", "PT Maju Bersama"), None),
        ("Iya.", ("ya", "tidak"), "ya"),
        ("tidak", ("PT Maju Jaya", "Tidak ada di sini"), None),
        ("sudah", ("Belum termasuk PPN", "Sudah termasuk PPN"), "Sudah termasuk PPN"),
        ("invoice", ("Create a customer invoice", "Neither"), None),
        ("PT Angsa", (), "PT Angsa"),
        ("hitung ppn 5 juta", (), None),
    ],
)
def test_what_answers_a_question(text, options, answer):
    assert answer_in(text, options) == answer


def test_a_calculation_goes_on(talk):
    talk("@ppn ppn [11,1jt|price] [sudah termasuk|incl]")
    assert talk("@short kalau [22,2jt|price]?").reply.figures["base"] == 20_000_000
    talk("@calc [14|qty] x [250rb|unit]")
    assert talk("@calc dibagi 2").reply.result == "1750000"
    assert talk("@show berapa [ppn-nya|this]").reply.figures["ppn"] == 192_500


def test_what_about_is_no_estimate(talk):
    talk("@ppn VAT on [12 million|price]")
    assert talk("@short what about [15 million|price]?").reply.figures["base"] == 15_000_000


def test_a_result_is_booked_and_not_the_invoice_before_it(talk):
    talk(INVOICE)
    talk("@ppn ppn [2jt|price]")
    talk("@invoice [nilai itu|this] tagihkan ke [CV Camar|partner] dalam faktur tersendiri")
    assert talk.books.created[-1].base == 2_000_000


def test_a_booked_calculation_takes_the_item_that_is_named(talk):
    talk("@ppn ppn [2jt|price]")
    talk("@invoice buatkan [invoicenya|this] untuk [CV Camar|partner], [jasa konsultasi|item]")
    assert [line.description for line in talk.books.created[-1].lines] == ["jasa konsultasi"]


def test_a_new_request_inherits_nothing(talk):
    talk("@invoice tagih [PT Angsa|partner] [jasa|item] [5jt|price] [tanpa ppn|notax] tempo [30 hari|due]")
    assert talk("@invoice tagih [CV Camar|partner]").asked[0].text.startswith("Berapa jumlahnya")
    talk(OTHER)
    assert (talk.books.created[-1].ppn, talk.books.created[-1].due_date) == (330_000, None)


def test_the_same_keeps_lines_and_term_but_not_the_reference(talk):
    talk("@invoice [PT Angsa|partner] [jasa|item] [5jt|price] [tanpa ppn|notax] no [A-1|ref] tempo [30 hari|due]")
    talk("@again sama untuk [CV Camar|partner] tanggal [20 Juni 2026|date]")
    made = talk.books.created[-1]
    assert (made.partner, made.base, made.ppn, made.reference) == ("CV Camar", 5_000_000, 0, "")
    assert str(made.due_date) == "2026-07-20"


def test_the_same_customer(talk):
    talk(INVOICE)
    talk(BILL)
    done = talk("@invoice tagih [pelanggan yang sama|them] [ongkir|item] [1jt|price]")
    assert talk.books.created[-1].partner == "PT Angsa"
    assert done.reply.resolved == [{"words": "pelanggan yang sama", "number": 1, "label": "PT Angsa"}]


@pytest.mark.parametrize(
    ("text", "posted"),
    [
        ("@post posting", 3),
        ("@post posting [yang pertama|this]", 1),
        ("@post posting yang pertama", 1),
        ("@post posting draft pertama", 1),
        ("@post post [the second one|this]", 2),
        ("@post posting [bill tadi|this]", 2),
        ("@post posting yang [PT Angsa|partner]", 1),
        ("@post post the angsa one", 1),
        ("@post post the [bangau|partner] one", 3),
        ("@post post [the 2jt one|this]", 2),
    ],
)
def test_which_document_is_posted(talk, text, posted):
    for each in INVOICE, BILL, OTHER:
        talk(each)
    talk(text)
    assert talk.books.posted == [posted]


@pytest.mark.parametrize(
    "text",
    [
        "@post posting [yang sebelumnya|this]",
        "@post posting [yang kelima|this]",
        "@post post [the blue one|this]",
        "@post jangan yang angsa, posting satunya",
    ],
)
def test_an_unclear_reference_is_a_question(talk, text):
    talk(INVOICE)
    talk(OTHER)
    assert (talk(text).state, talk.books.posted) == ("needs_input", [])


def test_a_change_that_did_not_go_through_stops_the_posting(talk):
    talk(DESKS)
    assert talk("@revise ganti jadi [2jt|price]").state == "needs_input"
    assert "@2 tidak terlaksana" in talk("@post posting aja").asked[0].text
    assert talk.books.posted == []


@pytest.mark.parametrize(
    ("text", "base"),
    [
        ("@revise [mejanya|item] jadi [5|qty]", 4_600_000),
        ("@revise [ongkir|item] jadi [150rb|price]", 3_750_000),
        ("@revise bukan [900rb|old] tapi [950rb|price]", 3_900_000),
        ("@revise [meja|item] jadi [950rb|price], [ongkir|item] tetap", 3_900_000),
        ("@also tambah [pasang|item] [200rb|price]", 3_900_000),
        ("@revise kasih diskon [200rb|disc]", 3_500_000),
    ],
)
def test_one_line_of_several_changes(talk, text, base):
    talk(DESKS)
    assert (talk(text).reply.figures["base"], len(talk.books.documents)) == (base, 1)


def test_a_discount_for_one_customers_invoice_moves_no_other(talk):
    talk(INVOICE)
    talk(OTHER)
    talk("@revise apply a [10%|disc] discount to [PT Angsa|partner] invoice")
    assert [(each.partner, each.base) for each in talk.books.documents.values()] == [
        ("PT Angsa", 4_500_000),
        ("PT Bangau Laut", 3_000_000),
    ]


def test_a_word_of_its_request_picks_a_draft(talk):
    talk("@bill the carpenter [CV Camar|partner] bills us [2jt|price]")
    talk("@bill bill from [PT Angsa|partner] [3jt|price]")
    talk("@revise [the carpenter's bill|this] is [4jt|price]")
    assert [each.base for each in talk.books.documents.values()] == [4_000_000, 3_000_000]


def test_another_documents_number_changes_no_draft(talk):
    talk(INVOICE)
    assert talk("@revise ubah [INV/2026/00042|ref] jadi [7jt|price]").state == "refused"
    assert talk.books.documents[1].base == 5_000_000


def test_a_name_picks_the_draft_or_is_the_change(talk):
    talk(INVOICE)
    talk(OTHER)
    talk("@revise yang [PT Angsa|partner] ganti jadi [6jt|price]")
    talk("@revise ganti ke [CV Camar|partner]")
    assert [(each.partner, each.base) for each in talk.books.documents.values()] == [
        ("CV Camar", 6_000_000),
        ("PT Bangau Laut", 3_000_000),
    ]


@pytest.mark.parametrize(
    "text", ["@revise naikkan [2jt|price]", "@short [7jt|price]", "@revise totalnya jadi [6jt|price]"]
)
def test_an_unclear_change_is_a_question(talk, text):
    talk(INVOICE)
    assert (talk(text).state, talk.books.documents[1].base) == ("needs_input", 5_000_000)


@pytest.mark.parametrize("text", ["@revise ganti jadi [2jt|price]", "@again sama untuk [PT Angsa|partner]"])
def test_a_follow_up_to_nothing_is_declined(talk, text):
    assert (talk(text).state, talk.books.created) == ("refused", [])


def test_a_foreign_amount_is_not_booked_as_rupiah(talk):
    talk("@ppn ppn [USD 100|price] kurs [16.000|fx]")
    assert talk("@invoice buatkan [invoicenya|this] untuk [PT Angsa|partner]").state == "refused"


def test_a_doubtful_today_is_no_question(ask):
    done = ask("@ppn big order [today|date], VAT on [2 million|price]?", doubts={"today": {"date": 0.5}})
    assert (done.asked, done.reply.figures["ppn"]) == ([], 220_000)
