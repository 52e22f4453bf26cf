"""From marked words to tool calls. The marks are given, so these do not depend on what the taggers learnt."""

from datetime import date
from decimal import Decimal

import pytest

from teliti_agent.accounting.records import Line
from teliti_agent.accounting.trace import untraced
from teliti_agent.llm.interface import Vote
from teliti_agent.tools import Call

SALE = "@invoice tolong tagih [PT Angsa|partner] untuk [pakan|item] "


class Voting:
    name = "scripted"

    def __init__(self, option):
        self.option, self.prompts = option, []

    def vote(self, prompt):
        self.prompts.append(prompt)
        return Vote({option: float(option == self.option) for option in prompt.options}, 5)


def booked(run):
    assert run.state == "passed", run.reply.text
    (document,) = run.books.created
    return document


def question(run):
    assert (run.state, run.books.posted) == ("needs_input", [])
    return run.asked[-1]


@pytest.mark.parametrize(
    ("words", "base", "ppn"),
    [
        ("[2jt|price]", 2_000_000, 220_000),
        ("[2,22jt|price] [sudah ppn|incl]", 2_000_000, 220_000),
        ("[2jt|price] [tanpa ppn|notax]", 2_000_000, 0),
        ("[2jt|price] ppn [0%|rate]", 2_000_000, 0),
        ("[2jt|price] ppn [12%|rate]", 2_000_000, 220_000),
        ("[2jt|price] [barang mewah|lux]", 2_000_000, 240_000),
        ("[4|qty] sak @ [500rb|unit]", 2_000_000, 220_000),
        ("[4|qty] sak, semuanya [2jt|price]", 2_000_000, 220_000),
        ("[4|qty] m @ [500rb|unit] total [2.220.000|total]", 2_000_000, 220_000),
        ("[500rb|unit] x [3|qty], [ongkir|item] [500rb|price]", 2_000_000, 220_000),
        ("[2,5jt|price] diskon [20%|disc]", 2_000_000, 220_000),
        ("[2,5jt|price] potong [500rb|disc]", 2_000_000, 220_000),
        ("[4|qty] k\u0131lo @ [500rb|unit]", 2_000_000, 220_000),
        ("[4|qty] lusin @ [500rb|unit]", 2_000_000, 220_000),
        ("[4|qty] kilo, sekilonya [500rb|unit]", 2_000_000, 220_000),
        ("[2jt|price] per bulan, tempo [30 hari|due]", 2_000_000, 220_000),
        ("[3jt|old] eh [2jt|price] ([dua juta rupiah|same])", 2_000_000, 220_000),
        ("total [2jt|total], ppn [220rb|vat]", 2_000_000, 220_000),
    ],
)
def test_prices(ask, words, base, ppn):
    run = ask(SALE + words)
    document = booked(run)
    assert (document.kind, document.partner, document.base, document.ppn) == ("invoice", "PT Angsa", base, ppn)
    assert (run.reply.figures["total"], run.books.posted) == (base + ppn, [])


def test_a_bill_with_everything(ask):
    run = ask(
        "@bill nota dari [camar|partner] no [C-17|ref] tgl [3/6/26|date] tempo [30 hari|due]: [2|qty] [jala|item] @"
        " [USD 40|unit] kurs [16.000|fx] ke akun [5101|acct], [posting|post]"
    )
    bill = booked(run)
    assert (bill.kind, bill.partner, bill.reference) == ("bill", "CV Camar", "C-17")
    assert (bill.date, bill.due_date) == (date(2026, 6, 3), date(2026, 7, 3))
    assert (bill.currency, bill.exchange_rate, run.books.posted) == ("USD", 16_000, [99])
    assert bill.lines == [Line(description="jala", price=40, quantity=2, account="5101")]
    assert "“3/6/26” dibaca 3 Juni 2026." in run.reply.assumptions


