"""The cron job that takes requests off the queue."""

import time
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Self

from odoo import api, fields, models
from odoo.tools import SQL

from ..running import ending, jobs
from ..running.execution import CONFLICTS, Cancelled, LiveExecution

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
        if self.search_count([("state", "=", "queued")], limit=1):
            self._wake_worker()

    def _next_in_queue(self) -> Self:
        query = SQL(
            "SELECT id FROM teliti_run WHERE state = 'queued' ORDER BY id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED"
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
        deadline = time.monotonic() + jobs.DEADLINE_SECONDS
        with suppress(Cancelled):
            for _try in range(TRIES):
                if self._try_once(deadline):
                    return
            self._fail(
                "Someone else was changing the same records. Please ask again.",
                "Ada yang sedang mengubah data yang sama. Silakan minta lagi.",
            )
            self.env.cr.commit()

    def _try_once(self, deadline: float) -> bool:
        """The ending commits with what was booked, and conflicts with a cancellation that came meanwhile."""
        execution = LiveExecution(self)
        try:
            end = execution.perform(partial(jobs.request_job, deadline=deadline))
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
            if unlocked:
                run._fail(
                    "Odoo's worker stopped before the request was finished. Please ask again.",
                    "Proses Odoo berhenti sebelum permintaan selesai. Silakan minta lagi.",
                )
            else:
                self._wake_worker(after=WATCHDOG)
        for run in self.search([("state", "=", "queued"), ("write_date", "<", fields.Datetime.now() - LONGEST_WAIT)]):
            run._fail(
                "No worker took the request for an hour. Ask again if you still need it.",
                "Permintaan tidak dikerjakan selama satu jam. Minta lagi jika masih diperlukan.",
            )
        self.env.cr.commit()
