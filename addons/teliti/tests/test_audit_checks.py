"""Each check finds its fault at the right entry, and leaves its sound neighbours alone."""

from datetime import timedelta

from odoo import Command, fields
from odoo.modules.loading import force_demo

from teliti_agent.accounting.periods import ALL_TIME

from ..audit.check import CHECKS
from .audit_case import DAY, AuditCase
from .sound_books import FIRST_DAY, make_sound_books


class TestBalance(AuditCase):
    def test_an_unbalanced_entry_also_unbalances_its_journal_and_month(self):
        move, nothing = self.posted(), self.env["account.move"]
        self.unbalance(move)
        self.assertEqual(
            self.found(),
            [
                ("unbalanced", "error", move, 1_110_500, 1_110_000),
                ("journal-unbalanced", "error", nothing, 2_220_500, 2_220_000),
                ("trial-unbalanced", "error", nothing, 3_330_500, 3_330_000),
            ],
        )
        self.assertEqual(self.open_findings()[1].journal_id, move.journal_id)

    def test_a_line_in_another_journal_unbalances_both_but_not_the_trial_balance(self):
        self.sql(self.line(self.posted(), "tax"), f"journal_id = {self.sound[1].journal_id.id}")
        self.assertEqual([rule for rule, *_ in self.found()], ["journal-unbalanced"] * 2)
        self.assertEqual(self.open_findings().journal_id, self.sound.journal_id)

    def test_a_balance_that_is_not_debit_less_credit(self):
        move = self.posted()
        self.sql(self.line(move, "payment_term"), "balance = balance + 7")
        self.assertEqual(self.found(), [("line-inconsistent", "error", move, 1_110_000, 1_110_007)])

    def test_stale_totals(self):
        for column, right in {"amount_total": 1_110_000, "amount_tax": 110_000, "amount_untaxed": 1_000_000}.items():
            with self.subTest(column):
                self.sql(move := self.posted(), f"{column} = {column} + 9")
                self.assertEqual(self.found()[-1], ("total-stale", "error", move, right, right + 9))
        entry = self.entry((self.account("11110001"), 800), (self.account("41000010"), -800))
        self.sql(entry, "amount_total_signed = 900")
        self.assertEqual(self.found()[3:], [("total-stale", "error", entry, 800, 900)])

    def test_a_posted_entry_without_lines(self):
        move = self.posted()
        self.env.flush_all()
        self.env.cr.execute("DELETE FROM account_move_line WHERE move_id = %s", [move.id])
        self.env.invalidate_all()
        self.assertEqual(self.found(), [("no-lines", "error", move, 0, 0)])

    def test_each_break_of_the_hash_chain(self):
        self.assertEqual(self.states(self.audit())["hash_chain"], "skipped")
        self.sound[0].journal_id.sudo().restrict_mode_hash_table = True
        moves = [self.posted() for _ in range(4)]
        self.assertEqual(self.states(self.audit())["hash_chain"], "passed")
        for move in moves[0], moves[2]:
            self.sql(self.line(move, "product"), "name = 'Lain'")
        self.assertEqual(self.found(), [("hash-broken", "error", move, 0, 0) for move in (moves[0], moves[2])])