def test_the_answer_spells_out_miliar_and_each_assumption(ask):
    assert ask("@ppn berapa ppn dari [3,4 M|price], bukan [3jt|old]").reply.text == (
        "PPN-nya Rp374.000.000 dari harga Rp3.400.000.000, sehingga totalnya Rp3.774.000.000.\n"
        "Tarif pada 15 Juni 2026 adalah 12% dari DPP nilai lain Rp3.116.666.666,67.\n\n"
        "- “3,4 M” dibaca Rp3.400.000.000 (3,4 miliar).\n- “3jt” tidak dipakai.\n- Harga belum termasuk PPN."
    )


@pytest.mark.parametrize(
    ("words", "asked", "answers", "base"),
    [
        ("[12M|price]", "Berapa tepatnya “12M”?", ["Rp12.000.000 (12 juta)"], 12_000_000),
        ("[12|price]", "Berapa tepatnya “12”?", ["Rp12.000"], 12_000),
        ("[12 jutaan|vague]", "Berapa tepatnya “12 jutaan”?", ["entah", "12,4jt"], 12_400_000),
        ("ya", "Berapa jumlahnya?", ["Rp 800.000"], 800_000),
        ("[10|qty] sak [5jt|maybe]", "5jt itu harga satuan", ["Satuan"], 50_000_000),
        ("[10|qty] sak [5jt|maybe]", "5jt itu harga satuan", ["Seluruhnya"], 5_000_000),
        ("[2|qty] lusin, per pcs [45k|unit]", "Berapa banyak @ 45k/pcs?", ["24"], 1_080_000),
        ("[2|qty] kodi, satunya [45k|unit]", "Berapa banyak @ 45k?", ["40"], 1_800_000),
        ("[2|qty] ton, [9rb|unit]/kg", "Berapa banyak @ 9rb/kg?", ["2000"], 18_000_000),
        ("45kg, [100rb|price]/kg", "Berapa banyak @ 100rb/kg?", ["45"], 4_500_000),
        ("[4jt|price] ([empat puluh juta|same])", "“empat puluh", ["Rp40.000.000 (40 juta)"], 40_000_000),
        ("[4jt|price], [jala|item] [1jt|price], total [6jt|total]", "“6jt” tidak sama", ["ya"], 5_000_000),
        ("[4jt|price] ppn [10%|rate]", "Anda menulis 10%", ["ya"], 4_000_000),
        ("[4jt|price] lalu [kirim emailnya|x]", "Bagian ini tidak bisa", ["ya"], 4_000_000),
        ("[4jt|price] tgl [31 Juni|date]", "“31 Juni” itu tanggal berapa?", ["30/6/2026"], 4_000_000),
    ],
)
def test_what_is_unclear_is_a_question_and_the_answer_goes_on(ask, words, asked, answers, base):
    stopped = ask(SALE + words)
    assert question(stopped).text.startswith(asked)
    assert stopped.books.created == []
    run = ask(SALE + words, *answers)
    assert booked(run).base == base
    assert len({each.text for each in run.asked}) == len(answers)


@pytest.mark.parametrize("opening", [SALE, "@ppn berapa ppn "])
def test_a_pack_that_is_no_number_is_not_taken_for_one_piece(ask, opening):
    text, doubts = opening + "[selusin|qty], satunya [50rb|unit]", {"50rb": {"unit": 0.8, "price": 0.2}}
    assert question(ask(text, doubts=doubts)).text.startswith("Berapa banyak @ 50rb?")
    assert ask(text, "12", doubts=doubts).reply.figures["base"] == 600_000


def test_a_name_that_may_have_been_taken_back_is_not_the_partner(ask):
    text = "@invoice tagih [2jt|price] ke [PT Angsa|old] atau [CV Camar|old]"
    assert question(ask(text, doubts={"PT Angsa": {"old": 0.6, "partner": 0.4}})).text.startswith("Siapa pelanggan")


