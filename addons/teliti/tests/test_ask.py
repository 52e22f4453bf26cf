from odoo import Command
from odoo.exceptions import AccessError, UserError

from teliti_agent.questions import Question
from teliti_agent.tools import Call

from .common import TelitiCase

SUM = Call("calculate", {"expression": "2 + 3"})


class TestAsk(TelitiCase):
    def test_ask_stores_the_request_and_wakes_the_worker(self):
        invoice = self.draft_invoice()
        triggers = [("cron_id", "=", self.env.ref("teliti.cron_runs").id)]
        before = self.env["ir.cron.trigger"].search_count(triggers)
        runs = self.runs.with_context(lang="id_ID", tz="Asia/Jayapura", check_move_validity=False)
        run = runs.browse(runs.ask(" tolong hitung PPN invoice ini ", "account.move", invoice.id))
        expected = {"state": "queued", "text": "tolong hitung PPN invoice ini", "language": "id", "res_id": invoice.id}
        self.assertRecordValues(run, [{**expected, "user_id": self.clerk.id}])
        context = {"allowed_company_ids": self.company.ids, "lang": "id_ID", "tz": "Asia/Jayapura"}
        self.assertEqual(run.user_context, context)
        self.assertEqual(self.log(run), [("request", "", "ok")])
        self.assertEqual(self.env["ir.cron.trigger"].search_count(triggers), before + 1)

    def test_only_invoicing_users_ask(self):
        for groups in ("base.group_user", "base.group_portal", "account.group_account_readonly"):
            runs = self.runs.with_user(self.new_user(groups, groups))
            for attempt in (lambda: runs.ask("2 + 3"), runs.list_tools, lambda: runs.call_tool("calculate", {})):  # noqa: B023
                with self.subTest(groups), self.assertRaisesRegex(AccessError, "Invoicing right"):
                    attempt()

    def test_bad_input_gets_a_clear_error(self):
        for arguments, message in [
            (["  "], "needs some text"),
            ([None], "needs some text"),
            ([["a"]], "needs some text"),
            (["x" * 4001], "limit is 4000"),
            (["a\0b"], "cannot be stored"),
            (["a\ud800"], "cannot be stored"),
            (["a", "res.users", 2], "works from an invoice"),
            (["a", "account.move", 2**31 - 1], "does not exist"),
            (["a", "account.move", "1"], "does not exist"),
            (["a", None, 1], "does not exist"),
            (["a", None, None, "x"], "your own conversations"),
            (["a", None, None, None, 7], "needs some text"),
        ]:
            with self.subTest(repr(arguments)[:60]), self.assertRaisesRegex(UserError, message):
                self.runs.ask(*arguments)

    def test_the_record_must_be_readable_and_its_company_becomes_the_active_one(self):
        other = self.env["res.company"].create({"name": "PT Lain"})
        partner = self.env["res.partner"].create({"name": "Theirs", "company_id": other.id})
        self.env.invalidate_all()
        with self.assertRaises(AccessError):
            self.runs.ask("a", "res.partner", partner.id)
        self.clerk.company_ids = [Command.link(other.id)]
        runs = self.runs.with_context(allowed_company_ids=[self.company.id, other.id])
        run = runs.browse(runs.ask("a", "res.partner", partner.id))
        self.assertEqual(run.company_id, other)
        self.assertEqual(run.user_context["allowed_company_ids"], [other.id, self.company.id])

    def test_a_conversation_is_its_owners(self):
        conversation = self.runs.browse(self.runs.ask("a")).conversation_id
        self.assertEqual(
            self.runs.browse(self.runs.ask("b", conversation_id=conversation.id)).conversation_id, conversation
        )
        with self.assertRaisesRegex(AccessError, "your own conversations"):
            self.runs.with_user(self.manager).ask("b", conversation_id=conversation.id)

    def test_ten_requests_may_wait(self):
        first = [self.runs.ask(f"{number} + 1") for number in range(10)][0]  # noqa: RUF015
        with self.assertRaisesRegex(UserError, "already have 10"):
            self.runs.ask("one more")
        self.assertEqual(self.runs.ask("0 + 1"), first)
        self.assertTrue(self.runs.with_user(self.manager).ask("one more"))

    def test_a_double_click_is_one_run_until_it_ends(self):
        self.script(SUM)
        first = self.runs.ask("2 + 3")
        self.assertEqual(self.runs.ask("2 + 3"), first)
        self.work()
        self.assertNotEqual(self.runs.ask("2 + 3"), first)

    def test_the_same_text_from_another_record_or_user_is_another_run(self):
        one, other = self.draft_invoice(), self.draft_invoice()
        ids = {self.runs.ask("post", "account.move", move.id) for move in (one, other)}
        ids.add(self.runs.with_user(self.manager).ask("post", "account.move", one.id))
        self.assertEqual(len(ids), 3)

    def test_a_key_names_one_request_for_good(self):
        self.script(SUM)
        run = self.ask("2 + 3", key="k")
        self.assertEqual((run.state, self.runs.ask("2 + 3", key="k")), ("done", run.id))
        with self.assertRaisesRegex(UserError, "different request"):
            self.runs.ask("2 + 4", key="k")

    def test_so_does_the_key_of_a_second_click(self):
        self.script(SUM)
        first = self.runs.ask("2 + 3", key="one")
        self.assertEqual(self.runs.ask("2 + 3", key="two"), first)
        self.work()
        self.assertEqual(self.runs.ask("2 + 3", key="two"), first)

    def test_a_follow_up_knows_the_last_document(self):
        invoice = self.draft_invoice()
        self.script(Call("show_document", {"document_id": invoice.id}))
        first = self.ask("show it", self.partner)
        self.assertEqual((self.request.partner_id, self.request.last_document_id), (self.partner.id, None))
        self.ask("post it", conversation_id=first.conversation_id.id)
        self.assertEqual((self.request.partner_id, self.request.last_document_id), (None, invoice.id))


