"""A cron worker takes a request off the queue, and carries it out."""

import time
from contextlib import suppress
from functools import partial

from odoo import api, models
from odoo.exceptions import UserError
from odoo.tools import SQL

from ..running import ending, jobs, scope
from ..running.execution import CONFLICTS, Cancelled, LiveExecution
from ..running.model import DEADLINE_SECONDS
from .teliti_run_audit import SLICE_SECONDS
from .teliti_run_queue import WORKER_LOCK

TRIES = 5


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    @api.model
    def _work(self) -> None:
        """One run for each call, because Odoo's time limit covers the worker's whole pass."""
        try:
            self._recover_abandoned()
            if run := self._next_in_queue():
                run._work_under_lock()
        except CONFLICTS:
            self.env.cr.rollback()
        self._wake_if_ready()

    def _work_through(self, until: float) -> None:
        """Work on these runs in another cron job, and leave the rest of them to the queue."""
        try:
            while self and time.monotonic() < until and (run := self._next_in_queue()):
                run._work_under_lock()
        except CONFLICTS:
            self.env.cr.rollback()
        self._wake_if_ready()

    def _work_under_lock(self) -> None:
        """The lock belongs to the connection, so it outlasts each commit and goes when the worker dies."""
        cr, key = self.env.cr, SQL("%s, %s", WORKER_LOCK, self.conversation_id.id)
        if self.env.execute_query(SQL("SELECT pg_try_advisory_lock(%s)", key)) != [(True,)]:
            cr.rollback()
            return
        try:
            self._change(state="running")
            self._set_watchdog()
            cr.commit()
            self._as_requester()._carry_out()
        finally:
            cr.rollback()
            cr.execute(SQL("SELECT pg_advisory_unlock(%s)", key))

    def _carry_out(self) -> None:
        started = time.monotonic()
        with suppress(Cancelled):
            while self.sudo().state == "running" and self._audit_in_turn(started + SLICE_SECONDS):
                self._try_until(started + DEADLINE_SECONDS)
            self.env.cr.commit()

    def _try_until(self, deadline: float) -> None:
        for tried in range(TRIES):
            with scope.setting(scope.retrying, bool(tried)):
                if self._try_once(deadline):
                    return
            if time.monotonic() > deadline:
                break
        self._fail(
            "Someone else was changing the same records. Please ask again.",
            "Ada yang sedang mengubah data yang sama. Silakan minta lagi.",
        )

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