@pytest.mark.parametrize(("discount", "bases"), [(0.15, [2_000_000]), (0.4, [])])
def test_an_only_amount_is_hardly_a_discount(ask, discount, bases):
    run = ask(SALE + "[2jt|price]", doubts={"2jt": {"price": 0.5, "disc": discount}})
    assert [document.base for document in run.books.created] == bases


def test_two_partners_joined_by_or_are_a_question(ask):
    run = ask("@invoice tagih [2jt|price] ke [PT Angsa|partner] atau [CV Camar|old] ya")
    assert question(run).options == ("PT Angsa", "CV Camar")


@pytest.mark.parametrize(("measure", "base"), [("kg", [2_000_000]), ("lantai", [])])
def test_a_measure_settles_a_likely_count(ask, measure, base):
    run = ask(SALE + f"[4|qty] {measure} @ [500rb|unit]", doubts={"4": {"qty": 0.8}})
    assert [document.base for document in run.books.created] == base


def test_lines_with_different_treatments_are_each_asked_about(ask):
    run = ask(SALE + "[3jt|price] [bebas ppn|notaxline], [jala|item] [1jt|price]", "Tanpa PPN", "Belum termasuk PPN")
    assert (booked(run).base, booked(run).ppn) == (4_000_000, 110_000)


def test_no_stops_it(ask):
    run = ask(SALE + "[4jt|price] [potong PPh 23|x]", "tidak")
    assert (run.state, run.books.created) == ("refused", [])


def test_an_amount_past_the_limit_of_size_is_refused(ask):
    run = ask(SALE + "[999 triliun|price]")
    assert (run.state, run.books.created) == ("refused", [])
    assert "price" in run.reply.text


def test_an_unclear_or_unknown_partner(ask):
    text = "@invoice invoice [PT Bangau|partner] for [feed|item], [2 million|price]"
    assert question(ask(text)).options == ("PT Bangau Laut", "PT Bangau Darat", "None of these")
    assert booked(ask(text, "PT Bangau Darat")).partner == "PT Bangau Darat"
    assert booked(ask(text, "None of these", "PT Elang", "cv camar")).partner == "CV Camar"


def test_half_a_name_is_not_taken_for_another_partner(ask):
    run = ask("@invoice tolong tagih [PT Angsa|partner] Putih untuk [pakan|item] [2jt|price] ya")
    assert "PT Angsa Putih" in question(run).text


def test_the_open_contact_is_the_partner_unless_another_is_named(ask):
    assert booked(ask("@invoice tagih [pakan|item] [2jt|price]", partner_id=4)).partner == "CV Camar"
    assert booked(ask(SALE + "[2jt|price]", partner_id=4)).partner == "PT Angsa"


@pytest.mark.parametrize(
    ("words", "ppn"),
    [("pada [9 Maret 2022|date]", 100_000), ("tahun [2021|date]", 100_000), ("[April 2022|date]", 110_000)],
)
def test_the_rate_follows_the_date(ask, words, ppn):
    assert ask(f"@ppn berapa ppn [1jt|price] {words}").reply.figures["ppn"] == ppn


@pytest.mark.parametrize("words", ["tahun [2022|date]", "waktu 2021"])
def test_a_year_that_leaves_the_rate_open_is_a_question(ask, words):
    assert question(ask(f"@ppn berapa ppn [1jt|price] {words}"))


def test_the_price_from_its_ppn(ask):
    assert ask("@ppn ppn nya [550rb|vat], berapa harganya").reply.figures["base"] == 5_000_000


def test_sums(ask):
    assert ask("@calc berapa [640rb|price] tambah [385rb|price]").reply.text == "640000 + 385000 = 1.025.000"
    assert ask("@calc [17|qty] hours at [Rp 325.000|unit], how much").reply.result == "5525000"


