from odoo.exceptions import AccessError

from ..running import page
from .skills_case import SkillsCase

REMIND = "draft a payment reminder for this invoice"


class TestWriting(SkillsCase):
    def setUp(self):
        super().setUp()
        self.invoice = self.draft_invoice(10_000_000, invoice_date="2025-06-02", invoice_date_due="2025-07-02")
        self.invoice.action_post()

    def test_the_text_streams_and_ends_labelled_and_private(self):
        self.env.ref("teliti.skill_writing").instructions = "Sign as the Finance Team."
        text, seen = "Please pay Rp11.100.000 by 2 July 2025.\n\n<b>Finance</b>", []
        model = self.use_model(text, between=lambda run: seen.append(run.streamed))
        run = self.ask(REMIND, self.invoice)
        self.assertEqual((run.state, run.result["text"], run.streamed, run.private), ("done", text, False, True))
        self.assertTrue(run.answer.startswith("Written by the language model and not checked"))
        self.assertEqual(seen[:3], ["Please", "Please pay", "Please pay Rp11.100.000"])
        self.assertIn("Sign as the Finance Team.", model.prompts[0].instruction)
        self.assertIn("Still unpaid: Rp11.100.000", model.prompts[0].question)
        self.assertEqual([name for _, name, _ in self.log(run, "tool")], ["show_document", "write_text"])
        self.assertEqual(self.log(run, "check"), [("check", "figures", "ok")])
        context = run.event_ids.filtered(lambda event: event.name == "context").detail
        self.assertRegex(context, r"^\d+ tokens: instruction, request, document \(whole\)$")
        self.assertFalse(self.runs.with_user(self.manager).search([("id", "=", run.id)]))
        self.assertFalse(self.env["teliti.event"].with_user(self.manager).search([("run_id", "=", run.id)]))
        self.env.invalidate_all()
        with self.assertRaises(AccessError):
            run.with_user(self.manager).read(["answer"])

    def test_a_text_with_a_strange_amount_is_withheld(self):
        self.use_model("Please pay Rp12.000.000 today.")
        run = self.ask(REMIND, self.invoice)
        self.assertEqual((run.state, run.streamed, run.result, run.private), ("refused", False, False, True))
        self.assertIn("I withheld", run.answer)
        self.assertIn(("check", "figures", "stopped"), self.log(run))

    def test_cancelling_stops_the_model_at_the_next_word(self):
        model = self.use_model("word " * 50, between=lambda run: model.words == 3 and run.cancel())
        run = self.ask(REMIND, self.invoice)
        self.assertEqual((run.state, run.streamed, model.words), ("cancelled", False, 4))

    def test_it_stops_before_the_deadline(self):
        def wait(run):
            if model.words == 3:
                self.patch(page, "RESERVE_SECONDS", 3600)

        model = self.use_model("Please pay. " * 50, between=wait)
        run = self.ask(REMIND, self.invoice)
        self.assertEqual((run.state, model.words), ("done", 4))
        self.assertIn("cut short", run.answer)

    def test_a_rule_against_writing_applies_before_the_model_starts(self):
        self.env["teliti.rule"].create({"name": "No letters", "tool_names": "write_text"})
        model = self.use_model("Please pay.")
        self.assertEqual((self.ask(REMIND, self.invoice).state, model.prompts), ("refused", []))

    def test_without_a_model_it_says_so(self):
        run = self.ask(REMIND, self.invoice)
        self.assertEqual(run.state, "refused")
        self.assertIn("needs a language model", run.answer)

    def test_a_program_cannot_pass_a_text_off_as_the_models(self):
        self.assertEqual({self.call("write_text").state, self.call("write_text", text="Pay").state}, {"refused"})

    def test_an_own_skill_without_tools_writes_by_its_instructions(self):
        skill = self.new_skill("what are the office hours", instructions="The office opens at 8.")
        model = self.use_model("It opens at 8.")
        run = self.ask("What are the office hours?")
        self.assertEqual((run.result["text"], run.skill_id, run.private), ("It opens at 8.", skill, True))
        self.assertIn("The office opens at 8.", model.prompts[0].instruction)
