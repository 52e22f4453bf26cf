from odoo import Command, fields
from odoo.exceptions import UserError

from .common import TelitiCase


class TestApprovalRoutes(TelitiCase):
    def assert_held(self, move, words="needs approval"):
        with self.assertRaisesRegex(UserError, words):
            move._post()

    def guarded(self, move):
        move._teliti_guard(self.new_run())
        return move

    def entry(self, amount, **line):
        accounts = self.env["account.account"].search([("account_type", "=", "expense")], limit=2)
        lines = [
            Command.create(
                {"account_id": account.id, "balance": amount * sign, "amount_currency": amount * sign, **line}
            )
            for account, sign in zip(accounts, (1, -1), strict=True)
        ]
        return self.guarded(self.runs.env["account.move"].create({"line_ids": lines}))

    def dollars(self, rate=None):
        usd = self.env.ref("base.USD")
        usd.active = True
        usd.rate_ids.unlink()
        if rate:
            usd.rate_ids = [Command.create({"name": "2020-01-01", "rate": 1 / rate, "company_id": self.company.id})]
        return usd

    def test_no_route_posts_a_held_draft(self):
        invoice = self.held_invoice()
        flags = {
            "teliti_seal": True,
            "teliti_approval": True,
            "skip_readonly_check": True,
            "check_move_validity": False,
        }
        routes = {
            "_post": lambda move: move._post(soft=False),
            "list action": lambda move: move.action_validate_moves_with_confirmation(),
            "wizard": lambda move: move.env["validate.account.move"].create({"move_ids": move.ids}).validate_move(),
            "write": lambda move: move.write({"state": "posted"}),
            "lines": lambda move: move.line_ids.write({"parent_state": "posted"}),
            "web_save": lambda move: move.web_save({"state": "posted", "amount_total_signed": 1}, {}),
        }
        for move in (invoice, invoice.with_user(self.admin), invoice.sudo(), invoice.with_context(**flags)):
            for name, route in routes.items():
                with (
                    self.subTest(name),
                    self.assertRaisesRegex(UserError, "needs approval.\nOpen the draft and press Confirm"),
                ):
                    route(move)
        invoice.with_context(teliti_leave_held=True)._post()
        self.assertFalse(invoice.load([".id", "state"], [[str(invoice.id), "posted"]])["ids"])
        self.assertEqual(invoice.state, "draft")

    def test_confirm_asks_for_approval_and_posts_the_rest(self):
        held, small = self.held_invoice(), self.draft_invoice()
        self.assertIn("above the limit", (held | small).action_post()["params"]["message"])
        self.assertEqual((held.state, small.state), ("draft", "posted"))
        self.assertIn("is waiting for an approver", held.with_user(self.manager).action_post()["params"]["message"])
        approval = self.env["teliti.approval"].search([("move_id", "=", held.id)])
        self.assertEqual(approval.requester_id.ids, self.clerk.ids)
        approval.with_user(self.manager).action_approve()
        self.assertEqual(held.state, "posted")

    def test_auto_post_passes_over_held_drafts_and_posts_the_others(self):
        other, held = self.draft_invoice(80_000_000), self.held_invoice() | self.held_invoice(90_000_000)
        (held | other).auto_post = "at_date"
        messages = held.message_ids
        self.env.flush_all()
        with self.enter_registry_test_mode(), self.registry.cursor() as cr:
            self.env(cr=cr)["account.move"].with_context(tz="Asia/Jakarta")._autopost_draft_entries(batch_size=1)
        self.env.invalidate_all()
        self.assertEqual((held.mapped("state"), other.state), (["draft", "draft"], "posted"))
        self.assertEqual(held.message_ids.filtered("body"), messages.filtered("body"))

    def test_the_limit_itself_needs_no_approval(self):
        self.assertEqual(self.entry(50_000_000)._post().state, "posted")
        self.assert_held(self.entry(50_000_000.01))
        self.assertEqual(self.held_invoice(45_045_045)._post().amount_total, 49_999_999.95)
        self.assert_held(self.held_invoice(45_045_046))

    def test_untouched_documents_behave_as_before(self):
        invoice = self.draft_invoice(100_000_000)
        self.call("show_document", document_id=invoice.id)
        self.assertIs(invoice.action_post(), False)
        self.assertEqual((invoice.state, invoice.teliti_run_count), ("posted", 0))

    def test_a_small_draft_that_grows_is_held(self):
        invoice = self.held_invoice(1_000_000)
        raised = [Command.update(invoice.invoice_line_ids.id, {"price_unit": 100_000_000})]
        with self.assertRaisesRegex(UserError, "needs approval"), self.env.cr.savepoint():
            invoice.with_context(skip_readonly_check=True).write({"state": "posted", "invoice_line_ids": raised})
        invoice.invoice_line_ids = raised
        self.assert_held(invoice)

    def test_lowering_posting_and_raising_again(self):
        invoice = self.held_invoice()
        line = invoice.invoice_line_ids
        line.write({"price_unit": 1_000_000, "tax_ids": [Command.clear()]})
        invoice.action_post()
        more = {"move_id": invoice.id, "name": "More", "price_unit": 100_000_000, "tax_ids": []}
        for change in (lambda: line.write({"price_unit": 100_000_000}), lambda: line.create(more)):
            with self.assertRaisesRegex(UserError, "new total needs approval"), self.env.cr.savepoint():
                change()
        invoice.button_draft()
        line.price_unit = 100_000_000
        self.assert_held(invoice)

    def test_bills_credit_notes_and_negative_totals(self):
        for move_type in ("in_invoice", "out_refund", "in_refund", "out_receipt"):
            self.assert_held(self.guarded(self.draft_invoice(100_000_000, move_type)))
        with self.assertRaisesRegex(UserError, "needs approval"):
            self.guarded(self.draft_invoice(-100_000_000)).state = "posted"

    def test_an_entry_does_not_become_an_invoice_whose_lines_cancel_out(self):
        entry = self.entry(100_000_000).with_context(skip_invoice_sync=True)
        with self.assertRaisesRegex(UserError, "cannot become an invoice"):
            entry.write({"move_type": "in_invoice", "journal_id": self.draft_invoice(1, "in_invoice").journal_id.id})

    def test_foreign_currency_counts_at_the_companys_rate(self):
        usd = self.dollars(16_000)
        self.assertEqual(self.guarded(self.draft_invoice(1_000, currency_id=usd.id))._post().state, "posted")
        self.assert_held(self.guarded(self.draft_invoice(10_000, currency_id=usd.id)), "Rp177.600.000 is above")
        by_hand = self.guarded(self.draft_invoice(10_000, currency_id=usd.id, invoice_currency_rate=1))
        self.assertEqual(by_hand.amount_total_signed, 11_100)
        self.assert_held(by_hand, "Rp177.600.000 is above")
        self.assert_held(self.entry(10_000, currency_id=usd.id), "Rp160.000.000 is above")

    def test_without_a_rate_nothing_is_known_to_be_under_the_limit(self):
        usd = self.dollars()
        invoice = self.guarded(self.draft_invoice(10_000, currency_id=usd.id))
        self.assert_held(invoice, "no USD rate")
        usd.rate_ids = [Command.create({"name": fields.Date.add(invoice.date, days=5), "rate": 1})]
        self.assert_held(invoice, "no USD rate")
