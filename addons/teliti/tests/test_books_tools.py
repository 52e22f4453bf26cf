from datetime import date

from odoo import Command
from odoo.addons.teliti.books import tool
from odoo.exceptions import AccessError, UserError
from odoo.service.model import get_public_method

from .books_case import BooksCase


class TestDeclarations(BooksCase):
    def test_each_tool_is_described_and_closed_to_rpc(self):
        model = self.env["teliti.tools"]
        self.assertLessEqual({"calculate", "create_bill", "find_account", "post_document"}, set(model._toolbox()))
        for name, declared in model._toolbox().items():
            self.assertTrue(declared.description)
            self.assertNotIn("context", declared.arguments.model_json_schema()["properties"])
            with self.assertRaises(AccessError):
                get_public_method(model, name)

    def test_a_tool_does_nothing_outside_a_run(self):
        with self.assertRaisesRegex(UserError, "call_tool"):
            self.env["teliti.tools"].post_document(self.draft_invoice().id)


class TestAnotherAddonsTool(BooksCase):
    def run_as_tool(self, action):
        def extra(model) -> None:
            action(model.env)

        model = type(self.env["teliti.tools"])
        model.extra = tool(extra)
        try:
            return self.call("extra")
        finally:
            del model.extra

    def test_what_it_creates_is_guarded_and_checked(self):
        run = self.run_as_tool(lambda env: self.draft_invoice())
        self.assertEqual((run.state, len(run.move_ids._teliti_guarded())), ("done", 1))
        self.assertEqual([check["status"] for check in run.checks], ["passed"] * 4 + ["skipped"])

    def test_a_faulty_document_is_rolled_back(self):
        before = self.env["account.move"].search([])
        run = self.run_as_tool(lambda env: self.draft_invoice(invoice_date=date(2021, 5, 5)))
        self.assertEqual((run.state, self.env["account.move"].search([])), ("failed", before))

    def test_a_draft_that_it_edits_is_guarded_and_checked(self):
        move = self.draft_invoice()
        tax_line = move.line_ids.filtered("tax_line_id")
        wrong = {"line_ids": [Command.update(tax_line.id, {"amount_currency": -5})]}
        self.assertEqual((self.run_as_tool(lambda env: move.write(wrong)).state, move.amount_tax), ("failed", 110_000))
        run = self.run_as_tool(lambda env: move.invoice_line_ids.write({"price_unit": 90_000_000}))
        self.assertEqual((run.state, move._teliti_held()), ("done", move))

    def test_it_cannot_post_above_the_limit_or_into_a_locked_period(self):
        large, old = self.draft_invoice(90_000_000), self.draft_invoice(invoice_date=date(2025, 3, 4))
        self.company.sale_lock_date = date(2025, 3, 31)
        self.assertEqual((self.run_as_tool(lambda env: large.action_post()).state, large.state), ("refused", "draft"))
        self.assertEqual((self.run_as_tool(lambda env: old.action_post()).state, old.state), ("needs_input", "draft"))

    def test_it_can_post_a_sound_document(self):
        move = self.draft_invoice()
        run = self.run_as_tool(lambda env: move.action_post())
        self.assertEqual((run.state, move.state, run.checks[-1]["status"]), ("done", "posted", "passed"))
