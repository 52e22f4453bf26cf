from odoo.exceptions import AccessError, UserError, ValidationError
from odoo.tools import convert_file

from .skills_case import SkillsCase


class TestBuiltInSkills(SkillsCase):
    def test_each_kind_of_request_has_a_skill(self):
        intents = " ".join(self.env["teliti.skill"].search([]).filtered("built_in").mapped("intents"))
        self.assertLessEqual(set(self.new_run()._planners()), set(intents.replace(",", " ").split()))

    def test_archiving_declines_its_requests_from_the_next_one_on(self):
        skill = self.env.ref("teliti.skill_bookkeeping")
        self.assertRecordValues(self.ask("ppn 10 juta berapa"), [{"state": "done", "skill_id": skill.id}])
        skill.with_user(self.admin).action_archive()
        run = self.ask("ppn 10 juta berapa")
        self.assertEqual(run.state, "refused")
        self.assertIn("menonaktifkan keahlian “Bookkeeping”", run.answer)
        self.assertEqual(self.call("calculate", expression="6 * 7").state, "done")

    def test_each_skill_has_the_tools_that_its_requests_need(self):
        for text, skill in [
            ("ingat, PT Uji Sentosa selalu ke akun 65110040", "memory"),
            ("what do you remember about PT Uji Sentosa?", "memory"),
            ("total penjualan ke PT Uji Sentosa bulan lalu", "questions"),
            ("susun rencana minggu ini", "week"),
        ]:
            with self.subTest(text):
                self.assertRecordValues(
                    self.ask(text), [{"state": "done", "skill_id": self.env.ref(f"teliti.skill_{skill}").id}]
                )

    def test_a_request_in_words_calls_only_its_skills_tools(self):
        self.env.ref("teliti.skill_bookkeeping").withheld_tool_names = "post_document"
        run = self.ask("invoice PT Uji Sentosa 5 million for consulting and post it")
        self.assertEqual((run.state, run.move_ids.ids), ("refused", []))
        self.assertIn("post_document, which the skill “Bookkeeping” does not have", run.answer)
        self.assertFalse(self.env["account.move"].search([("partner_id", "=", self.partner.id)]))

    def test_an_upgrade_renews_the_tools_and_keeps_what_an_administrator_edited(self):
        skill = self.env.ref("teliti.skill_writing")
        self.assertEqual(skill.instructions, "Be brief and polite.")
        skill.write({"tool_names": "write_text", "intents": "of_an_earlier_release"})
        edits = {"active": False, "examples": "surati", "instructions": "Sign.", "withheld_tool_names": "find_partner"}
        skill.with_user(self.admin).write(edits)
        convert_file(self.env, "teliti", "data/skills.xml", {}, mode="update")
        self.assertRecordValues(skill, [edits | {"intents": "write"}])
        self.assertEqual(skill._as_skill().tools, ("write_text", "find_documents", "show_document"))

    def test_a_misspelt_tool_cannot_be_withheld(self):
        with self.assertRaisesRegex(ValidationError, "no tool called post_documnet"):
            self.env.ref("teliti.skill_bookkeeping").withheld_tool_names = "post_documnet"

    def test_an_example_brings_like_requests(self):
        self.assertNotEqual(self.ask("selamat pagi, jalankan ronda").state, "done")
        self.env.ref("teliti.skill_audits").examples = "Selamat pagi,  jalankan ronda\r\n\r\n"
        run = self.ask("selamat pagi, tolong jalankan ronda ya")
        self.assertEqual((run.state, len(run.audit_ids)), ("done", 1))


class TestOwnSkills(SkillsCase):
    def test_a_tool_that_reads_is_called_at_once_until_the_skill_is_archived(self):
        skill = self.new_skill("rekap ppn Maret 2025", tool_names="recap_ppn")
        self.use_model(filled={"period": "Juni 2025"})
        self.draft_invoice(10_000_000, invoice_date="2025-06-02").action_post()
        run = self.ask("tolong rekap PPN Juni 2025")
        self.assertEqual((run.state, run.skill_id), ("done", skill))
        self.assertEqual(float(run.result["periods"][0]["net"]), 1_100_000)
        skill.active = False
        self.assertNotIn(("tool", "recap_ppn", "ok"), self.log(self.ask("tolong rekap PPN Juni 2025")))

    def test_a_tool_that_writes_is_shown_first_and_the_rules_still_hold(self):
        skill = self.new_skill("release this one", tool_names="post_document")
        self.use_model()
        invoice = self.held_invoice()
        run = self.ask("release this one", invoice)
        self.assertIn("document: Draft", run.question["text"])
        self.assertEqual((self.answer(run, "yes").state, invoice.state), ("needs_approval", "draft"))
        skill.tool_names = "calculate"
        run.approval_ids.with_user(self.manager).action_approve()
        self.assertEqual((run.state, invoice.state), ("done", "posted"))

    def test_only_an_administrator_edits_skills(self):
        skill = self.new_skill("say hello", instructions="Say hello.").with_user(self.manager)
        for attempt in (skill.unlink, skill.copy, skill.action_archive):
            with self.subTest(attempt), self.assertRaises(AccessError):
                attempt()
        with self.assertRaisesRegex(UserError, "Archive it"):
            self.env.ref("teliti.skill_writing").unlink()

    def test_a_skill_that_could_not_work_is_not_saved(self):
        for values, message in [
            ({"tool_names": "recap_pnn"}, "no tool called recap_pnn"),
            ({"tool_names": "write_text"}, "Only a built-in skill"),
            ({"examples": " \n"}, "at least one example"),
            ({"examples": "x" * 201}, "up to 200 characters"),
            ({"examples": "\n".join(map(str, range(31)))}, "at most 30 examples"),
            ({"instructions": "x" * 1501}, "at most 1500 characters"),
            ({"instructions": " "}, "tools to call, or instructions"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(ValidationError, message):
                self.new_skill(**{"examples": "say hello", "instructions": "Say hello."} | values)