class TestPpn(AuditCase):
    def retyped(self, ppn, **values):
        """As when the tax total is overwritten on the form."""
        move = self.draft_invoice(move_type="in_invoice", invoice_date=DAY, **values)
        move.write({"line_ids": [Command.update(self.line(move, "tax").id, {"amount_currency": ppn})]})
        move.action_post()
        return move

    def test_booked_ppn_may_be_off_by_one_rupiah(self):
        self.retyped(110_001)
        move = self.retyped(110_001.01)
        self.assertEqual(self.found(), [("tax-differs", "error", move, 110_000, 110_001.01)])

    def test_booked_ppn_in_dollars(self):
        usd = self.usd_rate("2025-01-01", 16_000)
        self.retyped(11.01, price=100, currency_id=usd.id)
        move = self.retyped(12, price=100, currency_id=usd.id)
        self.assertEqual(self.found(), [("tax-differs", "error", move, 176_000, 192_000)])

    def test_a_rate_that_is_wrong_for_the_date(self):
        self.posted(invoice_date="2022-04-01")
        early, luxury = self.posted(invoice_date="2022-03-31"), self.chart("tax_ST3")
        before_the_rise = self.posted(tax=luxury, invoice_date="2024-12-31")
        self.assertEqual(
            self.found(),
            [
                ("rate-wrong-for-date", "error", early, 100_000, 110_000),
                ("rate-wrong-for-date", "error", before_the_rise, 110_000, 120_000),
            ],
        )

    def test_a_tax_of_the_users_own_group_may_have_the_ordinary_rate(self):
        group = self.env["account.tax.group"].create({"name": "PPN sendiri"})
        self.posted(tax=self.chart("tax_ST4").copy({"name": "PPN 11", "tax_group_id": group.id}))
        self.assertEqual(self.found(), [])

    def test_the_luxury_rate_without_ppnbm(self):
        self.posted(tax=self.chart("tax_ST3") | self.chart("tax_luxury_sales"))
        move = self.posted(tax=self.chart("tax_ST3"))
        self.assertEqual(self.found("luxury"), [("luxury-without-ppnbm", "warning", move, 110_000, 120_000)])

    def test_a_transaction_code_that_disagrees_with_the_tax(self):
        self.posted(tax=self.chart("tax_ST2"), l10n_id_kode_transaksi="08")
        self.posted(tax=self.chart("tax_ST5"), l10n_id_kode_transaksi="02")
        full, exempt, collector = (self.posted(l10n_id_kode_transaksi=code) for code in ("01", "08", "02"))
        self.assertEqual(
            self.found(),
            [
                ("code-differs", "error", full, 120_000, 110_000),
                ("code-differs", "error", exempt, 0, 110_000),
                ("code-differs", "warning", collector, 0, 0),
            ],
        )

    def test_ppn_checks_are_skipped_for_a_company_abroad(self):
        self.posted(invoice_date="2022-03-31")
        self.sql(self.company, f"account_fiscal_country_id = {self.env.ref('base.sg').id}")
        audit = self.audit()
        skipped = {code for code, state in self.states(audit).items() if state == "skipped"}
        self.assertEqual(skipped, {"hash_chain", "ppn_amount", "ppn_rate", "luxury", "transaction_code"})
        self.assertEqual(audit.state, "pass")


class TestHabits(AuditCase):
    def bill(self, ref, **values):
        return self.posted(move_type="in_invoice", ref=ref, **values)

    def test_duplicate_bills_with_differently_spelt_references(self):
        self.bill("INV/2025/0042")
        self.bill("INV/2025/0043")
        self.bill("INV/2025/0042", partner_id=self.partner.copy({"name": "CV Lain"}).id)
        same = self.bill("inv-2025-42", partner_id=self.partner.copy({"name": "PT. UJI SENTOSA"}).id)
        dearer = self.bill("INV 2025 043", price=2_000_000)
        self.assertEqual(
            self.found(),
            [("duplicate-bill", "error", same, 0, 1_110_000), ("duplicate-bill", "warning", dearer, 0, 0)],
        )

    def test_a_bill_that_was_reversed_and_entered_again_is_no_duplicate(self):
        self.bill("A-7")._reverse_moves([{"invoice_date": DAY}], cancel=True)
        self.bill("A/7")
        self.assertEqual(self.found(), [])

    def test_a_plug_line_and_the_suspense_balance_that_it_leaves(self):
        taxed = {"tax_ids": [Command.set(self.chart("tax_ST4").ids)]}
        move = self.entry((self.account("11110001"), 1_000_000), (self.account("41000010"), -1_000_000, taxed))
        self.assertEqual(
            self.found(),
            [("plug-line", "error", move, 0, 110_000), ("suspense-balance", "warning", move, 0, 110_000)],
        )

    def test_a_suspense_balance_points_at_the_entry_since_which_it_is_uncleared(self):
        suspense, cash = self.company.account_journal_suspense_account_id, self.account("11110001")
        for amount in 500, -500:
            self.entry((suspense, amount), (cash, -amount))
        self.assertEqual(self.found(), [])
        first, _second = (self.entry((suspense, amount), (cash, -amount)) for amount in (300, 40))
        self.assertEqual(self.found(), [("suspense-balance", "warning", first, 0, 340)])

    def test_a_gap_in_the_numbers(self):
        self.posted()
        after = self.posted(name="INV/2025/00005")
        self.assertEqual(self.found(), [("number-gap", "warning", after, 0, 0)])
        self.assertIn("3–4", self.open_findings().message)

    def test_a_stale_draft(self):
        today = fields.Date.context_today(self.runs)
        _recent, old = (self.draft_invoice(invoice_date=today - timedelta(days)) for days in (30, 31))
        self.assertEqual(self.found(), [("stale-draft", "warning", old, 0, 0)])

    def test_a_foreign_currency_at_a_rate_of_one(self):
        self.posted(100, currency_id=self.usd_rate("2025-01-01", 16_000).id)
        euro = self.env.ref("base.EUR")
        euro.active = True
        invoice = self.posted(100, currency_id=euro.id)
        sides = [
            (self.account(code), amount, {"currency_id": euro.id, "amount_currency": amount})
            for code, amount in (("11110001", 50), ("41000010", -50))
        ]
        entry = self.entry(*sides)
        self.assertEqual(self.found(), [("exchange-rate-missing", "error", move, 0, 0) for move in (invoice, entry)])


