from odoo import Command
from odoo.exceptions import AccessError
from odoo.tools import mute_logger
from psycopg2 import IntegrityError

from .common import TelitiCase


class TestAuditLog(TelitiCase):
    def setUp(self):
        super().setUp()
        self.invoice = self.held_invoice()
        self.posting = self.call("post_document", document_id=self.invoice.id)
        self.records = [
            self.posting,
            self.posting.event_ids[0],
            self.posting.approval_ids,
            self.posting.conversation_id,
        ]

    def test_nobody_writes_the_log(self):
        changes = [{"state": "done"}, {"detail": "x"}, {"state": "approved"}, {"res_id": 1}]
        for original, change in zip(self.records, changes, strict=True):
            for record in (original, original.with_user(self.admin), original.sudo(), original.with_env(self.env)):
                record = record.with_context(teliti_seal=True)
                for method, *arguments in [
                    ("write", change),
                    ("web_save", change, {}),
                    ("create", change),
                    ("copy",),
                    ("unlink",),
                ]:
                    with self.subTest(f"{record._name}.{method}"), self.assertRaises(AccessError):
                        getattr(record, method)(*arguments)

    def test_commands_and_imports_do_not_get_round_that(self):
        run, event = self.posting.sudo(), self.records[1].sudo()
        for values in ({"move_ids": [Command.clear()]}, {"event_ids": [Command.delete(event.id)]}):
            with self.assertRaises(AccessError):
                run.write(values)
        with mute_logger("odoo.orm.models", "odoo.models"):
            self.assertFalse(event.load([".id", "detail"], [[str(event.id), "x"]])["ids"])
        self.assertIn("post_document", event.detail)

    def test_defaults_do_not_fill_in_the_log(self):
        self.env["ir.default"].with_user(self.clerk).sudo().set("teliti.run", "answer", "forged", user_id=True)
        runs = self.runs.with_context(default_state="done", default_figures={"ppn": 1}, default_status="stopped")
        run = runs.browse(runs.ask("2 + 3"))
        self.assertRecordValues(run, [{"state": "queued", "answer": False, "figures": False}])
        self.assertEqual(self.log(run), [("request", "", "ok")])

    def test_deleting_the_draft_keeps_the_log(self):
        lines, name = self.log(self.posting), self.posting.approval_ids.name
        self.invoice.unlink()
        self.env.invalidate_all()
        self.assertEqual(self.log(self.posting)[: len(lines)], lines)
        self.assertRecordValues(self.posting.approval_ids, [{"state": "cancelled", "move_id": False, "name": name}])
        self.assertEqual(self.posting.state, "cancelled")

    def test_a_user_with_runs_cannot_be_deleted(self):
        with self.assertRaises(IntegrityError), mute_logger("odoo.sql_db"):
            self.clerk.unlink()

    def test_who_sees_what(self):
        elsewhere = self.env["res.company"].create({"name": "PT Lain"})
        plain = self.call("calculate", expression="1 + 1")
        records = [*self.records, plain, plain.event_ids[0]]
        for user, seen in [
            (self.clerk, "yyyyyy"),
            (self.manager, "yyy-yy"),
            (self.new_user("approver", "teliti.group_approver"), "yyy---"),
            (self.new_user("colleague", "account.group_account_user"), "------"),
            (self.new_user("far", "account.group_account_manager", company_id=elsewhere.id), "------"),
        ]:
            found = [record.with_user(user).search_count([("id", "=", record.id)]) for record in records]
            self.assertEqual("".join("-y"[count] for count in found), seen, user.login)

    def test_the_chatter_links_to_each_run(self):
        bodies = "".join(self.invoice.message_ids.mapped("body"))
        self.assertEqual(bodies.count(f'data-oe-model="teliti.run" data-oe-id="{self.posting.id}"'), 1)
        self.assertEqual(self.invoice.teliti_run_count, 2)

    def test_markup_stays_text_in_the_chatter(self):
        self.manager.name = "<i>Manager</i>"
        self.posting.approval_ids.with_user(self.manager).action_reject("<b>no</b>")
        self.assertIn("Rejected by &lt;i&gt;Manager&lt;/i&gt;. &lt;b&gt;no&lt;/b&gt;", self.invoice.message_ids[0].body)