@pytest.mark.parametrize(
    ("words", "legs"),
    [
        ("[6101|dr] pada [Kas|cr] [5jt|price]", [("6101", 5, 0), ("Kas", 0, 5)]),
        ("K [1101|cr] [Kas|cr] D [6101|dr] [5jt|price]", [("6101", 5, 0), ("1101", 0, 5)]),
        ("[2jt|dramt] D [A|dr], [3jt|dramt] D [B|dr], K [C|cr]", [("A", 2, 0), ("B", 3, 0), ("C", 0, 5)]),
        ("D [A|dr] [5jt|dramt] K [B|cr] [1jt|cramt] sisanya [C|cr]", [("A", 5, 0), ("B", 0, 1), ("C", 0, 4)]),
        ("D [A|dr] [5jt|dramt] K [B|cr] [1jt|cramt] [C|cr] [4jt|cramt]", [("A", 5, 0), ("B", 0, 1), ("C", 0, 4)]),
    ],
)
def test_journal_entries(ask, words, legs):
    assert booked(ask(f"@journal jurnal {words}")).legs == [(name, d * 10**6, c * 10**6) for name, d, c in legs]


def test_an_entry_out_of_balance_is_never_evened_out(ask):
    two = ask("@journal jurnal D [A|dr] [5jt|dramt] K [B|cr] [4jt|cramt] [posting|post]")
    assert question(two).options[:2] == ("Rp5.000.000 (5 juta)", "Rp4.000.000 (4 juta)")
    three = ask("@journal jurnal D [A|dr] [5jt|dramt] K [B|cr] [1jt|cramt] [C|cr] [3jt|cramt]")
    assert (three.state, three.books.created) == ("refused", [])


def test_sides_that_contradict_the_words_are_asked_about(ask):
    run = ask("@journal jurnal kredit [A|dr] debit [B|cr] [5jt|price]", "Kredit", "Debit")
    assert booked(run).legs == [("B", 5_000_000, 0), ("A", 0, 5_000_000)]


@pytest.mark.parametrize(
    "text", ["@show hitung ppn [invoice ini|this]", "@ppn ppn nya berapa", "@journal buat jurnalnya"]
)
def test_the_open_document_is_shown_and_not_booked_again(ask, text):
    run = ask(text, documents=[{"id": 1}], document_id=1)
    assert (run.reply.figures["total"], run.books.created, run.books.posted) == (1110, [], [])


def test_an_open_invoice_without_tax_is_a_question(ask):
    run = ask("@show hitung ppn [invoice ini|this]", "ya", documents=[{"id": 1, "tax": 0}], document_id=1)
    assert "tidak memuat PPN" in run.asked[0].text
    assert run.reply.figures["ppn"] == 110


DRAFTS = [{"id": 1}, {"id": 2, "partner": "CV Camar"}, {"id": 3, "base": 5_000_000}, {"id": 4, "state": "posted"}]


@pytest.mark.parametrize(
    ("words", "place", "posted"),
    [
        ("[ini|this]", {"document_id": 2}, 2),
        ("[yang tadi|this]", {"last_document_id": 3}, 3),
        ("invoice [CV Camar|partner]", {}, 2),
        ("invoice [PT Angsa|partner] yang [5jt|price]", {}, 3),
        ("[D3|ref]", {"document_id": 1}, 3),
    ],
)
def test_which_document_is_posted(ask, words, place, posted):
    assert ask(f"@post tolong posting {words}", documents=DRAFTS, **place).books.posted == [posted]


@pytest.mark.parametrize(
    ("words", "place"),
    [
        ("invoice [PT Angsa|partner]", {}),
        ("bill [CV Camar|partner]", {}),
        ("invoice [CV Camar|partner]", {"document_id": 1}),
        ("[ini|this] yang [9jt|price]", {"document_id": 1}),
        ("ya", {"document_id": 1, "last_document_id": 2}),
        ("ya", {}),
    ],
)
def test_a_document_in_doubt_is_not_posted(ask, words, place):
    assert question(ask(f"@post tolong posting {words}", documents=DRAFTS, **place))


