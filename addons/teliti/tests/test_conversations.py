from odoo import Command
from odoo.exceptions import AccessError, UserError
from odoo.tests import HttpCase
from odoo.tools import mute_logger

from .common import TelitiCase


class ConversationCase(TelitiCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.conversations = cls.env["teliti.conversation"].with_user(cls.clerk)

    def say(self, text, conversation=None, answer="Done.", state="done"):
        """Ask, end the run without the worker, and return its conversation."""
        run = self.runs.browse(self.runs.ask(text, conversation_id=conversation and conversation.id))
        if state != "queued":
            question = state == "needs_input" and {"text": answer, "options": ["Yes", "No"]}
            run._end({"state": state, "answer": answer, "question": question})
        return run.conversation_id

    def listed(self, *search, column="title", user=None):
        return [row[column] for row in self.conversations.with_user(user or self.clerk).read_list(*search)["rows"]]

    def numbers(self, conversation, *bounds):
        return [run["number"] for run in conversation.read_messages(*bounds)["runs"]]


class TestList(ConversationCase):
    def test_the_first_request_is_the_title_and_the_one_last_asked_in_comes_first(self):
        first = self.say("hitung PPN\n  10 juta")
        self.say("x" * 500)
        self.say("posting", first)
        self.assertEqual(self.listed(), ["hitung PPN 10 juta", "x" * 120 + "…"])
        self.assertEqual(self.listed(column="messages"), [2, 1])
        self.assertEqual([self.conversations.read_list("", limit)["more"] for limit in (1, 2)], [True, False])

    def test_calls_and_routines_are_listed_only_once_the_user_says_something_in_them(self):
        called = self.call("calculate", expression="1 + 1").conversation_id
        routine = self.env["teliti.routine"].search([], limit=1)
        routine.action_publish()
        self.runs._open_routine(routine.version_ids[:1])
        self.assertEqual(self.listed(), [])
        self.say("why?", called)
        self.assertEqual(self.listed(), ["why?"])

    def test_search_takes_all_the_words_from_any_request_or_answer(self):
        angsa = self.say("tagih PT Angsa", answer="Draf sudah dibuat untuk jasa konsultasi, dengan diskon 5% saja.")
        self.say("posting", angsa)
        self.say("tagih CV Camar", answer="Diskon 50 ribu.")
        for words, found in [
            (" TAGIH ", ["tagih CV Camar", "tagih PT Angsa"]),
            ("posting konsultasi", ["tagih PT Angsa"]),
            ("posting camar", []),
            ("5%", ["tagih PT Angsa"]),
            ("_", []),
            ("\\", []),
        ]:
            self.assertEqual(self.listed(words), found, words)
        match = {"number": 1, "text": "…konsultasi, dengan diskon 5% saja."}
        self.assertEqual(self.listed("5%", column="match"), [match])

    def test_the_list_says_what_works_what_waits_and_what_is_new(self):
        conversation = self.say("one", state="queued")
        self.assertEqual(self.listed(column="status"), ["working"])
        conversation.run_ids._end({"state": "done", "answer": "1"})
        self.assertEqual(self.listed(column="status"), ["unread"])
        first_answer = conversation.read_messages()["unread"]
        self.say("two", conversation, "Go on?", "needs_input")
        conversation.mark_seen(first_answer)
        self.assertEqual(self.listed(column="status"), ["unread"])
        conversation.mark_seen(2**31 - 1)
        self.assertEqual(self.listed(column="status"), ["needs_input"])
        conversation._last_run().cancel()
        self.assertEqual(self.listed(column="status"), ["unread"])

    def test_bad_input_is_explained(self):
        conversation = self.say("one")
        for method, *arguments in [
            ("read_list", "a" * 201),
            ("read_list", "a\0"),
            ("read_list", 7),
            ("read_list", "", -1),
            ("read_messages", "1"),
            ("read_messages", 0, 2**31),
            ("find_messages", ["a"]),
            ("mark_seen", None),
            ("latest_about", ["account.move"], 1),
            ("latest_about", "account.move", "1"),
        ]:
            with self.subTest(method), self.assertRaises(UserError):
                getattr(conversation, method)(*arguments)


class TestMessages(ConversationCase):
    def long(self, count):
        conversation = self.say("first of all")
        same = {"user_id": self.clerk.id, "company_id": self.company.id, "conversation_id": conversation.id}
        same |= {"state": "done", "language": "en"}
        self.runs._enter([{"text": f"request {n}", "number": n, **same} for n in range(2, count + 1)])
        return conversation

    def test_a_long_conversation_is_read_a_page_at_a_time(self):
        conversation = self.long(1000)
        self.assertEqual(self.numbers(conversation), list(range(981, 1001)))
        self.assertEqual(self.numbers(conversation, 0, 980), list(range(961, 981)))
        self.assertEqual(self.numbers(conversation, 3, 3), [3])

    def test_messages_are_offered_by_number_or_word(self):
        conversation = self.long(30)
        self.say("first of another")
        for typed, numbers in ("", list(range(30, 22, -1))), ("3", [3]), ("FIRST", [1]), ("9" * 20, []):
            self.assertEqual([each["number"] for each in conversation.find_messages(typed)], numbers)


class TestRemoval(ConversationCase):
    def test_it_is_gone_by_every_route_and_the_log_is_whole(self):
        conversation = self.say("secret plan")
        run = conversation.run_ids
        lines = self.log(run)
        self.assertTrue(conversation.remove() and conversation.remove())

        self.assertEqual((self.listed(), self.listed("secret"), conversation.find_messages()), ([], [], []))
        self.assertFalse(conversation.read_messages() or self.conversations.latest_about()["id"])
        self.assertFalse(self.conversations.search([("removed", "in", (True, False))]))
        with self.assertRaises(AccessError):
            self.runs.ask("again", conversation_id=conversation.id)
        with self.assertRaises(AccessError):
            conversation.write({"removed": False})
        self.assertEqual(self.runs.with_user(self.manager).search([("text", "=", "secret plan")]), run)
        self.assertEqual((run.answer, self.log(run)), ("Done.", lines))

    def test_what_is_unfinished_is_cancelled(self):
        invoice = self.held_invoice()
        posting = self.call("post_document", document_id=invoice.id)
        conversation = posting.conversation_id
        self.say("done", conversation)
        self.say("asks", conversation, state="needs_input")
        self.say("waits", conversation, state="queued")
        runs, other = conversation.run_ids.sorted("id"), self.say("other", state="queued")
        conversation.remove()
        self.assertEqual(runs.mapped("state"), ["cancelled", "done", "cancelled", "cancelled"])
        self.assertEqual((posting.approval_ids.state, invoice.state), ("cancelled", "draft"))
        self.assertEqual(other.run_ids.state, "queued")


class TestPrivacy(ConversationCase, HttpCase):
    def setUp(self):
        super().setUp()
        self.conversation = self.say("the clerk's words")
        self.file = self.conversation.run_ids._attach("Figures.txt", b"figures")

    def download(self, user):
        self.authenticate(user.login, user.login)
        paths = f"/web/content/{self.file.id}", f"/web/content/ir.attachment/{self.file.id}/raw"
        with mute_logger("odoo.http"):
            return {self.url_open(path).status_code for path in paths}

    def join_another_company(self):
        other = self.env["res.company"].create({"name": "PT Lain"})
        self.clerk.company_ids = [Command.link(other.id)]
        return other

    def test_nobody_else_reaches_it(self):
        other = self.join_another_company()
        strangers = [self.conversation.with_user(user) for user in (self.manager, self.admin)]
        for theirs in (*strangers, self.conversation.with_context(allowed_company_ids=other.ids)):
            self.env.invalidate_all()
            self.assertFalse(theirs.read_messages() or theirs.find_messages() or theirs.latest_about()["id"])
            self.assertFalse(theirs.read_list()["rows"] or theirs.read_list("words")["rows"] or theirs.search([]))
            theirs.mark_seen(2**31 - 1)
            for attempt in (theirs.read, theirs.remove, self.file.with_env(theirs.env).read):
                with self.assertRaises(AccessError):
                    attempt()
        self.assertEqual(self.listed(column="status"), ["unread"])

    def test_only_the_owner_downloads_a_file_and_only_until_removal(self):
        self.assertEqual((self.download(self.clerk), self.download(self.manager)), ({200}, {404}))
        self.conversation.remove()
        self.assertEqual(self.download(self.clerk), {404})

    def test_a_manager_still_reads_and_groups_the_audit_log(self):
        run = self.conversation.run_ids
        self.assertEqual([link["name"] for link in run.links], ["Figures.txt"])
        self.env.invalidate_all()
        logged, named = run.with_user(self.manager), {"fields": {"display_name": {}}}
        [row] = logged.web_read({"text": {}, "links": {}, "conversation_id": named})
        self.assertEqual(row["conversation_id"]["display_name"], f"Conversation {self.conversation.id}")
        self.assertEqual((row["text"], row["links"] or []), ("the clerk's words", []))
        [group] = logged.web_read_group([("id", "=", run.id)], ["conversation_id"])["groups"]
        self.assertEqual(group["__count"], 1)

    def test_a_follow_up_stays_in_the_conversations_company(self):
        other = self.join_another_company()
        runs = self.runs.with_context(allowed_company_ids=[other.id, self.company.id])
        self.assertEqual(runs.browse(runs.ask("more", conversation_id=self.conversation.id)).company_id, self.company)
        theirs = self.env["res.partner"].create({"name": "CV Seberang", "company_id": other.id})
        with self.assertRaisesRegex(UserError, "Start a new one"):
            runs.ask("bill them", "res.partner", theirs.id, self.conversation.id)
