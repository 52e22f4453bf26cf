from odoo import Command
from odoo.exceptions import AccessError, ValidationError
from odoo.tests import Form

from .books_case import line
from .memory_case import MemoryCase


class TestLearning(MemoryCase):
    def learnt(self):
        self.env["teliti.memory"]._cron_learn()
        return self.memories.search([("partner_id", "=", self.partner.id)])

    def test_a_posting_writes_no_memory_and_the_next_bill_says_what_was_learnt(self):
        self.posted_bills(self.rent, self.rent)
        self.assertFalse(self.memories.search([]))
        run = self.draft()
        self.assertEqual(self.booked_to(run), [self.rent])
        fact = "Bills from PT Uji Sentosa go to 77000000 Sewa Dermaga."
        self.assertEqual(self.recalled(run), [f"From memory: {fact} Learnt from 2 posted bills."])
        self.assertRecordValues(self.memories.search([]), [{"source": "learnt", "taught_by_id": False, "bills": 2}])

    def test_only_clear_evidence_teaches(self):
        rent, bait = self.rent, self.bait
        histories = [([rent], None), ([None, None], None), ([rent, rent, bait], None), ([rent | bait] * 2, None)]
        histories += [([rent, None, rent, rent], rent)]
        vendors = self.partners(*(f"CV Nomor {n}" for n in range(len(histories))))
        for vendor, (accounts, _) in zip(vendors, histories, strict=True):
            self.posted_bills(*accounts, partner=vendor)
        self.env["teliti.memory"]._cron_learn()
        found = {memory.partner_id: memory.account_id for memory in self.memories.search([])}
        self.assertEqual([found.get(vendor) for vendor in vendors], [usual for _, usual in histories])

    def test_it_lapses_when_the_bills_change_unless_a_user_edited_it(self):
        self.posted_bills(self.rent, self.rent)
        memory = self.learnt()
        self.posted_bills(self.bait, self.bait)
        self.assertRegex(self.recalled(self.draft())[0], "Memory not used: .* no longer agree")
        memory.account_id = self.rent
        self.posted_bills(self.bait, self.bait)
        self.assertRecordValues(self.learnt(), [{"source": "edited", "taught_by_id": self.clerk.id, "obstacle": ""}])
        self.assertEqual(self.booked_to(self.draft()), [self.rent])

    def test_a_deleted_memory_comes_back_only_from_new_bills(self):
        self.posted_bills(self.rent, self.rent)
        self.learnt().unlink()
        self.posted_bills(self.rent)
        self.assertEqual((self.recalled(self.draft()), self.learnt()), ([], self.memories))
        self.posted_bills(self.rent)
        self.assertEqual(self.learnt().account_id, self.rent)

    def test_a_vendor_that_left_the_company_does_not_stop_the_learning(self):
        gone, other = self.partners("CV Pindah"), self.env["res.company"].create({"name": "PT Lain"})
        self.posted_bills(self.rent, self.rent, partner=gone)
        self.posted_bills(self.rent, self.rent)
        self.env.cr.execute("UPDATE res_partner SET company_id = %s WHERE id = %s", [other.id, gone.id])
        self.env.invalidate_all()
        self.assertEqual(self.learnt(), self.memories.search([]).ensure_one())

    def test_a_bill_is_booked_by_what_was_learnt_even_if_storing_it_conflicts(self):
        self.posted_bills(self.rent, self.rent)
        conflict = "DO $$ BEGIN RAISE serialization_failure; END $$"
        self.patch(type(self.memories), "_teach", lambda m, **_: m.env.cr.execute(conflict, log_exceptions=False))
        self.assertIn("Learnt from 2", self.recalled(self.draft())[0])
        self.assertFalse(self.memories.search([]))