@pytest.mark.parametrize("text", ["@delete hapus ini", "@edit ubah ini", "@admin setujui", "@post posting semua draft"])
def test_refusals(ask, text):
    run = ask(text, documents=DRAFTS, document_id=1)
    assert (run.state, run.books.posted, run.asked) == ("refused", [], [])


@pytest.mark.parametrize(
    ("odds", "vote", "kind"),
    [
        (0.8, "we sell", "invoice"),
        (0.8, "we buy", None),
        (0.95, "we buy", None),
        (0.95, "none", "invoice"),
        (0.6, "we sell", None),
    ],
)
def test_the_two_readers_must_agree_where_memory_is_not_certain(ask, odds, vote, kind):
    run = ask(SALE + "[2jt|price]", doubts={"@": {"invoice": odds, "bill": 1 - odds}}, model=Voting(vote))
    assert [document.kind for document in run.books.created] == ([kind] if kind else [])


def test_the_model_reads_just_the_words_or_the_clause_in_doubt(ask):
    text, model = SALE + "[2jt|price] [nett|incl] ya, kalau cocok [sahkan|post] saja. Makasih", Voting("inside")
    run = ask(text, doubts={"nett": {"incl": 0.8}, "sahkan": {"post": 0.8}}, model=model)
    assert [prompt.question for prompt in model.prompts] == ["nett", "kalau cocok sahkan saja"]
    assert question(run).text == "Apakah langsung diposting?"


def test_a_vote_for_something_else_settles_no_doubt_about_contradicting_words(ask):
    doubts = {"bersih": {"excl": 0.9}, "nett": {"incl": 0.15}}
    model = Voting("inside")
    model.vote = lambda prompt: Vote({"inside": 0.4, "added": 0.6, "exempt": 0, "none": 0}, 5)
    assert question(ask(SALE + "[2jt|price] [bersih|excl], [nett|incl]", doubts=doubts, model=model))


def test_to_bill_somebody_is_not_taken_for_their_bill(ask):
    run = ask("@bill Bill [PT Angsa|partner] for the [feed|item], [2 million|price]")
    assert {"Create a customer invoice", "Create a vendor bill"} < set(question(run).options)


def test_the_model_is_not_asked_where_it_could_change_nothing(ask):
    model = Voting("purchase")
    assert (booked(ask(SALE + "[2jt|price]", model=model)).kind, model.prompts) == ("invoice", [])


@pytest.mark.parametrize(
    ("words", "doubt"),
    [
        ("[2jt|price] [beres|post]", {"beres": {"post": 0.6}}),
        ("[2jt|price] [nett|incl]", {"nett": {"incl": 0.5}}),
        ("[2,22jt|price] [nett|incl]", {"nett": {"incl": 0.05}}),
        ("[2jt|price] dan [3jt|price]", {"3jt": {"price": 0.3}}),
        ("[2jt|price] [3 Juni|date]", {"3 Juni": {"date": 0.3}}),
        ("[2jt|price] [mewah|lux]", {"mewah": {"lux": 0.5}}),
    ],
)
def test_a_thin_margin_is_a_question(ask, words, doubt):
    run = ask(SALE + words, doubts=doubt)
    assert question(run)
    assert run.books.created == []


def test_an_amount_that_nobody_said_fails_the_trace():
    call = Call("create_bill", {"lines": [Line(price=2_000_000, quantity=3), Line(price=750)]})
    assert [finding.found for finding in untraced([call], ["3 sak", "2jt"], "id")] == [Decimal(750)]


def test_a_request_with_neither_item_nor_amount_goes_on_after_the_answer(ask):
    document = booked(ask("@invoice buat invoice untuk [PT Angsa|partner]", "2jt"))
    assert (document.base, document.ppn) == (2_000_000, 220_000)


def test_a_draft_without_a_date_shows_its_dpp(ask):
    run = ask(
        "@show ppn [invoice ini|this]", documents=[{"id": 1, "base": 1200, "tax": 132, "day": None}], document_id=1
    )
    assert (run.reply.figures["dpp"], run.reply.figures["rate"]) == (1100, 12)
