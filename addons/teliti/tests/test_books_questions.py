from datetime import date

from .books_case import ALL_PASSED, BooksCase, line

DAY = date(2025, 3, 4)


class TestExchangeRates(BooksCase):
    def dollars(self, **arguments):
        self.env.ref("base.USD").active = True
        return self.invoice(line(100), **{"currency": "USD", "date": DAY, **arguments})

    def test_a_missing_rate_is_asked_for(self):
        question = self.question(self.dollars)
        self.assertEqual(question.text, "Odoo has no USD rate for 4 March 2025. How many IDR is 1 USD?")
        document = self.dollars(answers=["banyak", "16.250"], language="id")
        self.assert_figures(document, 100, 11, 111)
        self.assertEqual((document.currency, document.lines[-1].debit, self.checks), ("USD", 1_803_750, ALL_PASSED))
        posted = self.use("post_document", document_id=document.id)
        self.assertEqual((posted.lines[-1].debit, self.questions, self.checks), (1_803_750, [], ALL_PASSED))

    def test_a_later_rate_is_not_borrowed(self):
        self.usd_rate("2025-03-05", 16_000)
        self.assertIn("no USD rate", self.question(self.dollars).text)

    def test_odoos_rate_is_used_and_named(self):
        self.usd_rate("2025-03-01", 16_000)
        document = self.dollars()
        self.assertEqual((document.lines[-1].debit, self.checks), (1_776_000, ALL_PASSED))
        self.assertIn("rate of 1 March 2025", document.notes[0])

    def test_a_given_rate_wins(self):
        self.usd_rate("2025-03-01", 16_000)
        self.assertEqual(self.dollars(exchange_rate=15_000).lines[-1].debit, 1_665_000)

    def test_no_usable_answer_ends_in_a_refusal(self):
        self.assertIn("no usable USD rate", self.refusal(self.dollars, answers=["1", "0", "soon"]))

    def test_a_dollar_total_that_includes_ppn_is_kept(self):
        self.usd_rate("2025-03-01", 16_000)
        lines = [line(1_000_005, ppn="included")]
        result = self.control("create_invoice", partner_id=self.partner.id, lines=lines, currency="USD")
        self.assertEqual(result.state, "passed", result.findings)
        self.assertEqual(self.env["account.move"].search([], order="id")[-1].amount_total, 1_000_005)

    def test_posting_a_draft_at_the_silent_rate_of_one_asks(self):
        self.env.ref("base.USD").active = True
        move = self.draft_invoice(100, currency_id=self.env.ref("base.USD").id)
        self.use("show_document", document_id=move.id)
        self.assertEqual(self.rules(), [("exchange-rate-missing", "warning")])
        self.question(self.use, "post_document", document_id=move.id)
        document = self.use("post_document", document_id=move.id, answers=["16000"])
        self.assertEqual((document.total, document.lines[-1].debit, self.checks), (111, 1_776_000, ALL_PASSED))

    def test_a_rate_that_came_after_the_draft_is_offered(self):
        move = self.draft_invoice(100, currency_id=self.env.ref("base.USD").id, invoice_date=DAY)
        self.usd_rate("2025-03-01", 16_000)
        (use, _stop) = self.question(self.use, "post_document", document_id=move.id).options
        document = self.use("post_document", document_id=move.id, answers=[use])
        self.assertEqual((document.state, document.lines[-1].debit, self.checks), ("posted", 1_776_000, ALL_PASSED))

    def test_a_typed_rate_holds_through_an_approval(self):
        self.env.ref("base.USD").active = True
        move = self.draft_invoice(10_000, currency_id=self.env.ref("base.USD").id, invoice_date=False)
        run = self.call("post_document", document_id=move.id)
        run.reply("16000")
        self.work()
        self.assertEqual((run.state, move.state), ("needs_approval", "draft"))
        run.approval_ids.with_user(self.manager).action_approve()
        self.assertRecordValues(move, [{"state": "posted", "amount_total_signed": 177_600_000}])


