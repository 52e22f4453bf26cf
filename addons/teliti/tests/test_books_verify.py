from datetime import date

from odoo import Command

from .books_case import ALL_PASSED, BooksCase, line


class TestSoundDocuments(BooksCase):
    """Documents that were typed in by hand raise no alarm, as drafts or when they are posted."""

    def setUp(self):
        super().setUp()
        self.ppn, self.none = self.chart("tax_ST4"), self.env["account.tax"]

    def sound(self, move):
        document = self.use("show_document", document_id=move.id)
        self.assert_sound()
        self.assertEqual((self.checks["request"], move._teliti_guarded().ids), ("skipped", []))
        self.assertEqual(self.use("post_document", document_id=move.id).state, "posted")
        self.assert_sound()
        return document

    def tax(self, amount, **values):
        return self.env["account.tax"].create({"name": f"Pajak {amount}", "amount": amount, **values})

    def test_no_ppn(self):
        self.assert_figures(self.sound(self.by_hand((1000, self.none))), 1000, 0, 1000)
        self.assertEqual(self.checks["tax"], "skipped")
        self.assert_figures(self.sound(self.by_hand((2000, self.chart("tax_ST7")))), 2000, 0, 2000)

    def test_withholding_and_ppnbm_are_not_counted_as_ppn(self):
        document = self.sound(self.by_hand((10_000_000, self.ppn | self.ppn.copy({"amount": -2}))))
        self.assert_figures(document, 10_000_000, 1_100_000, 10_900_000)
        self.assertIn("-Rp200", document.notes[-1])
        luxury = self.chart("tax_ST3") | self.chart("tax_luxury_sales")
        self.assert_figures(self.sound(self.by_hand((1000, luxury))), 1000, 120, 1320)

    def test_pemungut(self):
        self.assert_figures(self.sound(self.by_hand((1000, self.chart("tax_ST5")))), 1000, 110, 1000)

    def test_other_kinds_of_tax(self):
        service = self.tax(5, include_base_amount=True, sequence=0)
        self.assert_figures(self.sound(self.by_hand((1000, service | self.ppn))), 1000, "115.5", "1165.5")
        self.assertEqual(self.sound(self.by_hand((1000, self.tax(7, amount_type="fixed") | self.ppn))).ppn, 110)
        self.assertEqual(self.sound(self.by_hand((1000, self.ppn.copy({"name": "Freight", "amount": 1.1})))).ppn, 11)
        group = self.tax(0, amount_type="group", children_tax_ids=[Command.set((self.ppn | self.tax(-2)).ids)])
        self.assert_figures(self.sound(self.by_hand((1000, group))), 1000, 110, 1090)

    def test_price_included_tax(self):
        included = self.ppn.copy({"price_include_override": "tax_included"})
        self.assert_figures(self.sound(self.by_hand((12_100_000, included))), "10900900.9", "1199099.1", 12_100_000)

    def test_discounts_sections_notes_and_instalments(self):
        move = self.by_hand(
            (0, self.none, {"display_type": "line_section"}),
            (1000, self.ppn, {"quantity": 3, "discount": 10}),
            (-200, self.ppn),
            (0, self.none, {"display_type": "line_note"}),
            invoice_payment_term_id=self.env.ref("account.account_payment_term_advance_60days").id,
        )
        document = self.sound(move)
        self.assert_figures(document, 2500, 275, 2775)
        self.assertEqual(len(document.lines), 5)

    def test_early_payment_discount_and_cash_rounding(self):
        terms = self.env.ref("account.account_payment_term_30days_early_discount")
        terms.early_pay_discount_computation = "mixed"
        self.sound(self.by_hand((1_000_000, self.ppn), invoice_payment_term_id=terms.id))
        rounding = self.env["account.cash.rounding"].create({"name": "100", "rounding": 100, "strategy": "biggest_tax"})
        self.assertEqual(
            self.sound(self.by_hand((12_345, self.ppn), invoice_cash_rounding_id=rounding.id)).total, 13_700
        )

    def test_foreign_currency_and_rounding_per_line(self):
        usd = self.usd_rate("2020-01-01", 16_333)
        for method in ("round_per_line", "round_globally"):
            self.company.tax_calculation_rounding_method = method
            self.sound(self.by_hand(*[(10.05, self.ppn)] * 12, currency_id=usd.id))
            self.sound(self.by_hand(*[(1000.05, self.ppn)] * 12))

    def test_credit_notes_receipts_and_partly_private_bills(self):
        purchase = self.chart("tax_PT4")
        for move_type, tax in [("out_refund", self.ppn), ("in_refund", purchase), ("out_receipt", self.ppn)]:
            self.assert_figures(self.sound(self.by_hand((1000, tax), move_type=move_type)), 1000, 110, 1110)
        private = self.by_hand((1000, purchase, {"deductible_amount": 75}), move_type="in_invoice")
        self.assert_figures(self.sound(private), 1000, 110, 1110)

    def test_ppn_rounded_to_whole_rupiah_by_hand(self):
        move = self.by_hand((8945, self.ppn))
        move.write({"line_ids": [Command.update(move.line_ids.filtered("tax_line_id").id, {"amount_currency": -984})]})
        self.assertEqual(self.sound(move).ppn, 984)

    def test_undated_drafts_get_today_and_say_so(self):
        for move_type in ("in_invoice", "out_invoice"):
            move = self.draft_invoice(move_type=move_type, invoice_date=False)
            document = self.use("post_document", document_id=move.id)
            self.assertEqual((document.state, document.date, self.checks), ("posted", move.date, ALL_PASSED))
            self.assertIn("dated today", document.notes[0])


