"""One check within one audit, and how far it has got."""

import logging
import time
from collections.abc import Iterator

from odoo import fields, models
from odoo.exceptions import UserError
from odoo.fields import Domain
from psycopg2.errors import QueryCanceled

from ..audit.batches import LONGEST_QUERY, batches, reading
from ..audit.check import CHECKS
from ..running.execution import CONFLICTS

_logger = logging.getLogger(__name__)

MOST_INTERRUPTIONS = 3


class TelitiAuditStep(models.Model):
    _name = "teliti.audit.step"
    _inherit = "teliti.sealed"
    _description = "Teliti Audit Step"
    _order = "id"

    audit_id = fields.Many2one("teliti.audit", required=True, index=True, ondelete="restrict")
    check_id = fields.Many2one("teliti.audit.check", required=True, ondelete="cascade")
    state = fields.Selection(
        [
            ("waiting", "Waiting"),
            ("passed", "Passed"),
            ("failed", "Failed"),
            ("skipped", "Skipped"),
            ("off", "Switched Off"),
            ("crashed", "Crashed"),
            ("cut_off", "Cut Off"),
        ],
        "Status",
        required=True,
    )
    note = fields.Text()
    done_to = fields.Integer(help="The id up to which the check has looked.")
    interruptions = fields.Integer(help="How often the worker died during its present batch.")
    errors = fields.Integer()
    warnings = fields.Integer()
    seconds = fields.Float(digits=(9, 3))

    def _batches(self) -> Iterator[None]:
        """A check that crashes closes no finding, and leaves the others to go on."""
        work = self._work()
        while self.state == "waiting":
            started = time.monotonic()
            try:
                with self.env.cr.savepoint():
                    next(work, None)
            except CONFLICTS:
                raise
            except Exception as error:
                _logger.exception("The audit check %s crashed", self.check_id.code)
                self._amend(state="crashed", note=self._crash_note(error))
            self._amend(seconds=self.seconds + time.monotonic() - started, interruptions=0)
            yield

    def _work(self) -> Iterator[None]:
        audit, run = self.audit_id, self.audit_id.run_id
        check = CHECKS[self.check_id.code](
            audit.company_id.with_company(audit.company_id), audit._period(), run._today()
        )
        with reading(self.env):
            reason = check.skipped()
        if reason:
            self._amend(state="skipped", note=run._say(*reason))
            return
        after = self.done_to if check.whole else max(self.done_to, audit.first_move_id - 1)
        for done_to, found in batches(check, after, audit.last_move_id):
            self.env["teliti.finding"]._note(self, found)
            self._amend(done_to=done_to)
            yield
        self._finish()

    def _finish(self) -> None:
        findings = self.env["teliti.finding"].sudo()
        own = self.audit_id._findings_domain() & Domain("check_id", "=", self.check_id.id)
        findings._close_unseen(own, self.audit_id)
        counts = dict(findings._read_group(own & Domain("state", "=", "open"), ["severity"], ["__count"]))
        errors, warnings = counts.get("error", 0), counts.get("warning", 0)
        self._amend(state="failed" if errors else "passed", errors=errors, warnings=warnings)

    def _crash_note(self, error: Exception) -> str:
        say = self.audit_id.run_id._say
        if isinstance(error, QueryCanceled):
            return say(f"A query took longer than {LONGEST_QUERY}.", f"Satu kueri memakan lebih dari {LONGEST_QUERY}.")
        if isinstance(error, UserError):
            return str(error)
        return say("The details are in Odoo's server log.", "Rinciannya ada di log server Odoo.")

    def _note_interruption(self) -> None:
        """A batch that keeps killing the worker is given up."""
        self._amend(interruptions=self.interruptions + 1)
        if self.interruptions >= MOST_INTERRUPTIONS:
            say = self.audit_id.run_id._say
            self._amend(
                state="cut_off", note=say("Odoo's worker kept stopping.", "Proses Odoo berulang kali berhenti.")
            )
