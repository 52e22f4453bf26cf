from contextlib import suppress

from odoo import Command
from odoo.exceptions import AccessError, UserError, ValidationError

from .common import TelitiCase


class TestRules(TelitiCase):
    def test_a_forbidden_tool_is_refused_except_for_the_groups_named(self):
        managers = self.env.ref("account.group_account_manager")
        self.env.ref("teliti.rule_forbid_tools").write(
            {"tool_names": "create_bill, calculate", "exempt_group_ids": managers}
        )
        run = self.call("calculate", expression="1 + 1")
        self.assertEqual((run.state, run.result), ("refused", False))
        self.assertEqual(
            self.log(run, "rule", "tool"), [("rule", "forbid_tools", "stopped"), ("rule", "calculate", "stopped")]
        )
        self.assertEqual(self.call("calculate", self.manager, expression="1 + 1").result, "2")
        self.assertEqual(self.call("find_partner", name="Uji").state, "done")

    def test_an_archived_rule_or_another_companys_does_not_apply(self):
        other = self.env["res.company"].create({"name": "PT Lain"})
        values = {"name": "No sums", "code": "forbid_tools", "tool_names": "calculate"}
        self.env["teliti.rule"].create([values | {"active": False}, values | {"company_id": other.id}])
        self.assertEqual(self.call("calculate", expression="1 + 1").state, "done")

    def test_a_misspelt_tool_is_noticed(self):
        with self.assertRaisesRegex(ValidationError, "no tool called post_documnet"):
            self.env.ref("teliti.rule_forbid_tools").tool_names = "post_documnet"

    def test_only_an_administrator_changes_rules_and_the_limit(self):
        rule = self.env.ref("teliti.rule_approval_limit")
        for user in (self.manager, self.new_user("rights", "base.group_erp_manager")):
            with self.assertRaises(AccessError):
                rule.with_user(user).active = False
            with self.assertRaises(AccessError):
                self.company.with_user(user).teliti_limit = 1
        self.company.with_user(self.admin).teliti_limit = 200_000_000
        self.assertEqual(self.call("post_document", document_id=self.held_invoice().id).state, "done")
        rule.with_user(self.admin).active = False
        self.assertEqual(self.call("post_document", document_id=self.held_invoice(10**9).id).state, "done")

    def test_the_fixed_rules_stay(self):
        rule = self.env.ref("teliti.rule_no_deletion")
        for change in ({"active": False}, {"code": "forbid_tools"}, {"company_id": self.company.id}):
            with self.assertRaisesRegex(UserError, "always in force"):
                rule.write(change)
        with self.assertRaisesRegex(UserError, "always in force"):
            rule.unlink()


class TestAnotherAddonsTool(TelitiCase):
    def assert_refused(self, rule, *actions):
        def careless(env):
            with suppress(Exception):
                current(env(su=True, context={}))

        self.add_tool(careless)
        for number, current in enumerate(actions):  # noqa: B007
            run = self.call("extra")
            self.assertEqual(run.state, "refused", number)
            self.assertIn(("rule", rule, "stopped"), self.log(run))

    def test_it_deletes_nothing(self):
        draft, partner = self.draft_invoice(), self.partner.copy()
        self.assert_refused(
            "no_deletion", lambda env: draft.with_env(env).unlink(), lambda env: partner.with_env(env).unlink()
        )
        self.assertEqual((draft.amount_total, partner.exists()), (1_110_000, partner))

    def test_it_edits_no_posted_entry(self):
        posted = self.draft_invoice()
        posted.action_post()
        note = {"move_id": posted.id, "display_type": "line_note", "name": "x"}
        self.assert_refused(
            "no_posted_edit",
            lambda env: posted.with_env(env).write({"ref": "x"}),
            lambda env: posted.with_env(env).button_draft(),
            lambda env: posted.with_env(env).button_cancel(),
            lambda env: posted.invoice_line_ids.with_env(env).write({"name": "x"}),
            lambda env: posted.invoice_line_ids.with_env(env).with_context(force_delete=True).unlink(),
            lambda env: env["account.move.line"].create(note),
        )
        self.assertRecordValues(posted, [{"state": "posted", "ref": False, "amount_total": 1_110_000}])

    def test_it_posts_nothing_above_the_limit(self):
        draft = self.draft_invoice(100_000_000)
        self.assert_refused(
            "approval_limit",
            lambda env: draft.with_env(env).action_post(),
            lambda env: draft.with_env(env).write({"state": "posted"}),
            lambda env: draft.with_env(env).copy()._post(),
        )
        self.assertEqual(draft.state, "draft")

    def test_it_may_edit_a_draft_and_what_it_creates_is_guarded(self):
        draft = self.draft_invoice(100_000_000)
        change = {"invoice_line_ids": [Command.update(draft.invoice_line_ids.id, {"tax_ids": [Command.clear()]})]}
        self.add_tool(lambda env: draft.with_env(env).write(change) and draft.with_env(env).copy())
        run = self.call("extra")
        self.assertEqual((run.state, run.move_ids.amount_total), ("done", 100_000_000))
        with self.assertRaisesRegex(UserError, "needs approval"):
            run.move_ids._post()

    def test_it_may_copy_a_posted_entry(self):
        posted = self.draft_invoice()
        posted.action_post()
        self.add_tool(lambda env: posted.with_env(env).copy())
        self.assertRecordValues(self.call("extra").move_ids, [{"state": "draft", "amount_total": 1_110_000}])

    def test_it_approves_nothing(self):
        approval = self.call("post_document", document_id=self.held_invoice().id).approval_ids
        self.add_tool(lambda env: approval.with_user(self.manager).action_approve())
        self.assertEqual((self.call("extra").state, approval.state), ("refused", "pending"))
