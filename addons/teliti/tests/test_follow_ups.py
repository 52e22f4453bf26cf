from decimal import Decimal

from odoo.exceptions import AccessError

from .common import TelitiCase


class TestFollowUps(TelitiCase):
    """With the trained memory and no language model."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.abc, cls.xyz = cls.env["res.partner"].create([{"name": "PT ABC"}, {"name": "PT XYZ"}])

    def setUp(self):
        super().setUp()
        self.conversation = None

    def say(self, text, state="done", record=None):
        run = self.ask(text, record, conversation_id=self.conversation)
        self.conversation = run.conversation_id.id
        self.assertEqual(run.state, state, f"{text}: {run.answer}")
        return run

    def books(self):
        moves = self.env["account.move"].search([("partner_id", "in", (self.abc | self.xyz).ids)], order="id")
        return [(move.partner_id.name, move.amount_total, move.state) for move in moves]

    def test_work_out_book_change_and_post(self):
        self.say("hitung PPN 10 juta")
        made = self.say("buatkan invoicenya untuk PT ABC")
        self.assertEqual(made.resolved, [{"words": "invoicenya", "number": 1, "label": "hitung PPN 10 juta"}])
        self.assertEqual(self.books(), [("PT ABC", 11_100_000, "draft")])
        changed = self.say("ganti jadi 12 juta")
        self.assertEqual((changed.move_ids, changed.figures["ppn"]), (made.move_ids, 1_320_000))
        posted = self.say("posting")
        self.assertEqual((posted.number, posted.language), (4, "id"))
        self.assertEqual(self.books(), [("PT ABC", 13_320_000, "posted")])
        self.assertIn("bukan draft lagi", self.say("ganti jadi 13 juta", "refused").answer)

    def test_the_same_for_another_and_a_message_by_number(self):
        self.say("invoice PT ABC for consulting, 2.220.000 including VAT")
        self.say("the same for PT XYZ")
        self.assertEqual(self.say("post @1").resolved[0]["words"], "@1")
        self.assertEqual(self.books(), [("PT ABC", 2_220_000, "posted"), ("PT XYZ", 2_220_000, "draft")])
        self.assertIn("no message @9", self.say("post @9", "refused").answer)

    def test_a_draft_that_was_edited_on_its_form_is_left_alone(self):
        draft = self.say("buat invoice PT ABC jasa desain 5 juta").move_ids
        draft.invoice_line_ids.name = "Desain logo"
        self.assertIn("belum disunting", self.say("ganti jadi 6 juta", "refused").answer)
        self.assertEqual((draft.invoice_line_ids.name, draft.amount_untaxed), ("Desain logo", 5_000_000))

    def test_nor_is_one_that_teliti_did_not_make_or_made_for_another(self):
        typed, theirs = self.draft_invoice(), self.held_invoice(1000)
        self.say("ubah invoice ini jadi 6 juta", "refused", typed)
        for move, user in (typed, self.clerk), (theirs, self.manager):
            terms = {"document_id": move.id, "partner_id": self.abc.id, "lines": [{"price": 5}]}
            self.assertEqual(self.call("revise_draft", user, **terms).state, "refused")
        self.assertEqual((typed | theirs).mapped("amount_untaxed"), [1_000_000, 1000])

    def test_a_change_lapses_the_approval(self):
        waiting = self.say("buat invoice PT ABC jasa 60 juta lalu posting", "needs_approval")
        self.say("ganti jadi 70 juta")
        self.assertEqual(waiting.approval_ids.state, "lapsed")
        self.say("posting", "needs_approval")
        self.assertEqual(self.books(), [("PT ABC", 77_700_000, "draft")])

    def test_an_entry_is_changed_in_place(self):
        entry = self.say("jurnal debit 65110040 kredit 11120001 sebesar 450rb").move_ids
        self.say("ganti jadi 540rb")
        self.assertEqual(sorted(entry.line_ids.mapped("balance")), [Decimal(-540_000), Decimal(540_000)])

    def test_a_bare_value_answers_the_open_question(self):
        asked = self.say("buat invoice jasa desain 5 juta", "needs_input")
        self.assertEqual(self.say("PT ABC"), asked)
        self.assertEqual(self.books(), [("PT ABC", 5_550_000, "draft")])

    def test_an_old_message_is_found_by_its_number_as_it_now_stands(self):
        self.say("buat invoice PT ABC jasa desain 5 juta")
        changed = self.say("ganti jadi 6 juta")
        owner = {"user_id": self.clerk.id, "company_id": self.company.id, "conversation_id": self.conversation}
        self.runs._enter(
            [{"text": "?", "language": "id", "state": "refused", "number": n, **owner} for n in range(3, 60)]
        )
        changed.conversation_id._amend(last_number=59)
        self.say("yang sama seperti @1 untuk PT XYZ")
        self.assertEqual(self.books(), [("PT ABC", 6_660_000, "draft"), ("PT XYZ", 6_660_000, "draft")])

    def test_a_reference_to_a_private_message_is_private(self):
        self.say("hitung PPN 10 juta")._amend(private=True)
        run = self.say("kalau 15 juta?")
        self.assertFalse(run.with_user(self.manager).has_access("read"))

    def test_a_file_is_the_askers_alone(self):
        run = self.call("calculate", expression="1 + 1")
        file = run._attach("a.txt", b"a")
        self.assertEqual(file.with_user(self.clerk).raw, b"a")
        self.assertEqual(run.with_user(self.manager).links or [], [])
        with self.assertRaises(AccessError):
            file.with_user(self.manager).check_access("read")