class TestAgentPostings(AuditCase):
    def post_by_teliti(self, price, **arguments):
        lines = [{"description": "Jasa", "price": price}]
        move = self.call("create_invoice", partner_id=self.partner.id, lines=lines, **arguments).move_ids
        return move, self.call("post_document", document_id=move.id)

    def test_a_posting_above_the_limit_without_approval(self):
        self.posted(100_000_000)
        approved, run = self.post_by_teliti(90_000_000)
        run.approval_ids.with_user(self.manager).action_approve()
        self.assertEqual(approved.state, "posted")
        forced = self.held_invoice()
        self.sql(forced, "state = 'posted'")
        self.assertEqual(self.found("unapproved"), [("unapproved", "error", forced, 50_000_000, 111_000_000)])

    def test_a_limit_that_was_lowered_later_does_not_count(self):
        move, _run = self.post_by_teliti(40_000_000)
        self.company.teliti_limit = 1_000_000
        self.assertEqual((move.state, self.found()), ("posted", []))

    def test_postings_split_to_stay_under_the_limit(self):
        self.post_by_teliti(30_000_000, date="2025-06-02")
        self.post_by_teliti(29_000_000, date="2025-06-10")
        last, _run = self.post_by_teliti(20_000_000, date="2025-06-12")
        self.assertEqual(self.found(), [("split", "warning", last, 50_000_000, 54_390_000)])


class TestSoundBooks(AuditCase):
    def test_each_check_has_its_record(self):
        self.assertCountEqual(self.env["teliti.audit.check"].search([]).mapped("code"), CHECKS)

    def test_generated_books_have_no_finding(self):
        make_sound_books(self.env, documents=44, seed=4)
        moves = self.env["account.move"].search([])
        self.assertEqual(len(set(moves.mapped("move_type"))), 6)
        self.assertIn(self.company.currency_exchange_journal_id, moves.journal_id)
        self.assertEqual(self.found(), [])
        # The audit is fast only while SQL leaves sound entries out.
        checks = [kind(self.company, ALL_TIME, FIRST_DAY) for kind in CHECKS.values()]
        self.assertEqual([check.code for check in checks if self.env.execute_query(check.candidates())], [])

    def test_odoos_demo_books_have_no_error(self):
        force_demo(self.env)
        moves = self.env["account.move"].search([("state", "=", "posted")]) - self.sound
        self.assertIn(self.env.ref("base.demo_company_id"), moves.company_id)
        self.assertGreater(len(moves), 15)
        for company in moves.company_id:
            self.admin.company_ids |= company
            runs = self.runs.with_user(self.admin).with_company(company)
            audit = self.finish(runs.browse(runs.call_tool("audit_books")["id"])).audit_ids
            self.assertEqual((audit.company_id, audit.state), (company, "pass"), audit.run_id.answer)
