from odoo import Command, fields
from odoo.exceptions import AccessError, UserError
from odoo.tests import Form

from .audit_case import AuditCase

ERRORS_OF_JUNE = {
    "audit": ("audit_books", {"period": "June 2025"}),
    "errors": ("keep_findings", {"findings": "<audit.findings", "severity": "Error"}),
    "sheet": ("make_spreadsheet", {"content": "<errors"}),
    "tell": ("notify_me", {"subject": "<b>Errors</b>", "about": "<errors", "file": "<sheet"}),
}


def given(name, text):
    is_source = text.startswith("<") and ">" not in text
    return Command.create({"name": name, **({"source": text[1:]} if is_source else {"text": text})})


class RoutineCase(AuditCase):
    def routine(self, steps, publish=True):
        lines = [
            Command.create({"name": name, "tool": tool, "input_ids": [given(*each) for each in inputs.items()]})
            for name, (tool, inputs) in steps.items()
        ]
        routine = self.env["teliti.routine"].with_user(self.manager).create({"name": "Mine", "step_ids": lines})
        if publish:
            routine.action_publish()
        return routine

    def sum_routine(self):
        return self.routine({"sum": ("calculate", {"expression": "1 + 1"})})

    def run_now(self, routine):
        return self.finish(routine.env["teliti.run"].browse(routine.action_run()["res_id"]))

    def schedule(self, routine, **values):
        values = {"routine_id": routine.id, "version_id": routine.version_ids[0].id, "enabled": True, **values}
        return routine.env["teliti.schedule"].create(values)

    def fire(self, cron):
        before = self.env["teliti.run"].search([])
        self.env.flush_all()
        with self.enter_registry_test_mode(), self.registry.cursor() as cr:
            cron.with_env(self.env(cr=cr)).ir_actions_server_id.run()
        self.env.invalidate_all()
        runs = self.env["teliti.run"].search([]) - before
        for run in runs:
            self.finish(run)
        return runs


class TestRoutines(RoutineCase):
    def test_audit_keep_the_errors_make_a_spreadsheet_and_notify_me(self):
        self.sql(faulty := self.posted(), "amount_total = 5")
        self.draft_invoice(invoice_date="2025-06-01")
        run = self.run_now(self.routine(ERRORS_OF_JUNE))
        self.assertEqual((run.state, run.user_id, run.audit_ids.warnings), ("done", self.manager, 1), run.answer)
        file = run.file_ids
        _headings, *rows = self.sheets(file.raw)[0].values
        self.assertEqual([row[4] for row in rows], [faulty.name])
        activity = self.activities(self.manager)
        self.assertEqual(activity.summary, "<b>Errors</b>")
        self.assertIn(f"/web/content/{file.id}?", activity.note)
        with self.assertRaises(AccessError):
            file.with_user(self.clerk).check_access("read")
        done = [name for _kind, name, status in self.log(run, "tool") if status == "ok"]
        self.assertEqual(done, [tool for tool, _inputs in ERRORS_OF_JUNE.values()])

    def test_types_are_checked_before_publishing(self):
        routine = self.routine(ERRORS_OF_JUNE | {"sheet": ("make_spreadsheet", {"content": "<audit"})}, publish=False)
        with self.assertRaisesRegex(
            UserError, "Step “sheet”: content takes Findings . PpnRecap, but “audit” gives Audit"
        ):
            routine.action_publish()
        self.assertFalse(routine.version_ids)

    def test_the_form_offers_a_tools_inputs(self):
        with Form(self.env["teliti.routine"].with_user(self.manager)) as form:
            form.name = "Typed in"
            with form.step_ids.new() as step:
                step.name, step.tool = "sum", "calculate"
                with step.input_ids.edit(0) as first:
                    self.assertEqual((first.name, first.kind, first.needed), ("expression", "Text", True))
                    first.text = "2 * 4"
        form.record.action_publish()
        self.assertEqual(form.record.version_ids.steps, "sum: calculate(expression = 2 * 4)")

    def test_a_version_cannot_change_and_an_unchanged_draft_makes_no_other(self):
        routine = self.sum_routine()
        routine.action_publish()
        (version,) = routine.version_ids
        for user in version, version.sudo():
            with self.assertRaises(AccessError):
                user.write({"graph": {"steps": []}})
            with self.assertRaises(AccessError):
                user.unlink()

    def test_it_is_under_the_rules_and_waits_for_approval(self):
        lines = '[{"description": "Sewa", "price": 100000000}]'
        routine = self.routine(
            {
                "invoice": ("create_invoice", {"partner_id": str(self.partner.id), "lines": lines}),
                "post": ("post_document", {"document_id": "<invoice.id"}),
            }
        )
        run = self.run_now(routine)
        self.assertEqual((run.state, run.move_ids.state), ("needs_approval", "draft"), run.answer)
        run.approval_ids.with_user(self.other_manager).action_approve()
        self.assertEqual((run.state, run.move_ids.state), ("done", "posted"))
        self.env["teliti.rule"].create({"name": "No invoices", "code": "forbid_tools", "tool_names": "create_invoice"})
        run = self.run_now(routine)
        self.assertEqual((run.state, len(run.move_ids)), ("refused", 0))
        self.assertIn("Step “invoice”", run.answer)

    def test_a_tool_that_has_gone_fails_it_before_any_step_and_tells_the_owner(self):
        routine = self.routine(ERRORS_OF_JUNE)
        self.sql(routine.version_ids, "graph = replace(graph::text, 'make_spreadsheet', 'make_pdf')::jsonb")
        run = self.fire(self.schedule(routine)._cron())
        self.assertEqual((run.state, len(run.audit_ids)), ("failed", 0))
        self.assertIn("Step “sheet”: the tool make_pdf is not there", run.answer)
        self.assertIn("make_pdf", self.activities(self.manager).note)

    def test_only_its_owner_changes_starts_or_schedules_it(self):
        routine = self.sum_routine()
        schedule, theirs = self.schedule(routine), routine.with_user(self.other_manager)
        own = theirs.copy()
        self.assertEqual((own.owner_id, own._graph()), (self.other_manager, routine._graph()))
        for change in (
            theirs.action_publish,
            theirs.action_run,
            lambda: theirs.step_ids.input_ids.write({"text": "2"}),
            lambda: theirs.step_ids.unlink(),
            lambda: theirs.write({"owner_id": self.other_manager.id}),
            lambda: own.write({"owner_id": self.admin.id}),
            lambda: own.step_ids.write({"routine_id": routine.id}),
            lambda: self.schedule(theirs),
            lambda: schedule.with_user(self.other_manager).write({"enabled": False}),
            lambda: routine.with_user(self.clerk).read(["name"]),
        ):
            with self.assertRaises(AccessError):
                change()