class TestQuestions(TelitiCase):
    def asking(self, *options):
        self.heard = []
        self.script(SUM, thinking=lambda: self.heard.append(self.judge._ask(Question("Which?", options))))
        run = self.ask("2 + 3")
        self.assertEqual((run.state, run.question), ("needs_input", {"text": "Which?", "options": list(options)}))
        return run

    def test_an_option_in_any_letter_case_resumes_the_run(self):
        run = self.asking("PT Maju Jaya", "PT Maju Bersama")
        with self.assertRaisesRegex(UserError, "one of: PT Maju Jaya, PT Maju Bersama"):
            run.reply("PT Maju")
        run.reply("pt maju JAYA")
        run.reply("pt maju JAYA")
        self.work()
        self.assertEqual((run.state, run.question, self.heard), ("done", False, ["PT Maju Jaya"]))
        self.assertEqual(
            [line[0] for line in self.log(run, "question", "answer", "end")], ["question", "answer", "end"]
        )
        with self.assertRaisesRegex(UserError, "not waiting"):
            run.reply("PT Maju Jaya")

    def test_free_text_answers_a_question_without_options(self):
        run = self.asking()
        run.reply("<b>12 juta</b>")
        self.work()
        self.assertEqual((run.state, self.heard), ("done", ["<b>12 juta</b>"]))

    def test_typing_an_option_into_the_conversation_resumes_the_run(self):
        run = self.asking("yes", "no")
        for _click in range(2):
            self.assertEqual(self.runs.ask("Yes", conversation_id=run.conversation_id.id), run.id)
        self.work()
        self.assertEqual((run.state, self.heard), ("done", ["yes"]))

    def test_other_text_starts_a_new_run(self):
        run = self.asking("yes", "no")
        self.assertNotEqual(self.runs.ask("yes please", conversation_id=run.conversation_id.id), run.id)
        self.assertEqual(run.state, "needs_input")

    def test_only_the_asker_answers(self):
        with self.assertRaisesRegex(AccessError, "Only the user who asked"):
            self.asking("yes").with_user(self.manager).reply("yes")

    def test_a_cancelled_question_takes_no_answer(self):
        run = self.asking("yes")
        run.cancel()
        self.assertEqual((run.state, run.question), ("cancelled", False))
        with self.assertRaisesRegex(UserError, "not waiting"):
            run.reply("yes")
