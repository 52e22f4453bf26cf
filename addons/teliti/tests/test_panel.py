from ast import literal_eval

from odoo import Command
from odoo.exceptions import AccessError

from .common import TelitiCase


class TestConversationOfAPlace(TelitiCase):
    def finished(self, text, record=None, **values):
        place = {"res_model": record._name, "res_id": record.id} if record else {}
        return self.new_run(text, state="done", **place, **values)

    def shown(self, *about, user=None):
        conversations = self.env["teliti.conversation"].with_user(user or self.clerk)
        latest = conversations.browse(conversations.latest_about(*about)["id"])
        return latest.read_messages()["runs"] if latest else []

    def texts(self, *about, user=None):
        return [run["text"] for run in self.shown(*about, user=user)]

    def test_each_record_has_its_latest_conversation_oldest_run_first(self):
        invoice, other = self.draft_invoice(), self.draft_invoice()
        self.finished("earlier", invoice)
        first = self.finished("first", invoice)
        self.finished("second", invoice, conversation_id=first.conversation_id.id)
        self.finished("about a contact", self.partner)
        self.finished("about nothing")
        self.finished("a program's call", call={"tool": "calculate"})

        self.assertEqual(self.texts("account.move", invoice.id), ["first", "second"])
        self.assertEqual(self.texts("account.move", other.id), [])
        self.assertEqual(self.texts("res.partner", self.partner.id), ["about a contact"])
        self.assertEqual(self.texts(), ["about nothing"])

    def test_a_manager_gets_only_their_own(self):
        self.finished("the clerk's")
        self.assertEqual(self.texts(user=self.manager), [])

    def test_a_conversation_follows_its_document_and_says_where_it_began(self):
        invoice = self.draft_invoice()
        self.finished("make it", self.partner, move_ids=[Command.link(invoice.id)])
        [run] = self.shown("account.move", invoice.id)
        self.assertEqual(run["text"], "make it")
        self.assertEqual(run["asked_from"], {"model": "res.partner", "id": self.partner.id, "name": "PT Uji Sentosa"})

    def test_only_a_result_with_a_kind_is_sent(self):
        for result, sent in ({"kind": "table"}, {"kind": "table"}), ({"total": 1}, None), (["kind"], None):
            self.finished("show it", result=result)
            self.assertEqual(self.shown()[0]["result"], sent)

    def test_a_document_is_shown_as_it_is_now(self):
        posted, deleted = self.draft_invoice(), self.draft_invoice()
        self.finished("show them", documents=[{"id": posted.id}, {"id": deleted.id}])
        posted.action_post()
        deleted.unlink()
        [run] = self.shown()
        now = [document["now"] for document in run["documents"]]
        self.assertEqual(now, [{"name": posted.name, "state": "posted"}, None])


class TestSettings(TelitiCase):
    def test_only_an_administrator_tests_the_model_server(self):
        with self.assertRaisesRegex(AccessError, "Only an administrator"):
            self.env["res.config.settings"].with_user(self.manager).teliti_test_model("not a URL")

    def test_a_missing_or_bad_url_is_explained(self):
        settings = self.env["res.config.settings"].with_user(self.admin).with_context(lang="en_US")
        for url, words in ((" ", "Enter the URL"), (7, "Enter the URL"), ("not a URL", "not valid")):
            outcome = settings.teliti_test_model(url)
            self.assertFalse(outcome["ok"])
            self.assertIn(words, outcome["message"])

    def test_the_approvers_link_lists_managers_and_no_clerk(self):
        approvers = self.env["res.users"].search(literal_eval(self.env.ref("teliti.approvers_action").domain))
        self.assertEqual(approvers & (self.manager | self.clerk), self.manager)
