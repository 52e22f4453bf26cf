import re
import socket

from odoo import Command
from odoo.exceptions import AccessError, UserError
from odoo.tests import test_cursor
from odoo.tools import mute_logger
from psycopg2.errors import SerializationFailure

from teliti_agent.controller import Budget
from teliti_agent.llm.interface import Prompt
from teliti_agent.tools import Call

from ..models import teliti_run_worker
from ..running import execution, jobs, model, scope
from .common import TelitiCase

EXTRA = Call("extra")
PROMPT = Prompt("Choose.", (), "Which?", ("a", "b"))


class TestWorker(TelitiCase):
    def setUp(self):
        super().setUp()
        self.create = Call("create_invoice", {"partner_id": self.partner.id, "lines": [{"price": 1_000_000}]})

    def booked(self):
        return self.env["account.move"].search([("partner_id", "=", self.partner.id)])

    def silent_model(self):
        """A server that accepts connections and never answers."""
        server = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        self.env["ir.config_parameter"].set_param("teliti.model_url", url)
        self.patch(model, "NAMING_TIMEOUT_SECONDS", 0.05)
        self.script(self.create, thinking=lambda: self.judge.vote(PROMPT))
        return server, url

    def test_a_run_books_as_the_requester_and_logs_each_step(self):
        self.script(self.create)
        run = self.ask("an invoice")
        self.assertEqual(run.state, "done")
        self.assertEqual([run.figures[name] for name in ("base", "ppn", "total")], [1_000_000, 110_000, 1_110_000])
        self.assertRecordValues(self.booked(), [{"id": run.move_ids.id, "create_uid": self.clerk.id, "state": "draft"}])
        checks = [("check", name, "ok") for name in ("balance", "tax", "accounts", "partner", "request")]
        steps = [("recall", "model", "skipped"), ("recall", "", "ok"), ("plan", "", "ok")]
        call = [("rule", "forbid_tools", "ok"), ("rule", "create_invoice", "ok"), ("tool", "create_invoice", "ok")]
        end = [("verify", "", "ok"), *checks, ("end", "done", "ok")]
        self.assertEqual(self.log(run), [("request", "", "ok"), *steps, *call, *end])
        self.assertEqual(run.event_ids.user_id, self.clerk)
        self.assertIn("memory alone", run.event_ids[1].detail)
        self.assertIsNone(self.judge.model)

    def test_steps_are_stored_and_sent_before_the_model_thinks(self):
        seen = []

        def look():
            self.env.invalidate_all()
            run = self.runs.search([], limit=1)
            sent = self.env["bus.bus"].search([("message", "like", f'"teliti.run","payload":{{"id":{run.id}}}')])
            seen.append((run.state, run.event_ids.mapped("kind"), len(sent) >= 3))

        self.script(self.create, thinking=look)
        self.ask("an invoice")
        self.assertEqual(seen, [("running", ["request", "recall", "recall"], True)])

    def test_nothing_is_written_or_locked_while_the_model_thinks(self):
        def note(cr, query, *arguments, **options):
            locking.extend(re.findall(r"\b(?:INSERT|UPDATE|DELETE|FOR SHARE)\b", getattr(query, "code", query)))
            return execute(cr, query, *arguments, **options)

        cursor = test_cursor.TestCursor
        locking, seen, execute, commit = [], [], cursor.execute, cursor.commit
        self.patch(cursor, "execute", note)
        self.patch(cursor, "commit", lambda cr: (commit(cr), seen.append(bool(locking)), locking.clear()))
        self.script(self.create, thinking=lambda: seen.append(list(locking)))
        self.assertEqual(self.ask("an invoice").state, "done")
        self.assertIn(True, seen)
        self.assertIn([], seen)

    def test_tools_get_the_requesters_environment_and_nothing_else(self):
        seen = []
        self.add_tool(lambda env: seen.append((env.user, env.su, env.companies, dict(env.context))))
        self.script(EXTRA)
        self.runs.with_context(check_move_validity=False, default_state="posted", lang="id_ID").sudo().ask("a")
        self.work()
        context = {"allowed_company_ids": self.company.ids, "lang": "id_ID", "tz": "Asia/Jakarta"}
        self.assertEqual(seen, [(self.clerk, False, self.company, context)])

    def test_rights_are_checked_again_when_the_work_starts(self):
        self.script(self.create)
        other = self.env["res.company"].create({"name": "PT Lain"})
        for name, change in {
            "archived": {"active": False},
            "demoted": {"group_ids": [Command.set(self.env.ref("base.group_user").ids)]},
            "moved": {"company_id": other.id, "company_ids": [Command.set(other.ids)]},
        }.items():
            user = self.new_user(name, "account.group_account_user")
            run = self.env["teliti.run"].browse(self.runs.with_user(user).ask("an invoice"))
            user.write(change)
            self.work()
            self.assertEqual((run.state, "may no longer use" in run.answer), ("refused", True), name)
        self.assertFalse(self.booked())

    def test_what_the_user_may_not_do_is_refused(self):
        self.add_tool(lambda env: env["account.account"].create({"name": "Mine", "code": "999"}))
        self.script(self.create, EXTRA)
        self.assertEqual(self.ask("a").state, "refused")
        self.assertFalse(self.booked())

    def test_a_crash_books_nothing_shows_no_traceback_and_keeps_the_log(self):
        self.add_tool(lambda env: env.cr.execute("SELECT 1 / 0", log_exceptions=False))
        self.script(self.create, EXTRA)
        with self.assertLogs("odoo.addons.teliti.running.ending", "ERROR"):
            run = self.ask("an invoice")
        self.assertEqual((run.state, run.move_ids.ids, self.booked().ids), ("failed", [], []))
        self.assertRegex(run.answer, r"^Teliti met an unexpected error.*\nNothing was booked\.$")
        tools = run.event_ids.filtered(lambda event: event.kind == "tool")
        self.assertRecordValues(tools, [{"status": "ok", "undone": True}, {"status": "stopped", "undone": True}])

    def test_a_crash_while_storing_the_ending_undoes_the_booking(self):
        self.script(self.create)
        original = execution.ending.from_reply
        self.patch(execution.ending, "from_reply", lambda *both: original(*both) | {"result": "\0"})
        with mute_logger("odoo.sql_db", "odoo.addons.teliti.running.ending"):
            run = self.ask("an invoice")
        self.assertEqual((run.state, self.booked().ids), ("failed", []))
        self.assertEqual(run.event_ids.filtered(lambda event: event.kind == "tool").mapped("undone"), [True])

    def test_a_conflict_is_tried_five_times_and_from_the_second_alone(self):
        def conflict(env):
            alone.append(scope.retrying.get())
            if conflicts.pop():
                raise SerializationFailure

        self.add_tool(conflict)
        self.script(self.create, EXTRA)
        conflicts, alone = [True] * 5, []
        run = self.ask("first")
        self.assertEqual((run.state, "Someone else" in run.answer, len(self.booked())), ("failed", True, 0))
        conflicts, alone = [False, True, True], []
        self.assertEqual((self.ask("second").state, len(self.booked()), alone), ("done", 1, [False, True, True]))

    def test_a_spent_budget_is_a_failure(self):
        self.patch(execution, "BUDGET", Budget(steps=4))
        self.script(self.create)
        self.assertEqual((self.ask("an invoice").state, self.booked().ids), ("failed", []))

    def test_a_model_that_is_down_or_slow_fails_the_run(self):
        server, url = self.silent_model()
        self.patch(model, "DEADLINE_SECONDS", 0.1)
        slow = self.ask("slow")
        self.patch(teliti_run_worker, "DEADLINE_SECONDS", 0)
        late = self.ask("late")
        self.patch(teliti_run_worker, "DEADLINE_SECONDS", 60)
        server.close()
        down = self.ask("down")
        for run, words in [(slow, "within 0.1 s"), (late, "in all"), (down, "did not answer: ")]:
            self.assertEqual((run.state, run.model_name), ("failed", url))
            self.assertIn(words, run.answer)
        self.assertFalse(self.booked())

    def test_the_encoder_is_not_downloaded_in_a_cron(self):
        self.patch(jobs, "encoder_is_ready", lambda: False)
        run = self.ask("2 + 3")
        self.assertEqual((run.state, "`teliti setup`" in run.answer), ("failed", True))

    def test_a_run_cancelled_in_the_queue_or_while_the_model_thinks_books_nothing(self):
        def cancel():
            self.env.invalidate_all()
            self.runs.search([], limit=1).cancel()
            self.env.flush_all()

        self.script(self.create, thinking=cancel)
        queued = self.runs.browse(self.runs.ask("first"))
        queued.cancel()
        running = self.ask("second")
        self.assertEqual((queued.state, running.state, self.booked().ids), ("cancelled", "cancelled", []))
        self.assertEqual(self.log(running, "tool", "end"), [("end", "cancelled", "stopped")])

    def test_who_may_cancel_and_when(self):
        self.script(self.create)
        with self.assertRaisesRegex(UserError, "already ended"):
            self.ask("first").cancel()
        run = self.new_run()
        with self.assertRaises(AccessError):
            run.with_user(self.new_user("colleague", "account.group_account_user")).cancel()
        run.with_user(self.manager).cancel()
        self.assertEqual(run.answer, f"Cancelled by {self.manager.name}.")
