import random
from datetime import date
from decimal import Decimal

from odoo import Command

from .books_case import ALL_PASSED, BooksCase, line


def journal(document):
    return [(each.account, each.debit, each.credit) for each in document.lines]


class TestInvoices(BooksCase):
    def test_invoice_is_a_draft_with_its_entry_and_says_what_it_assumed(self):
        document = self.invoice(line(10_000_000))
        self.assert_figures(document, 10_000_000, 1_100_000, 11_100_000)
        self.assertEqual(
            journal(document), [("41000010", 0, 10_000_000), ("21221010", 0, 1_100_000), ("11210010", 11_100_000, 0)]
        )
        self.assertEqual((document.kind, document.state, self.checks), ("invoice", "draft", ALL_PASSED))
        self.assertIn("dated today", document.notes[0])
        self.assertIn("41000010 Sales", document.notes[1])
        self.assertEqual(self.move(document).create_uid, self.clerk)
        self.assertTrue(self.move(document)._teliti_guarded())

    def test_bill_keeps_its_date_in_an_earlier_month_even_when_posted(self):
        lines = line(52_000, quantity=35, account="63110120"), line(400_000, discount=10, ppn="none")
        day, due = date(2025, 3, 4), date(2025, 4, 3)
        self.partner.property_supplier_payment_term_id = self.env.ref("account.account_payment_term_15days")
        document = self.invoice(*lines, tool="create_bill", date=day, due_date=due, reference=" TK/07 ")
        self.assert_figures(document, 2_180_000, 200_200, 2_380_200)
        self.assertEqual(self.checks, ALL_PASSED)
        self.assertEqual(journal(document)[0], ("63110120", 1_820_000, 0))
        self.assertIn(("11210030", 200_200, 0), journal(document))
        self.use("post_document", document_id=document.id)
        expected = {"state": "posted", "date": day, "invoice_date": day, "invoice_date_due": due, "ref": "TK/07"}
        self.assertRecordValues(self.move(document), [expected])
        self.assertEqual(self.checks, ALL_PASSED)

    def test_partners_payment_terms_apply(self):
        self.partner.property_payment_term_id = self.env.ref("account.account_payment_term_15days")
        document = self.invoice(line(1000), date=date(2025, 3, 4))
        self.assertEqual(self.move(document).invoice_date_due, date(2025, 3, 19))

    def test_luxury_goods_take_the_rate_of_their_date(self):
        car = line(600_000_000, luxury=True)
        self.assertEqual(self.invoice(car, date=date(2025, 2, 1)).ppn, 72_000_000)
        self.assertEqual(self.invoice(car, date=date(2024, 12, 31)).ppn, 66_000_000)
        self.assertIn("end consumer", self.question(self.invoice, car, date=date(2025, 1, 9)).text)
        self.assertEqual(self.invoice(car, date=date(2025, 1, 9), answers=["Yes"]).ppn, 66_000_000)
        self.assertEqual(self.invoice(car, date=date(2025, 1, 10), answers=["No"]).ppn, 72_000_000)
        self.assertEqual(self.checks, ALL_PASSED)

    def test_taxes_are_found_whatever_they_are_called(self):
        self.chart("tax_ST3").name, self.chart("tax_ST4").name = "PPN 11%", "Mewah"
        self.company.account_sale_tax_id = self.chart("tax_ST3")
        self.assertEqual(self.move(self.invoice(line(1000))).invoice_line_ids.tax_ids, self.chart("tax_ST4"))

    def test_a_total_that_rounding_misses_is_found_and_then_kept(self):
        price = line(1_000_005, ppn="included")
        document = self.invoice(price, date=date(2025, 6, 1))
        (finding,) = self.findings
        self.assertEqual((finding.rule, finding.expected, finding.found), ("total-differs", 1_000_005, document.total))
        result = self.control("create_bill", partner_id=self.partner.id, lines=[price])
        self.assertEqual((result.state, [step.phase for step in result.steps].count("replan")), ("passed", 1))
        bill = self.env["account.move"].search([("move_type", "=", "in_invoice"), ("partner_id", "=", self.partner.id)])
        self.assert_figures(self.use("post_document", document_id=bill.id), "900905.41", "99099.59", 1_000_005)
        self.assertEqual(self.checks, ALL_PASSED)

    def test_random_requests_pass_under_both_roundings_and_price_included_taxes(self):
        pick = random.Random(7)
        for number in range(12):
            self.company.tax_calculation_rounding_method = "round_per_line" if number % 2 else "round_globally"
            self.chart("tax_ST4").price_include_override = "tax_included" if number % 3 == 2 else False
            treatments = ["included"] if number < 8 else ["included", "excluded", "none"]
            lines = [
                line(
                    pick.randrange(1000, 9_000_000),
                    quantity=pick.choice([1, 3, 7, 1200, "2.5"]),
                    discount=pick.choice([0, 0, 5]) if number > 4 else 0,
                    ppn=pick.choice(treatments),
                    luxury=pick.random() < 0.2,
                )
                for _ in range(pick.randrange(1, 6))
            ]
            result = self.control("create_invoice", partner_id=self.partner.id, lines=lines)
            self.assertEqual(result.state, "passed", (lines, result.findings, result.reason))
            if number <= 4:
                total = sum(each["price"] * Decimal(each["quantity"]) for each in lines)
                self.assertAlmostEqual(
                    self.env["account.move"].search([], order="id")[-1].amount_total, float(total), 3
                )

    def test_two_hundred_lines_keep_their_total(self):
        lines = [line(1_000_005 + number, ppn="included") for number in range(200)]
        self.assertEqual(self.control("create_invoice", partner_id=self.partner.id, lines=lines).state, "passed")
        self.assertEqual(self.env["account.move"].search([], order="id")[-1].amount_total, 200_020_900)

    def test_a_quantity_that_odoo_would_round_keeps_its_amount(self):
        document = self.invoice(line(8_000_000, quantity="0.125"))
        self.assert_figures(document, 1_000_000, 110_000, 1_110_000)
        self.assertEqual((document.lines[0].label, self.checks), ("Jasa (0.125 × 8000000)", ALL_PASSED))

    def test_the_answer_is_in_the_runs_language_and_output_ppn_has_its_right_name(self):
        self.env["res.lang"]._activate_lang("id_ID")
        self.account("21221010").with_context(lang="id_ID").name = "PPN Pembelian"
        document = self.invoice(line(1000), language="id")
        self.assertEqual(document.lines[1].account_name, "PPN Keluaran")
        self.assertIn("Tanggal tidak disebut", document.notes[0])

    def test_the_callers_context_has_no_effect(self):
        document = self.invoice(line(1000), context={"default_auto_post": "monthly", "default_narration": "x"})
        self.assertRecordValues(self.move(document), [{"auto_post": "no", "narration": False}])

    def test_bad_requests_are_refused_with_the_cause(self):
        archived = self.env["res.partner"].create({"name": "Lama", "active": False})
        for words, lines, arguments in [
            ("no active partner", [line(1)], {"partner_id": archived.id}),
            ("no active account with the code 123", [line(1, account="123")], {}),
            ("Odoo refuses: ", [line(1, account="21100010")], {}),
            ("credit note", [line(-5)], {}),
            ("ten trillion", [line(10**12, quantity=10**12)], {}),
            ("outside the years", [line(1)], {"date": date(9999, 12, 31)}),
            ("is before the date", [line(1)], {"date": date(2025, 3, 4), "due_date": date(2025, 3, 3)}),
            ("no currency QQQ", [line(1)], {"currency": "QQQ"}),
            ("needs a foreign currency", [line(1)], {"exchange_rate": 16_000}),
            ("cannot be adjusted", [line(1, ppn="none")], {"ppn_adjustment": "0.01"}),
        ]:
            self.assertIn(words, self.refusal(self.invoice, *lines, **arguments))

    def test_a_user_who_may_only_read_is_refused(self):
        reader = self.new_user("reader", "account.group_account_readonly")
        self.assertIn("not allowed to create", self.refusal(self.invoice, line(1000), user=reader))

    def test_a_billing_clerk_can_create_and_post(self):
        billing = self.new_user("billing", "account.group_account_invoice")
        document = self.invoice(line(1000), user=billing)
        self.assertEqual(self.use("post_document", document_id=document.id, user=billing).state, "posted")
        self.assertEqual(self.checks, ALL_PASSED)


