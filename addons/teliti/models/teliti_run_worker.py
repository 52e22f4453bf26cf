"""The cron job that takes requests off the queue."""

import time
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Self

from odoo import api, fields, models
from odoo.exceptions import UserError
from odoo.tools import SQL

from ..running import ending, jobs
from ..running.execution import CONFLICTS, Cancelled, LiveExecution
from ..running.model import DEADLINE_SECONDS
from .teliti_run_audit import SLICE_SECONDS

# The first half of an advisory lock's key, "TELI". The run's id is the second.
WORKER_LOCK = 0x54454C49
TRIES = 3
# A trigger for later wakes nobody. It makes the job due, for when the scheduler next looks, within a minute.
WATCHDOG = timedelta(seconds=10)
LONGEST_WAIT = timedelta(hours=1)


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    def _wake_worker(self, after: timedelta = timedelta()) -> None:
        cron = self.env(context={}, su=True).ref("teliti.cron_runs")
        cron._trigger(fields.Datetime.now() + after)

    @api.model
    def _work(self) -> None:
        """One run for each pass, because Odoo's time limit covers the whole pass."""
        try:
            self._fail_abandoned()
            if run := self._next_in_queue():
                run._work_under_lock()
        except CONFLICTS:
            self.env.cr.rollback()
        self._wake_if_queued()

    def _work_through(self, until: float) -> None:
        """Work on these runs in another cron job, and leave the rest of them to the queue."""
        try:
            while self and time.monotonic() < until and (run := self._next_in_queue()):
                run._work_under_lock()
        except CONFLICTS:
            self.env.cr.rollback()
        self._wake_if_queued()

    def _wake_if_queued(self) -> None:
        if self.search_count([("state", "=", "queued")], limit=1):
            self._wake_worker()

    def _next_in_queue(self) -> Self:
        """Of these runs, or of all. A long audit goes to the back after each of its turns."""
        query = SQL(
            """SELECT id FROM teliti_run WHERE state = 'queued' AND %s
            ORDER BY write_date, id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED""",
            SQL("id = ANY(%s)", self.ids) if self else SQL("TRUE"),
        )
        return self.browse(row[0] for row in self.env.execute_query(query))

    def _work_under_lock(self) -> None:
        """The lock belongs to the connection, so it outlasts each commit and goes when the worker dies."""
        cr = self.env.cr
        cr.execute("SELECT pg_advisory_lock(%s, %s)", [WORKER_LOCK, self.id])
        try:
            self._change(state="running")
            self._wake_worker(after=WATCHDOG)
            cr.commit()
            self._as_requester()._carry_out()
        finally:
            cr.rollback()
            cr.execute("SELECT pg_advisory_unlock(%s, %s)", [WORKER_LOCK, self.id])

    def _carry_out(self) -> None:
        started = time.monotonic()
        with suppress(Cancelled):
            while self.sudo().state == "running" and self._audit_in_turn(started + SLICE_SECONDS):
                if not any(self._try_once(started + DEADLINE_SECONDS) for _try in range(TRIES)):
                    self._fail(
                        "Someone else was changing the same records. Please ask again.",
                        "Ada yang sedang mengubah data yang sama. Silakan minta lagi.",
                    )
            self.env.cr.commit()

    def _audit_in_turn(self, until: float) -> bool:
        """A batch that conflicts, as with a finding that is being accepted, is done again in the next turn."""

        def save() -> None:
            self.env.cr.commit()
            if self.sudo().state != "running":
                raise Cancelled

        try:
            return self._advance_audit(until, save)
        except CONFLICTS:
            self.env.cr.rollback()
            save()
            self._change(state="queued")
            return False
        except UserError as error:
            self.env.cr.rollback()
            self._end_if_running(ending.from_error(error, self.sudo().language))
            return False

    def _try_once(self, deadline: float) -> bool:
        """The ending commits with what was booked, and conflicts with a cancellation that came meanwhile."""
        execution = LiveExecution(self)
        try:
            end = execution.perform(partial(jobs.queued_job, deadline=deadline))
            self._end_if_running(end)
            self.env.cr.commit()
        except Cancelled:
            raise
        except Exception as error:
            self.env.cr.rollback()
            execution.log_as_undone()
            if isinstance(error, CONFLICTS):
                return False
            self._end_if_running(ending.from_error(error, self.sudo().language))
            self.env.cr.commit()
        return True

    def _end_if_running(self, end: ending.Ending) -> None:
        if self.sudo().state != "running":
            raise Cancelled
        self._end(end)

    def _fail(self, english: str, indonesian: str) -> None:
        self._end(ending.failure(self._say(english, indonesian), self.sudo().language))

    def _fail_abandoned(self) -> None:
        for run in self.search([("state", "=", "running")]):
            ((unlocked,),) = self.env.execute_query(
                SQL("SELECT pg_try_advisory_xact_lock(%s, %s)", WORKER_LOCK, run.id)
            )
            if not unlocked:
                self._wake_worker(after=WATCHDOG)
            elif not run._resume_audit():
                run._fail(
                    "Odoo's worker stopped before the request was finished. Please ask again.",
                    "Proses Odoo berhenti sebelum permintaan selesai. Silakan minta lagi.",
                )
        for run in self.search([("state", "=", "queued"), ("write_date", "<", fields.Datetime.now() - LONGEST_WAIT)]):
            run._fail(
                "No worker took the request for an hour. Ask again if you still need it.",
                "Permintaan tidak dikerjakan selama satu jam. Minta lagi jika masih diperlukan.",
            )
        self.env.cr.commit()
