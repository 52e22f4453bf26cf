"""Approving and rejecting."""

from functools import partial
from typing import Any

from odoo import models
from odoo.exceptions import AccessError, UserError

from teliti_agent.tools import Call

from ..running import scope
from ..running.execution import Execution
from ..running.jobs import call_job

LONGEST_REASON = 1000


def notification(message: str, kind: str = "warning") -> dict[str, Any]:
    """Tells the user what happened, where an error would also undo it."""
    reload = {"type": "ir.actions.client", "tag": "soft_reload"}
    params = {"message": message, "type": kind, "sticky": True, "next": reload}
    return {"type": "ir.actions.client", "tag": "display_notification", "params": params}


class TelitiApproval(models.Model):
    _inherit = "teliti.approval"

    def action_approve(self) -> dict[str, Any] | bool:
        """Post the draft now, with the requester's rights and the usual checks."""
        self._check_decider()
        move, run = self.move_id, self.run_id.sudo()
        self._pending_for(move)._lapse_if_changed(move)
        if self.state != "pending":
            return notification(self.outcome)
        name = self.env.user.name
        call = Call("post_document", {"document_id": move.id})
        with scope.setting(scope.approval, self.sudo()):
            posting = Execution(run._as_requester()).perform(partial(call_job, call=call))
        if posting["state"] != "done" or move.state != "posted":
            detail = run._say(
                f"{name} approved, but the draft could not be posted. The request stays open.",
                f"{name} menyetujui, tetapi draft tidak dapat diposting. Permintaan tetap terbuka.",
            )
            run._log("approval", f"{detail}\n{posting['answer']}", name="pending", status="stopped")
            return notification(f"{detail}\n{posting['answer']}", "danger")
        self._pending_for(move)._close("approved", run._say(f"Approved by {name}.", f"Disetujui oleh {name}."), posting)
        return True

    def action_reject(self, reason: str = "") -> bool:
        """The draft stays, and still needs approval to be posted."""
        self._check_decider()
        name, run = self.env.user.name, self.run_id
        outcome = run._say(f"Rejected by {name}.", f"Ditolak oleh {name}.")
        if reason and str(reason).strip():
            outcome += f" {run._checked_text(reason, LONGEST_REASON)}"
        self._pending_for(self.move_id)._close("rejected", outcome)
        return True

    def _check_decider(self) -> None:
        self.ensure_one()
        self.check_access("read")
        if scope.attempt.get() or not self.env.user.has_group("teliti.group_approver"):
            raise AccessError(self.env._("Only a Teliti approver can decide this."))
        self._lock()
        if self.state != "pending":
            raise UserError(self.env._("This request is no longer open. %s", self.outcome))
        if not self.move_id:
            raise UserError(self.env._("The draft no longer exists."))
        if self.env.user not in self._approvers():
            raise AccessError(self.env._("Nobody decides their own request. Another approver has to."))