class TestMissingTax(BooksCase):
    def old(self, **arguments):
        return self.invoice(line(1_000_000), date=date(2022, 3, 31), **arguments)

    def test_ten_percent_is_asked_for_and_then_offered(self):
        self.assertEqual(self.question(self.old).options, ("It is added: go on", "Stop"))
        self.assertIn("Stopped", self.refusal(self.old, answers=["Stop"]))
        self.assertIn("PPN of 10%", self.refusal(self.old, answers=["It is added: go on"]))
        tax = self.chart("tax_ST4").copy({"name": "PPN lama", "amount": 10})
        self.assertEqual(self.old(answers=[f"PPN lama (#{tax.id})"]).ppn, 100_000)
        self.assertEqual(self.checks, ALL_PASSED)

    def test_an_archived_tax_is_not_replaced_by_the_pemungut_one(self):
        self.chart("tax_ST4").active = False
        self.assertIn("PPN of 11%", self.question(self.invoice, line(1000)).text)

    def test_a_fiscal_position_that_changes_the_tax_is_a_question(self):
        self.partner.property_account_position_id = self.env["account.fiscal.position"].create({"name": "Ekspor"})
        self.assertIn("Ekspor", self.question(self.invoice, line(1000)).text)
        self.assertEqual(self.invoice(line(1000), answers=["Book ordinary PPN"]).ppn, 110)


class TestLockedPeriods(BooksCase):
    def test_creating_asks_and_moves_only_the_accounting_date(self):
        self.company.purchase_lock_date = date(2025, 3, 31)
        self.invoice(line(1000), date=DAY)
        question = self.question(self.invoice, line(1000), tool="create_bill", date=DAY)
        self.assertEqual(question.options, ("Book it on 1 April 2025", "Stop"))
        document = self.invoice(line(1000), tool="create_bill", date=DAY, answers=question.options[:1])
        self.assertEqual(self.checks, ALL_PASSED)
        self.use("post_document", document_id=document.id)
        self.assertRecordValues(
            self.move(document), [{"state": "posted", "invoice_date": DAY, "date": date(2025, 4, 1)}]
        )

    def test_posting_asks(self):
        move = self.draft_invoice(invoice_date=DAY)
        self.company.tax_lock_date = date(2025, 3, 31)
        self.refusal(self.use, "post_document", document_id=move.id, answers=["Stop"])
        self.assertRecordValues(move, [{"state": "draft", "date": DAY}])
        self.use("post_document", document_id=move.id, answers=["Book it on 1 April 2025"])
        self.assertRecordValues(move, [{"state": "posted", "date": date(2025, 4, 1)}])
        self.assertEqual(self.checks, ALL_PASSED)


class TestDuplicates(BooksCase):
    def bill(self, price=1_000_000, **arguments):
        return self.invoice(line(price), tool="create_bill", **arguments)

    def test_the_same_reference_however_spelt(self):
        first = self.bill(reference="TK/2025/007", date=DAY)
        contact = self.env["res.partner"].create({"name": "Sari", "parent_id": self.partner.id})
        for spelling in ("tk-2025-7", "No. TK2025007"):
            question = self.question(self.bill, 5, reference=spelling, partner_id=contact.id)
            self.assertIn("TK/2025/007, 4 March 2025", question.text)
        self.bill(5, reference="TK/2025/070")
        self.move(first).button_cancel()
        self.bill(reference="TK/2025/007", date=DAY)

    def test_the_same_total_and_date(self):
        self.bill(date=DAY)
        self.invoice(line(1_000_000), date=DAY)
        self.assertEqual(self.question(self.bill, date=DAY).options, ("Create it anyway", "Stop"))
        self.refusal(self.bill, date=DAY, answers=["Stop"])
        second = self.bill(date=DAY, answers=["Create it anyway"])
        self.assertIn("may be a duplicate", self.use("show_document", document_id=second.id).notes[0])

    def test_a_run_resumes_with_the_answer_and_books_once(self):
        self.bill(date=DAY)
        run = self.call("create_bill", partner_id=self.partner.id, lines=[{"price": 1_000_000}], date="2025-03-04")
        self.assertEqual((run.state, run.question["options"]), ("needs_input", ["Create it anyway", "Stop"]))
        run.reply("Create it anyway")
        self.work()
        self.assertEqual((run.state, len(run.move_ids)), ("done", 1))