class TestUsualAccount(MemoryCase):
    def tell(self, account, **options):
        return self.call("remember_account", partner_id=self.partner.id, account=account.code, **options)

    def test_it_outranks_the_bills_and_fills_only_lines_without_an_account_on_its_side(self):
        self.posted_bills(self.bait, self.bait)
        self.env["teliti.memory"]._cron_learn()
        told = self.tell(self.rent)
        self.assertRegex(told.answer, "Remembered: .* Sewa Dermaga.\nThis replaces: .* Umpan Pancing")
        self.assertEqual(told.checks, [{"name": "memory", "status": "passed", "messages": []}])
        run = self.draft(line(0), line(0, account=self.bait.code))
        self.assertEqual(self.booked_to(run), [self.rent, self.bait])
        self.assertIn(f"Told by {self.clerk.name} on", self.recalled(run)[0])
        self.assertEqual(self.recalled(self.draft(line(0, account=self.bait.code))), [])
        self.assertEqual(self.recalled(self.draft(tool="create_invoice")), [])
        self.tell(self.harvest)
        contact = self.env["res.partner"].create({"name": "Rina", "parent_id": self.partner.id})
        self.assertEqual(self.booked_to(self.draft(tool="create_invoice", partner=contact)), [self.harvest])

    def test_an_account_that_no_line_goes_to_is_declined(self):
        run = self.tell(self.partner.property_account_payable_id)
        self.assertEqual((run.state, self.memories.search([])), ("refused", self.memories))

    def test_a_memory_that_was_not_stored_as_told_fails_its_check(self):
        teach = type(self.memories)._teach
        self.patch(type(self.memories), "_teach", lambda m, **values: teach(m, **values | {"account_id": self.bait.id}))
        self.assertEqual((self.tell(self.rent).state, self.memories.search([])), ("failed", self.memories))

    def test_a_stale_one_is_passed_over_with_a_note(self):
        self.tell(self.rent)
        other = self.env["res.company"].create({"name": "PT Lain"})
        moved = {"company_ids": [Command.set(other.ids)]}
        self.rent.with_company(other).code = "77"
        for change, words in [({"active": False}, "archived"), ({"active": True, **moved}, "in this company")]:
            self.rent.write(change)
            run = self.draft()
            self.assertNotIn(self.rent, self.booked_to(run))
            self.assertRegex(self.recalled(run)[0], f"Memory not used: .*{words}")

    def test_a_rule_against_the_tool_holds(self):
        self.env["teliti.rule"].create({"name": "No", "code": "forbid_tools", "tool_names": "remember_account"})
        self.assertEqual(self.tell(self.rent).state, "refused")


class TestTheList(MemoryCase):
    def test_a_memory_is_signed_by_whoever_enters_it_and_must_make_sense(self):
        forged = {"source": "learnt", "taught_by_id": self.manager.id, "key": "sale"}
        memory = self.memories.create({"partner_id": self.partner.id, "account_id": self.rent.id, **forged})
        self.assertRecordValues(memory, [{"source": "edited", "taught_by_id": self.clerk.id, "key": "purchase"}])
        for values in [
            {"account_id": self.rent.id},
            {"kind": "nickname", "words": "123", "account_id": self.rent.id},
            {"kind": "nickname", "words": "dua", "account_id": self.rent.id, "partner_id": self.partner.id},
        ]:
            with self.subTest(values), self.assertRaises(ValidationError):
                self.memories.create(values)

    def test_the_form_adds_one_without_a_warning(self):
        with Form(self.memories) as form:
            form.kind, form.words, form.account_id = "nickname", "Cacing", self.bait
            self.assertFalse(form.obstacle)
        self.assertEqual(self.use("find_account", name="cacing").sure.id, self.bait.id)

    def test_another_companys_memory_is_out_of_reach(self):
        other = self.env["res.company"].create({"name": "PT Lain"})
        nickname = {"kind": "nickname", "words": "Rahasia", "partner_id": self.partner.id}
        theirs = self.env["teliti.memory"].create(nickname | {"company_id": other.id}).with_user(self.clerk)
        own = self.memories.create(nickname | {"words": "Milikku"})
        self.env.invalidate_all()
        self.assertEqual(self.memories.search([]), own)
        for attempt in (
            lambda: theirs.read(["words"]),
            lambda: theirs.write({"words": "Lain"}),
            theirs.unlink,
            lambda: own.write({"company_id": other.id}),
            lambda: self.memories.create(nickname | {"words": "Baru", "company_id": other.id}),
            lambda: self.memories.with_user(self.new_user("plain", "base.group_user")).search([]),
        ):
            with self.assertRaises(AccessError):
                attempt()
        self.clerk.company_ids |= other
        self.assertIsNone(self.use("find_partner", name="Rahasia").sure)

    def test_listing_names_what_is_known_about_a_partner(self):
        self.posted_bills(self.rent, self.rent)
        self.call("remember_nickname", nickname="si Uji", partner_id=self.partner.id)
        self.call("remember_nickname", nickname="cacing", account=self.bait.code)
        run = self.call("list_memories", partner_id=self.partner.id)
        facts = ["Bills from PT Uji Sentosa go to 77000000 Sewa Dermaga.", "“si Uji” is PT Uji Sentosa."]
        self.assertEqual([each["fact"] for each in run.result["memories"]], facts)
        self.assertRegex(run.answer, "^I remember 2 things about PT Uji Sentosa. I delete nothing")
        self.assertEqual((run.state, run.checks or []), ("done", []))
        self.assertEqual(self.call("list_memories").result["count"], 3)
        self.assertEqual(self.call("list_memories", nickname="CACING").result["count"], 1)
