import datetime
import time

from odoo.exceptions import UserError
from odoo.sql_db import db_connect
from odoo.tools import config

from teliti_agent.tools import Call

from ..models import teliti_run_request
from ..models.teliti_run_lanes import LATEST_START_SECONDS
from ..models.teliti_run_queue import WORKER_LOCK
from .common import TelitiCase


class QueueCase(TelitiCase):
    def queue(self, text, after=None, user=None):
        runs = self.runs.with_user(user or self.clerk)
        return runs.browse(runs.ask(text, conversation_id=after and after.conversation_id.id))


class TestQueue(QueueCase):
    def setUp(self):
        super().setUp()
        self.script(Call("calculate", {"expression": "2 + 3"}))

    def at_work(self, run):
        """As if another worker had it."""
        run._amend(state="running")
        cr = self.enterContext(db_connect(self.env.cr.dbname).cursor())
        cr.execute("SELECT pg_advisory_xact_lock(%s, %s)", [WORKER_LOCK, run.conversation_id.id])
        return cr

    def due_lanes(self):
        due = [("call_at", "<=", datetime.datetime.now()), ("cron_id", "in", self.runs._lanes().ids)]
        triggers = self.env["ir.cron.trigger"].search(due)
        count = len(triggers.cron_id)
        triggers.unlink()
        return count

    def test_one_run_a_pass_in_the_order_of_asking(self):
        runs = self.queue("first") | self.queue("second")
        self.work()
        self.assertEqual(runs.mapped("state"), ["done", "queued"])

    def test_as_many_lanes_wake_as_there_are_cron_workers(self):
        for workers, lanes in (1, 1), (2, 2), (9, 4), (0, 4):
            self.due_lanes()
            self.addCleanup(config.__setitem__, "max_cron_threads", config["max_cron_threads"])
            config["max_cron_threads"] = workers
            self.queue(f"{workers} + 1")
            self.assertEqual(self.due_lanes(), lanes)

    def test_a_follow_up_waits_for_its_conversation_and_others_pass_it(self):
        first = self.queue("first")
        runs = first | self.queue("then", first) | self.queue("apart")
        worker = self.at_work(first)
        self.work()
        self.assertEqual(runs.mapped("state"), ["running", "queued", "done"])
        # The worker of a cancelled run may still be waiting for the model.
        first.cancel()
        self.due_lanes()
        self.work()
        self.assertEqual((runs[1].state, self.due_lanes()), ("queued", 0))
        worker.rollback()
        self.work()
        self.assertEqual(runs[1].state, "done")

    def test_a_user_who_is_not_being_served_goes_first(self):
        self.at_work(self.queue("first"))
        second, theirs = self.queue("second"), self.queue("theirs", user=self.manager)
        self.work()
        self.assertEqual((second.state, theirs.state), ("queued", "done"))

    def test_a_dead_workers_run_starts_again_before_its_follow_up_but_only_twice(self):
        run = self.queue("first")
        follow_up, states = self.queue("then", run), []
        for _death in range(3):
            run._amend(state="running")
            self.work()
            states.append((run.state, follow_up.state))
        self.assertEqual(states, [("done", "queued"), ("done", "queued"), ("failed", "done")])
        self.assertIn("worker stopped", run.answer)

    def test_a_request_that_waited_an_hour_is_not_carried_out(self):
        runs = self.queue("first") | self.queue("second")
        runs[1]._amend(state="running")
        self.env.flush_all()
        self.env.cr.execute("UPDATE teliti_run SET write_date = write_date - %s", [datetime.timedelta(minutes=90)])
        self.work()
        self.assertEqual(runs.mapped("state"), ["failed", "failed"])

    def test_a_worker_late_in_its_pass_leaves_the_lane_for_a_new_one(self):
        run, crons, cr = self.queue("first"), self.env["ir.cron"], self.env.cr
        self.env.flush_all()
        self.addCleanup(cr.cache.pop, "teliti_pass_began")
        for spent, state in (LATEST_START_SECONDS + 1, "queued"), (0, "done"):
            # Odoo by itself would give the job up, after three deaths.
            job = crons._acquire_one_job(cr, run._lanes()[0].id, include_not_ready=True) | {"timed_out_counter": 3}
            cr.cache["teliti_pass_began"] = time.monotonic() - spent
            with self.enter_registry_test_mode():
                crons._process_job(cr, job)
            self.env.invalidate_all()
            self.assertEqual(run.state, state)

    def test_a_full_queue_refuses_everybody_but_a_retry(self):
        self.patch(teliti_run_request, "MOST_QUEUED_IN_ALL", 2)
        first = self.queue("first")
        self.queue("second", user=self.manager)
        with self.assertRaisesRegex(UserError, "busy, with 2 requests waiting"):
            self.queue("third", user=self.other_manager)
        self.assertEqual(self.queue("first"), first)
        self.work()
        self.assertEqual(self.queue("third", user=self.other_manager).state, "queued")


class TestFollowUpsInTheQueue(QueueCase):
    def test_posting_behind_a_change_that_did_not_happen_is_a_question(self):
        made = self.ask("buat invoice PT Uji Sentosa jasa desain 5 juta")
        change, post = self.queue("ganti jadi 6 juta", made), self.queue("posting", made)
        change.cancel()
        self.work()
        self.assertEqual((post.state, made.move_ids.state), ("needs_input", "draft"))
        self.assertIn("Pesan @2 tidak terlaksana", post.question["text"])