class TestSchedules(RoutineCase):
    def test_a_schedule_keeps_its_version_and_runs_as_the_owner(self):
        routine = self.sum_routine()
        schedule = self.schedule(routine)
        routine.step_ids.input_ids.text = "20 + 20"
        self.assertFalse(routine.is_published)
        routine.action_publish()
        run = self.fire(schedule._cron())
        self.assertEqual((run.user_id, run.version_id.number), (self.manager, 1))
        self.assertIn("= 2", run.answer)
        schedule.version_id = routine.version_ids[0]
        self.assertIn("= 40", self.fire(schedule._cron()).answer)

    def test_a_schedule_added_on_the_form_is_on(self):
        routine = self.sum_routine()
        with Form(routine) as form, form.schedule_ids.new() as line:
            line.version_id, line.interval_number = routine.version_ids, 7
        cron = routine.schedule_ids._cron()
        self.assertEqual((cron.active, cron.interval_number, cron.interval_type), (True, 7, "days"))

    def test_its_timing_is_its_crons(self):
        moment = fields.Datetime.to_datetime("2031-01-01 03:00:00")
        schedule = self.schedule(self.sum_routine(), interval_number=2, interval_type="weeks", nextcall=moment)
        cron = schedule._cron()
        self.env.invalidate_all()
        schedule.interval_number = 3
        self.assertEqual((cron.active, cron.interval_number, cron.interval_type), (True, 3, "weeks"))
        self.env.invalidate_all()
        schedule.enabled = False
        self.assertEqual((cron.active, cron.interval_number, cron.nextcall), (False, 3, moment))
        schedule.unlink()
        self.assertFalse(cron.exists())

    def test_an_owner_who_has_left_runs_nothing_and_the_responsible_user_hears(self):
        self.company.teliti_responsible_id = self.other_manager
        cron = self.schedule(self.sum_routine())._cron()
        self.manager.active = False
        self.assertEqual(self.fire(cron).state, "refused")
        self.assertIn("did not finish", self.activities(self.other_manager).summary)

    def test_the_nightly_audit_is_on_and_runs_in_each_company_with_books(self):
        other = self.env["res.company"].create({"name": "Lain"})
        self.env["account.journal"].create({"name": "Umum", "code": "UM", "type": "general", "company_id": other.id})
        self.env["res.company"].create({"name": "Tanpa buku"})
        self.admin.company_ids |= other
        self.company.teliti_responsible_id = self.manager
        cron = self.env.ref("teliti.cron_audit")
        self.assertEqual((cron.active, cron.interval_type), (True, "days"))
        audits = {(each.company_id, each.user_id, each.state) for each in self.fire(cron).audit_ids}
        self.assertEqual(audits, {(self.company, self.manager, "pass"), (other, self.admin, "pass")})

    def test_the_monthly_recap_tells_the_responsible_user_of_last_month(self):
        self.company.teliti_responsible_id = self.manager
        self.posted(3_000_000, invoice_date=fields.Date.subtract(fields.Date.context_today(self.runs), months=1))
        run = self.fire(self.env.ref("teliti.schedule_recap")._cron())
        self.assertEqual(run.state, "done", run.answer)
        self.assertIn("output Rp330.000, input Rp0, payable Rp330.000", self.activities(self.manager).note)
