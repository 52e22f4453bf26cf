"""An audit is too long for one savepoint. Its run waits while it goes on in batches, and then starts again."""

from collections.abc import Callable

from odoo import fields, models

from ..running.ending import Ending

# Other requests may be waiting for the worker that an audit has.
SLICE_SECONDS = 5


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    audit_ids = fields.One2many("teliti.audit", "run_id", "Audits")

    def _unfinished_audit(self) -> models.Model:
        return self.sudo().audit_ids.filtered(lambda audit: audit.state == "running").with_env(self.env)

    def _advance_audit(self, until: float, save: Callable[[], None] = lambda: None) -> bool:
        """False if there is more to do, in which case the run is back in the queue."""
        audit = self._unfinished_audit()
        if audit and not audit._advance(until, save):
            self._change(state="queued")
            return False
        return True

    def _resume_audit(self) -> bool:
        """After the worker died."""
        if audit := self._unfinished_audit():
            audit.step_ids.filtered(lambda step: step.state == "waiting")[:1]._note_interruption()
            self._change(state="queued")
        return bool(audit)

    def _end(self, ending: Ending) -> None:
        if ending["state"] == "running":
            return
        if audit := self.sudo()._unfinished_audit():
            audit._conclude()
        super()._end(ending)
