from decimal import Decimal

from .audit_case import AuditCase
from .sound_books import make_sound_books


class TestRecap(AuditCase):
    """June 2025 starts with Rp110.000 of output PPN, and as much of input."""

    def recap(self, period="June 2025"):
        return self.use("recap_ppn", period=period)

    def figures(self, recap):
        return [(each.month.month, each.output.ppn, each.input.ppn, each.net) for each in recap.periods]

    def test_output_input_and_net_of_each_month(self):
        self.posted(5_000_000)
        self.posted(2_000_000, move_type="out_refund")
        self.posted(4_000_000, move_type="in_invoice", invoice_date="2025-07-03")
        self.draft_invoice(invoice_date="2025-06-11")
        recap = self.recap("Juni sampai Juli 2025")
        self.assertEqual(self.figures(recap), [(6, 440_000, 110_000, 330_000), (7, 0, 440_000, -440_000)])
        self.assertTrue(recap.reconciled)
        self.assertIn("overpaid Rp440.000", recap.summary)

    def test_ppnbm_is_left_out_and_a_collector_remits_its_own(self):
        self.posted(tax=self.chart("tax_ST3") | self.chart("tax_luxury_sales"))
        self.posted(tax=self.chart("tax_ST5"))
        recap = self.recap()
        self.assertEqual(self.figures(recap), [(6, 340_000, 110_000, 120_000)])
        self.assertEqual((recap.periods[0].output.other_taxes, recap.reconciled), (200_000, True))

    def test_an_invoice_booked_in_a_later_month_counts_in_its_own(self):
        self.posted(date="2025-07-01")
        recap = self.recap("June to July 2025")
        self.assertEqual([each.output.ppn for each in recap.periods], [220_000, 0])
        self.assertEqual([each.output.ledger for each in recap.periods], [110_000, 110_000])
        self.assertTrue(recap.reconciled)

    def test_a_settlement_reconciles_and_a_line_without_tax_does_not(self):
        output = self.account("21221010")
        self.entry((output, 110_000), (self.account("11210030"), -110_000))
        self.assertTrue(self.recap().reconciled)
        self.entry((output, -7_000), (self.account("41000010"), 7_000))
        recap = self.recap()
        self.assertEqual((recap.reconciled, recap.periods[0].output.unexplained), (False, Decimal(7_000)))
        self.assertIn("does NOT agree", recap.summary)

    def test_generated_books_reconcile(self):
        make_sound_books(self.env, documents=12, seed=9)
        recap = self.recap("2025")
        lines = self.env["account.move.line"].search([("account_id", "=", self.account("11210030").id)])
        self.assertAlmostEqual(float(sum(each.input.ppn for each in recap.periods)), sum(lines.mapped("balance")), 2)
        self.assertTrue(recap.reconciled)
