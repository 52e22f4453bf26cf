import datetime

from .memory_case import MemoryCase


class TestNicknames(MemoryCase):
    def nickname(self, words, partner=None):
        return self.call("remember_nickname", nickname=words, partner_id=(partner or self.partner).id)

    def test_it_works_in_any_case_for_partners_and_accounts(self):
        self.nickname("si Merah")
        self.call("remember_nickname", nickname="Cacing", account=self.bait.code)
        for name in ("SI MERAH", "merah", "Si-Merah"):
            self.assertEqual(self.use("find_partner", name=name).sure.id, self.partner.id)
        run = self.call("find_account", name="akun cacing")
        self.assertEqual(run.result["sure"]["code"], self.bait.code)
        self.assertRegex(run.answer, "From memory: “Cacing” is 77000001 Umpan Pancing. Told by")
        self.assertIsNone(self.use("find_partner", name="cacing").sure)

    def test_it_never_hides_a_record_of_that_name(self):
        self.nickname("Kenari")
        company = self.partners("PT Kenari")
        found = self.use("find_partner", name="kenari")
        self.assertEqual((found.sure, [each.id for each in found.candidates]), (None, [self.partner.id, company.id]))
        self.assertRegex(self.nickname("pt kenari").answer, "already the name of PT Kenari")
        company.name = "Kenari"
        self.assertEqual(self.use("find_partner", name="kenari").sure.id, company.id)
        self.assertEqual(
            self.call("remember_nickname", nickname="sewa dermaga", account=self.bait.code).state, "refused"
        )

    def test_one_for_an_archived_partner_is_passed_over(self):
        self.nickname("si Merah")
        self.partner.active = False
        run = self.call("find_partner", name="si Merah")
        self.assertIsNone(run.result["sure"])
        self.assertIn("Memory not used: “si Merah” is PT Uji Sentosa. That contact is archived.", run.answer)

    def test_it_is_told_in_words_and_gets_a_usual_account(self):
        for text in ("ingat, si Merah itu PT Uji Sentosa", "ingat, si merah selalu ke akun 77000000"):
            self.assertEqual(self.ask(text).state, "done")
        run = self.ask("tagihan dari SI MERAH 1,5 juta")
        self.assertEqual((run.move_ids.partner_id, self.booked_to(run)), (self.partner, [self.rent]))
        self.assertEqual(len(self.recalled(run)), 2)

    def test_an_odd_one_is_found_in_a_request(self):
        self.nickname("yang suka telat")
        self.call("remember_nickname", nickname="cacing", account=self.bait.code)
        self.assertEqual(self.booked_to(self.ask("tagihan PT Uji Sentosa 700rb masuk ke cacing")), [self.bait])
        run = self.ask("buat invoice yang suka telat 2 juta")
        self.assertEqual((run.state, run.move_ids.partner_id), ("done", self.partner), run.answer)
        self.assertRegex(run.answer, "Dari memori: “yang suka telat” adalah PT Uji Sentosa. Diajarkan oleh")


class TestAnswers(MemoryCase):
    def setUp(self):
        super().setUp()
        self.sea, self.land = self.partners("PT Bangau Laut", "PT Bangau Darat")

    def answer(self, run, text):
        self.assertEqual(run.state, "needs_input", run.answer)
        run.reply(text)
        self.work()
        return run

    def test_a_choice_is_kept_used_for_a_draft_and_confirmed_for_a_posting(self):
        first = self.answer(self.ask("Create an invoice for PT Bangau, Rp 1.000.000"), "PT Bangau Laut")
        self.assertIn("Kept for next time: “PT Bangau” is PT Bangau Laut.", first.assumptions)
        draft = self.ask("Create an invoice for pt bangau, Rp 2.000.000", user=self.manager)
        self.assertEqual(draft.move_ids.partner_id, self.sea)
        self.assertIn(f"Answered by {self.clerk.name}", self.recalled(draft)[0])
        posting = self.ask("Create an invoice for PT Bangau, Rp 3.000.000, and post it")
        self.assertEqual(posting.question["options"], ["PT Bangau Laut", "PT Bangau Darat", "None of these"])
        self.answer(posting, "PT Bangau Darat")
        self.assertRecordValues(posting.move_ids, [{"partner_id": self.land.id, "state": "posted"}])
        self.assertEqual((self.recalled(posting), self.memories.search([]).partner_id), ([], self.land))

    def test_a_run_that_does_not_pass_teaches_nothing(self):
        self.env["teliti.rule"].create({"name": "No", "code": "forbid_tools", "tool_names": "create_invoice"})
        run = self.answer(self.ask("Create an invoice for PT Bangau, Rp 1.000.000"), "PT Bangau Laut")
        self.assertEqual((run.state, self.memories.search([])), ("refused", self.memories))

    def test_a_newer_partner_of_that_name_opens_the_question_again(self):
        values = {"kind": "answer", "words": "Bangau", "partner_id": self.sea.id, "source": "answered"}
        memory = self.memories._teach(**values)
        self.assertEqual(self.use("find_partner", name="Bangau").sure.id, self.sea.id)
        memory._teach(taught_on=memory.taught_on - datetime.timedelta(days=1))
        self.assertIsNone(self.use("find_partner", name="Bangau").sure)
