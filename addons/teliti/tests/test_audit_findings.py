"""Findings from night to night, verdicts, and who may see what."""

import base64

from odoo.exceptions import AccessError, UserError

from ..audit import batches
from ..audit.check import CHECKS
from ..models import teliti_run_call, teliti_run_worker
from .audit_case import AuditCase


class FaultyBooks(AuditCase):
    def setUp(self):
        super().setUp()
        self.company.teliti_responsible_id = self.other_manager
        self.faulty = self.spoilt()

    def spoilt(self, **values):
        self.sql(move := self.posted(**values), "amount_total = 5")
        return move

    def mend(self):
        self.sql(self.faulty, "amount_total = 1110000")

    def switch_off(self, *domain):
        self.env["teliti.audit.check"].with_user(self.manager).search(list(domain)).enabled = False


class TestLife(FaultyBooks):
    def test_one_fault_is_one_finding_until_it_is_mended_and_when_it_returns(self):
        first, second = self.audit(), self.audit()
        finding = self.all_findings.search([])
        self.assertEqual(
            [(a.state, a.errors, a.new_findings) for a in first | second], [("fail", 1, 1), ("fail", 1, 0)]
        )
        self.assertEqual((finding.move_id, finding.raised_by_id, finding.seen_by_id), (self.faulty, first, second))
        self.mend()
        third = self.audit()
        self.assertEqual((third.state, finding.state, finding.closed_by_id), ("pass", "closed", third))
        self.sql(self.faulty, "amount_total = 5")
        self.assertEqual((self.audit().new_findings, self.open_findings()), (1, finding))

    def test_an_accepted_finding_passes_until_its_amount_changes(self):
        self.audit()
        finding = self.open_findings()
        with self.assertRaisesRegex(UserError, "reason"):
            finding.action_accept("  ")
        with self.assertRaises(AccessError):
            finding.with_user(self.clerk).action_accept("Mine")
        finding.action_accept("Known since the migration")
        self.assertEqual(
            (self.audit().state, finding.state, finding.accepted_by_id), ("pass", "accepted", self.manager)
        )
        self.sql(self.faulty, "amount_total = 6")
        self.assertEqual((self.audit().state, finding.state, finding.reason), ("fail", "open", False))

    def test_new_findings_give_one_activity_and_old_ones_none(self):
        self.spoilt()
        first = self.audit()
        activity = self.activities(self.other_manager)
        self.assertEqual(activity.mapped("res_id"), first.ids)
        self.assertIn("New: 2", activity.note)
        activity.action_done()
        self.audit()
        self.assertFalse(self.activities(self.other_manager))

    def test_activities_do_not_pile_up(self):
        self.audit()
        self.spoilt()
        second = self.audit()
        self.assertEqual(self.activities(self.other_manager).mapped("res_id"), second.ids)

    def test_an_audit_of_a_period_neither_finds_nor_closes_outside_it(self):
        july = self.spoilt(invoice_date="2025-07-01")
        self.assertEqual((self.audit("Juni 2025").errors, self.open_findings().move_id), (1, self.faulty))
        self.mend()
        self.assertEqual((self.audit("July 2025").errors, self.open_findings().move_id), (1, self.faulty | july))

    def test_a_check_that_is_off_is_named_and_closes_nothing(self):
        self.audit()
        self.switch_off(("code", "=", "totals"))
        audit = self.audit()
        self.assertEqual((audit.state, self.open_findings().move_id), ("pass", self.faulty))
        self.assertIn("Switched off: Stored totals", audit.run_id.answer)

    def test_with_every_check_off_there_is_no_pass(self):
        self.switch_off()
        self.assertEqual(self.audit().state, "incomplete")

    def test_the_assistant_audits_a_month_that_it_is_asked_for(self):
        self.spoilt(invoice_date="2025-07-01")
        run = self.finish(self.ask("tolong audit jurnal bulan Juni 2025"))
        self.assertEqual(run.state, "done", run.answer)
        self.assertEqual((str(run.audit_ids.date_from), str(run.audit_ids.date_to)), ("2025-06-01", "2025-06-30"))
        self.assertIn("Juni 2025: FAIL", run.answer)
        self.assertIn(self.faulty.name, run.answer)

    def test_run_now_opens_the_audit(self):
        dialog = self.env["teliti.audit.request"].with_user(self.clerk)
        action = dialog.create({}).action_run()
        self.assertEqual(self.env[action["res_model"]].browse(action["res_id"]).state, "fail")
        with self.assertRaisesRegex(UserError, "first and a last"):
            dialog.create({"date_to": "2025-06-01"}).action_run()