class TestFaultyDocuments(BooksCase):
    def overtaxed(self):
        move = self.draft_invoice()
        tax_line = move.line_ids.filtered("tax_line_id")
        move.write({"line_ids": [Command.update(tax_line.id, {"amount_currency": -120_000})]})
        return move

    def test_showing_warns_and_still_answers(self):
        move = self.overtaxed()
        self.use("show_document", document_id=move.id, language="id")
        self.assertEqual((self.checks["tax"], self.rules()), ("failed", [("tax-differs", "warning")]))
        self.assertEqual(self.findings[0].message, "PPN tercatat Rp120.000, seharusnya Rp110.000: selisih Rp10.000.")
        self.assertEqual(self.call("show_document", document_id=move.id).state, "done")

    def test_posting_fails_and_leaves_nothing_behind(self):
        move = self.overtaxed()
        run = self.call("post_document", document_id=move.id)
        self.assertEqual((run.state, move.state, move.posted_before), ("failed", "draft", False))
        self.assertIn("Rp10.000", run.answer)

    def test_the_rate_of_another_date(self):
        self.use("show_document", document_id=self.draft_invoice(invoice_date=date(2022, 3, 31)).id)
        self.assertEqual(self.rules(), [("rate-wrong-for-date", "warning")])

    def test_an_account_of_another_company(self):
        other = self.env["res.company"].create({"name": "Lain"})
        values = {"name": "Penjualan", "code": "4", "account_type": "income", "company_ids": other.ids}
        account, move = self.env["account.account"].with_company(other).create(values), self.draft_invoice()
        self.env.flush_all()
        change = "UPDATE account_move_line SET account_id = %s WHERE id = %s"
        self.env.cr.execute(change, [account.id, move.invoice_line_ids.id])
        self.env.invalidate_all()
        self.use("show_document", document_id=move.id)
        self.assertEqual(self.rules(), [("account-other-company", "warning")])

    def test_a_plug_line_in_either_language(self):
        self.env["res.lang"]._activate_lang("id_ID")
        taxed = {"account_id": self.account("63110080").id, "debit": 1000, "tax_ids": self.chart("tax_PT4").ids}
        lines = [Command.create(taxed), Command.create({"account_id": self.account("25110010").id, "credit": 1000})]
        for lang in ("en_US", "id_ID"):
            move = self.runs.env["account.move"].with_context(lang=lang).create({"line_ids": lines})
            self.use("show_document", document_id=move.id)
            self.assertEqual([(each.rule, each.found) for each in self.findings], [("plug-line", -110)])

    def test_what_is_checked_is_the_database_and_not_the_cache(self):
        books = self.books()
        with books.attempt():
            tool = books.tools["create_invoice"]
            document = tool(tool.arguments(partner_id=self.partner.id, lines=[line(1000)]))
            sound = books.fingerprint()
            change = "UPDATE account_move_line SET credit = 900, balance = -900 WHERE move_id = %s AND credit = 1000"
            self.env.cr.execute(change, [document.id])
            rules = [finding.rule for check in books.verify() for finding in check.findings]
            self.assertEqual(rules, ["unbalanced", "tax-differs"])
            self.assertNotEqual(books.fingerprint(), sound)

    def test_equal_work_has_an_equal_fingerprint(self):
        books, prints = self.books(), []
        tool = books.tools["create_invoice"]
        for _ in range(2):
            with self.assertRaises(InterruptedError), books.attempt():
                tool(tool.arguments(partner_id=self.partner.id, lines=[line(1000)]))
                prints.append(books.fingerprint())
                raise InterruptedError
        self.assertEqual(prints[0], prints[1])


class TestPosting(BooksCase):
    def test_posting_twice_changes_nothing(self):
        move = self.draft_invoice()
        move.action_post()
        digest = move._teliti_digest()
        document = self.use("post_document", document_id=move.id)
        self.assertIn("already posted", document.notes[0])
        self.assertEqual((move._teliti_digest(), move._teliti_guarded().ids), (digest, []))

    def test_above_the_limit_it_waits_and_passes(self):
        document = self.use("post_document", document_id=self.draft_invoice(100_000_000).id)
        self.assertEqual((document.state, document.awaiting_approval, self.checks), ("draft", True, ALL_PASSED))

    def test_what_cannot_be_posted_is_refused(self):
        cancelled = self.draft_invoice()
        cancelled.button_cancel()
        self.assertIn("cancelled", self.refusal(self.use, "post_document", document_id=cancelled.id))
        nameless = self.draft_invoice(partner_id=False)
        self.assertIn("Customer", self.refusal(self.use, "post_document", document_id=nameless.id))
        self.assertIn("no document", self.refusal(self.use, "post_document", document_id=2**31 - 1))
