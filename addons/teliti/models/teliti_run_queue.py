"""Which run is next, and what becomes of one whose worker died."""

from datetime import timedelta
from typing import Self

from odoo import fields, models
from odoo.tools import SQL, config

from ..running import ending
from .teliti_run_lanes import LANES

# The first half of an advisory lock's key, "TELI". The second is the id of the conversation that is being worked on.
WORKER_LOCK = 0x54454C49
# A trigger for later wakes nobody. It makes the job due, for when the scheduler next looks, within a minute.
WATCHDOG = timedelta(seconds=10)
LONGEST_WAIT = timedelta(hours=1)

_HAS_WORKER = SQL(
    """run.conversation_id IN (
        SELECT objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND classid = %s
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    )""",
    WORKER_LOCK,
)
_READY = SQL(
    """run.state = 'queued' AND NOT %s AND NOT EXISTS (
        SELECT FROM teliti_run other WHERE other.conversation_id = run.conversation_id
        AND (other.state = 'running' OR other.state = 'queued' AND other.id < run.id)
    )""",
    _HAS_WORKER,
)


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    restarts_left = fields.Integer(aggregator=None, help="A run may itself be what kills its worker.")

    def _lanes(self) -> models.Model:
        return self.env(context={}, su=True)["ir.cron"]._teliti_lanes()

    def _wake_worker(self) -> None:
        """A server without cron workers cannot know how many the other servers have."""
        for lane in self._lanes().filtered("active")[: config["max_cron_threads"] or len(LANES)]:
            lane._trigger()

    def _set_watchdog(self) -> None:
        for lane in self._lanes().filtered("active")[:1]:
            lane._trigger(fields.Datetime.now() + WATCHDOG)

    def _wake_if_ready(self) -> None:
        if self.env.execute_query(SQL("SELECT 1 FROM teliti_run run WHERE %s LIMIT 1", _READY)):
            self._wake_worker()

    def _next_in_queue(self) -> Self:
        """Of these runs, or of all. Users who are not being served go first, and a long audit goes to the back."""
        query = SQL(
            """SELECT id FROM teliti_run run WHERE %s AND %s
            ORDER BY user_id IN (SELECT user_id FROM teliti_run WHERE state = 'running'), write_date, id
            LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED""",
            _READY,
            SQL("id = ANY(%s)", self.ids) if self else SQL("TRUE"),
        )
        self.env.cr.execute(query, log_exceptions=False)
        return self.browse(row[0] for row in self.env.cr.fetchall())

    def _recover_abandoned(self) -> None:
        """Each goes on, starts again or fails. One that has just ended has no worker either, but conflicts."""
        running = SQL("SELECT id, %s FROM teliti_run run WHERE state = 'running'", _HAS_WORKER)
        has_worker = dict(self.env.execute_query(running))
        if any(has_worker.values()):
            self._set_watchdog()
        for run in self.browse(has_worker):
            if not has_worker[run.id] and not run._resume_audit():
                run._restart()
        for run in self.search([("state", "=", "queued"), ("write_date", "<", fields.Datetime.now() - LONGEST_WAIT)]):
            run._fail(
                "No worker took the request for an hour. Ask again if you still need it.",
                "Permintaan tidak dikerjakan selama satu jam. Minta lagi jika masih diperlukan.",
            )
        self.env.cr.commit()

    def _restart(self) -> None:
        """What a run books commits with its ending, so one that is still running has booked nothing."""
        if not self.restarts_left or self.write_date < fields.Datetime.now() - LONGEST_WAIT:
            self._fail(
                "Odoo's worker stopped before the request was finished. Please ask again.",
                "Proses Odoo berhenti sebelum permintaan selesai. Silakan minta lagi.",
            )
            return
        reason = self._say(
            "Odoo's worker stopped, with nothing booked. The request starts again.",
            "Proses Odoo berhenti tanpa membukukan apa pun. Permintaan dimulai lagi.",
        )
        self._log("replan", reason, name="restart")
        self._change(state="queued", streamed=False, restarts_left=self.restarts_left - 1)

    def _fail(self, english: str, indonesian: str) -> None:
        self._end(ending.failure(self._say(english, indonesian), self.sudo().language))