class TestCutOff(FaultyBooks):
    def in_small_turns(self):
        for module in teliti_run_call, teliti_run_worker:
            self.patch(module, "SLICE_SECONDS", 0)
        for name in "IDS_AT_A_TIME", "CANDIDATES_AT_A_TIME":
            self.patch(batches, name, 2)
        return self.call("audit_books", self.manager)

    def test_a_crashed_check_is_no_pass_closes_nothing_and_stops_no_other(self):
        self.audit()
        self.mend()
        self.patch(CHECKS["totals"], "candidates", lambda check: 1 / 0)
        with self.assertLogs("odoo.addons.teliti", "ERROR"):
            audit = self.audit()
        self.assertEqual((audit.state, self.open_findings().move_id), ("incomplete", self.faulty))
        self.assertEqual((self.states(audit)["totals"], self.states(audit)["numbering"]), ("crashed", "passed"))
        self.assertIn("Not finished: Stored totals", self.activities(self.other_manager).note)

    def test_a_check_cannot_write(self):
        def judge(check, rows):
            check.env.cr.execute("UPDATE account_move SET ref = 'changed'")

        self.patch(CHECKS["totals"], "judge", judge)
        with self.assertLogs("odoo", "ERROR") as logs:
            self.assertEqual(self.audit().state, "incomplete")
        self.assertIn("read-only transaction", "".join(logs.output))
        self.assertFalse(self.faulty.ref)

    def test_it_resumes_batch_by_batch_with_the_same_findings(self):
        self.switch_off(("code", "not in", ("totals", "numbering")))
        moves = [self.spoilt(name=f"INV/2025/000{number}") for number in (10, 20, 30)]
        run = self.in_small_turns()
        self.assertEqual((run.state, run.audit_ids.state), ("queued", "running"))
        self.assertEqual((self.finish(run).state, run.audit_ids.state), ("done", "fail"))
        self.assertEqual([each.move_id for each in self.open_findings()], [self.faulty, *moves, *moves])

    def test_a_cancelled_audit_is_incomplete(self):
        self.mend()
        run = self.in_small_turns()
        run.cancel()
        self.assertEqual((run.audit_ids.state, self.states(run.audit_ids)["totals"]), ("incomplete", "cut_off"))

    def test_it_goes_on_after_a_dead_worker_and_gives_up_a_batch_that_keeps_killing_it(self):
        self.switch_off(("code", "not in", ("entry_balance", "totals")))
        for deaths, verdict in (2, "fail"), (3, "incomplete"):
            run = self.in_small_turns()
            for _death in range(deaths):
                run._change(state="running")
                self.env.flush_all()
                with self.enter_registry_test_mode(), self.registry.cursor() as cr:
                    self.env(cr=cr)["teliti.run"]._recover_abandoned()
                self.env.invalidate_all()
            self.assertEqual((self.finish(run).audit_ids.state, run.audit_ids.errors), (verdict, 1))


class TestAccess(FaultyBooks):
    def hide_from_everybody(self, move):
        model = self.env["ir.model"]._get_id("account.move")
        self.env["ir.rule"].create({"name": "Hidden", "model_id": model, "domain_force": f"[('id', '!=', {move.id})]"})

    def download(self, findings):
        download = findings.env["teliti.download"].browse(int(findings.action_download()["url"].split("/")[4]))
        return download, self.sheets(base64.b64decode(download.content))[0]

    def test_nobody_edits_a_finding_or_a_verdict(self):
        audit = self.audit()
        for record, state in (self.open_findings(), "closed"), (audit, "pass"):
            for user in record, record.sudo():
                with self.assertRaises(AccessError):
                    user.write({"state": state})
                with self.assertRaises(AccessError):
                    user.unlink()

    def test_a_finding_is_hidden_with_its_entry(self):
        self.audit()
        finding = self.open_findings()
        self.hide_from_everybody(self.faulty)
        self.env.invalidate_all()
        self.assertFalse(self.open_findings())
        for use in lambda: finding.read(["message"]), finding.action_download, lambda: finding.action_accept("Yes"):
            with self.assertRaises(AccessError):
                use()

    def test_whoever_may_not_see_every_entry_cannot_audit(self):
        self.hide_from_everybody(self.faulty)
        run = self.call("audit_books", self.manager)
        self.assertEqual((run.state, len(run.audit_ids)), ("refused", 0))

    def test_another_company_neither_sees_nor_gets_these_findings(self):
        other = self.env["res.company"].create({"name": "Lain"})
        values = {"company_id": other.id, "company_ids": other.ids}
        stranger = self.new_user("stranger", "account.group_account_manager", **values)
        self.audit()
        self.assertFalse(self.all_findings.with_user(stranger).search([]))
        self.assertFalse(self.env["teliti.audit"].with_user(stranger).search([]))
        self.assertEqual((self.audit(user=stranger).errors, self.open_findings().move_id), (0, self.faulty))

    def test_the_spreadsheet_keeps_text_as_text_and_is_its_makers_alone(self):
        self.audit()
        finding = self.open_findings()
        finding.action_accept('=HYPERLINK("http://example.com")')
        download, sheet = self.download(finding)
        row = {heading.value: cell for heading, cell in zip(*sheet.rows, strict=True)}
        self.assertEqual((row["Expected"].value, row["Found"].value), (1_110_000, 5))
        self.assertIn(self.faulty.name, row["Entry"].value)
        reason = row["Reason for Accepting"]
        self.assertEqual((reason.data_type, reason.value), ("s", finding.reason))
        with self.assertRaises(AccessError):
            download.with_user(self.clerk).check_access("read")