class TestEntries(BooksCase):
    def entry(self, debit=2_350_000, credit=2_350_000, account="25110010", **arguments):
        lines = [{"account": "63110080", "debit": debit}, {"account": account, "credit": credit}]
        return self.use("create_entry", lines=lines, **arguments)

    def test_entry_has_exactly_its_lines_even_where_an_account_has_a_default_tax(self):
        self.account("63110080").tax_ids = [Command.set(self.chart("tax_PT4").ids)]
        document = self.entry(date=date(2025, 3, 4), memo="Akrual listrik")
        self.assertEqual(journal(document), [("63110080", 2_350_000, 0), ("25110010", 0, 2_350_000)])
        self.assertEqual((document.date, document.reference), (date(2025, 3, 4), "Akrual listrik"))
        self.assertEqual(self.checks, ALL_PASSED | {"tax": "skipped", "partner": "skipped"})
        self.assertEqual(self.use("post_document", document_id=document.id).state, "posted")
        self.assert_sound()

    def test_unsound_entries_are_refused(self):
        self.assertIn("a difference of Rp350", self.refusal(self.entry, credit=2_000_000))
        self.assertIn("either a debit or a credit", self.refusal(self.entry, debit=0, credit=0))
        self.assertIn("more decimals", self.refusal(self.entry, debit="1.005", credit="1.005"))

    def test_a_payable_without_a_partner_is_a_warning(self):
        self.entry(account="21100010")
        self.assertEqual((self.rules(), self.checks["partner"]), ([("debt-without-partner", "warning")], "passed"))

    def test_the_same_lines_on_the_same_date_are_a_question(self):
        self.entry(memo="Satu")
        self.assertIn("duplicate", self.question(self.entry, memo="Dua").text)
        self.entry(account="25110030")
        self.entry(date=date(2025, 3, 4))
        self.assertEqual(self.questions, [])
