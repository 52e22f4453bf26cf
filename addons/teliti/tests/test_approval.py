from odoo import SUPERUSER_ID, Command
from odoo.exceptions import AccessError, UserError

from teliti_agent.tools import Call

from .common import TelitiCase


class TestApproval(TelitiCase):
    def setUp(self):
        super().setUp()
        self.invoice = self.held_invoice()
        self.posting = self.call("post_document", document_id=self.invoice.id)
        self.approval = self.posting.approval_ids.with_user(self.manager)

    def assert_states(self, invoice, approval, run):
        self.env.invalidate_all()
        self.assertEqual((self.invoice.state, self.approval.state, self.posting.state), (invoice, approval, run))
        self.assertEqual(bool(self.invoice.sudo().activity_ids), approval == "pending")

    def test_the_approvers_get_an_activity_and_the_figures(self):
        self.assert_states("draft", "pending", "needs_approval")
        figures = {"base": 100_000_000, "ppn": 11_000_000, "total": 111_000_000, "limit": 50_000_000}
        self.assertRecordValues(self.approval, [{**figures, "partner_name": "PT Uji Sentosa", "can_decide": True}])
        self.assertIn("Rp111.000.000 is above the limit of Rp50.000.000", self.approval.reason)
        self.assertEqual(self.invoice.sudo().activity_ids.user_id, self.admin | self.manager | self.other_manager)
        self.assertEqual(self.invoice.teliti_approval_id, self.approval)
        self.assertIn(("rule", "approval_limit", "stopped"), self.log(self.posting))

    def test_approving_posts_once_as_the_requester_and_checks_again(self):
        before = len(self.log(self.posting))
        self.assertIs(self.approval.action_approve(), True)
        self.assert_states("posted", "approved", "done")
        self.assertEqual(self.approval.approver_id, self.manager)
        self.assertRecordValues(
            self.posting.event_ids.filtered(lambda e: e.kind == "tool"), [{"user_id": self.clerk.id}] * 2
        )
        self.assertIn(("check", "balance", "ok"), self.log(self.posting)[before:])
        self.assertEqual(self.log(self.posting)[-2:], [("approval", "approved", "ok"), ("end", "done", "ok")])
        self.assertEqual([(d["state"], d["awaiting_approval"]) for d in self.posting.documents], [("posted", False)])
        with self.assertRaisesRegex(UserError, "no longer open"):
            self.approval.with_user(self.other_manager).action_approve()

    def test_a_request_in_words_creates_and_waits(self):
        draft = self.draft_invoice(100_000_000)
        self.script(Call("post_document", {"document_id": draft.id}))
        run = self.ask("post this", draft)
        self.assertEqual((run.state, self.runs.ask("post this", "account.move", draft.id)), ("needs_approval", run.id))
        run.approval_ids.with_user(self.manager).action_approve()
        self.assertEqual((run.state, draft.state), ("done", "posted"))

    def test_rejecting_refuses_the_run_and_the_draft_stays_held(self):
        self.approval.action_reject("Wrong customer")
        self.assert_states("draft", "rejected", "refused")
        self.assertEqual(self.posting.answer, f"Rejected by {self.manager.name}. Wrong customer")
        with self.assertRaisesRegex(UserError, "needs approval"):
            self.invoice._post()

    def test_only_an_approver_decides(self):
        for approval in (self.approval.with_user(self.clerk), self.approval.with_user(self.clerk).sudo()):
            for decide in (approval.action_approve, approval.action_reject):
                with self.assertRaisesRegex(AccessError, "Only a Teliti approver"):
                    decide()

    def test_nobody_approves_their_own_request(self):
        own = self.call("post_document", self.manager, document_id=self.invoice.id).approval_ids
        for approval in (own, own.sudo(), own.with_user(SUPERUSER_ID), self.approval):
            self.assertFalse(approval.can_decide)
            with self.assertRaisesRegex(AccessError, "their own request"):
                approval.action_approve()
        own.with_user(self.other_manager).action_approve()
        self.assert_states("posted", "approved", "done")
        self.assertEqual(own.run_id.state, "done")

    def test_nor_a_draft_that_they_had_teliti_make_and_another_asks_to_post(self):
        made = self.call("create_invoice", self.manager, partner_id=self.partner.id, lines=[{"price": 90_000_000}])
        approval = self.call("post_document", document_id=made.move_ids.id).approval_ids
        with self.assertRaisesRegex(AccessError, "their own request"):
            approval.with_user(self.manager).action_approve()

    def test_it_says_when_nobody_else_can_approve(self):
        self.assertNotIn("Nobody else", self.posting.answer)
        approvers = self.env.ref("teliti.group_approver")
        self.env.ref("account.group_account_manager").implied_ids = [Command.unlink(approvers.id)]
        self.clerk.group_ids = [Command.link(approvers.id)]
        run = self.call("post_document", document_id=self.held_invoice(70_000_000).id)
        self.assertEqual(run.state, "needs_approval")
        self.assertIn("Nobody else in this company can approve it", run.answer)

    def test_a_changed_draft_lapses_the_request(self):
        line, other = self.invoice.invoice_line_ids, self.partner.copy()
        for record, change in [
            (line, {"price_unit": 100_000_001}),
            (line, {"name": "Lain"}),
            (self.invoice, {"partner_id": other.id}),
            (self.invoice, {"invoice_date_due": "2099-01-01"}),
            (self.invoice, {"invoice_line_ids": [Command.create({"name": "More", "price_unit": 1})]}),
        ]:
            self.posting = self.call("post_document", document_id=self.invoice.id)
            self.approval = self.posting.approval_ids.with_user(self.manager)
            record.write(change)
            self.assert_states("draft", "lapsed", "cancelled")

    def test_saving_without_a_change_does_not(self):
        self.invoice.write({"invoice_line_ids": [Command.update(self.invoice.invoice_line_ids.id, {"quantity": 1})]})
        self.invoice.message_post(body="Please look")
        self.assert_states("draft", "pending", "needs_approval")

    def test_a_change_behind_the_orms_back_is_noticed_on_approving(self):
        self.env.flush_all()
        self.env.cr.execute("UPDATE account_move SET ref = 'x' WHERE id = %s", [self.invoice.id])
        self.env.invalidate_all()
        self.assertIn("lapsed", self.approval.action_approve()["params"]["message"])
        self.assert_states("draft", "lapsed", "cancelled")

    def test_a_posting_that_fails_leaves_the_request_open(self):
        self.clerk.active = False
        self.assertIn("may no longer use", self.approval.action_approve()["params"]["message"])
        self.assert_states("draft", "pending", "needs_approval")

    def test_a_period_locked_meanwhile_does_not_move_the_date(self):
        self.env.cr.execute("UPDATE res_company SET sale_lock_date = %s", [self.invoice.date])
        self.env.invalidate_all()
        self.assertIn("could not be posted", self.approval.action_approve()["params"]["message"])
        self.assert_states("draft", "pending", "needs_approval")

    def test_cancelling_the_run_withdraws_the_request(self):
        self.posting.cancel()
        self.assert_states("draft", "cancelled", "cancelled")

    def test_cancelling_the_draft_is_allowed(self):
        self.invoice.button_cancel()
        self.assert_states("cancel", "cancelled", "cancelled")

    def test_an_approval_is_good_for_one_posting(self):
        self.approval.action_approve()
        invoice = self.invoice.with_user(self.manager)
        invoice.button_draft()
        with self.assertRaisesRegex(UserError, "needs approval"):
            invoice._post()

    def test_an_approved_invoice_can_be_paid_and_reversed(self):
        self.approval.action_approve()
        wizard = self.runs.env["account.payment.register"].with_context(
            active_model="account.move", active_ids=self.invoice.ids
        )
        wizard.create({"amount": 60_000_000})._create_payments()
        self.assertEqual(self.invoice.amount_residual, 51_000_000)
        self.assertEqual(self.invoice._reverse_moves()._post().state, "posted")
