"""The approval rule, on every route by which a document gets posted or changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self

from odoo import api, models
from odoo.exceptions import UserError

from teliti_agent.language import language_of

from ..running import scope
from .teliti_approval_decision import notification

# One edit causes many nested writes, and a document adds up only after the outermost.
_watched: ContextVar[frozenset[int]] = ContextVar("teliti_watched", default=frozenset())


class AccountMove(models.Model):
    _inherit = "account.move"

    @api.model_create_multi
    def create(self, vals_list: list[dict[str, Any]]) -> Self:
        moves = super().create(vals_list)
        if attempt := scope.tool_at_work():
            moves._teliti_guard(attempt.run)
            # Odoo refuses a posted state among the values, but takes one from a default.
            moves.filtered(lambda move: move.state == "posted")._teliti_check_posting()
        return moves

    def write(self, vals: dict[str, Any]) -> bool:
        if vals.get("state") == "posted":
            drafts = self.filtered(lambda move: move.state != "posted")
            drafts._teliti_check_posting()
            limits = [{"move_id": move.id, "limit": move.company_id.teliti_limit} for move in drafts._teliti_guarded()]
            self.env["teliti.posting"]._enter(limits)
        with self._teliti_watch():
            return super().write(vals)

    def unlink(self) -> bool:
        for approval in self.env["teliti.approval"]._pending_for(self):
            outcome = approval.run_id._say("The draft was deleted.", "Draft sudah dihapus.")
            approval._close("cancelled", outcome)
        return super().unlink()

    def _post(self, soft: bool = True) -> Self:
        moves: Any = self - self._teliti_held() if self.env.context.get("teliti_leave_held") else self
        moves._teliti_check_posting()
        approval = scope.approval.get()
        if approval and any(move._teliti_digest() != approval.digest for move in moves & approval.move_id):
            raise UserError(self.env._("The draft is no longer the one that was approved."))
        if attempt := scope.attempt.get():
            moves._teliti_log_allowed(attempt.run)
        with scope.setting(scope.housekeeping, True):
            return super(AccountMove, moves)._post(soft)

    def _autopost_draft_entries(self, batch_size: int = 100) -> None:
        """Pass over the drafts that need approval. An error for each would have Odoo try them again every minute."""
        waiting = self.search([("state", "=", "draft"), ("auto_post", "!=", "no")])._teliti_held()
        moves = self.with_context(teliti_leave_held=True)
        super(AccountMove, moves)._autopost_draft_entries(batch_size + len(waiting))

    def action_post(self) -> dict[str, Any] | bool:
        """The Confirm button asks for approval where a draft needs it."""
        held = self.filtered(lambda move: move.state == "draft")._teliti_held()
        if not held or scope.attempt.get() or not self.env["teliti.run"]._may_use_teliti(self.env.user):
            return super().action_post()
        action = super(AccountMove, self - held).action_post()
        messages = [move._teliti_ask_approval() for move in held]
        return action or notification("\n".join(messages))

    def _teliti_ask_approval(self) -> str:
        approvals = self.env["teliti.approval"]
        approvals._pending_for(self)._lapse_if_changed(self)
        if pending := approvals._pending_for(self):
            waiting = self.env._("%s is waiting for an approver to press Approve and Post.", self.display_name)
            return waiting + pending[0]._missing_approver_note()
        runs = self.env["teliti.run"].sudo(False).with_company(self.company_id)
        outcome = runs._call_tool("post_document", {"document_id": self.id}, res_model=self._name, res_id=self.id)
        if outcome["state"] == "needs_input":
            return self.env._("%(question)s\nPress Ask Teliti to answer.", question=outcome["question"]["text"])
        return outcome["answer"]

    def _teliti_check_posting(self) -> None:
        attempt = scope.attempt.get()
        if attempt and scope.tool_at_work():
            self._teliti_guard(attempt.run)
        for move in self._teliti_held():
            if attempt:
                attempt.refuse("approval_limit", move._teliti_hold(attempt.run.language))
            raise UserError(
                self.env._(
                    "%(document)s: %(reason)s\nOpen the draft and press Confirm to ask for approval.",
                    document=move.display_name,
                    reason=move._teliti_hold(language_of(self.env.lang)),
                )
            )

    def _teliti_log_allowed(self, run: models.Model) -> None:
        approval = scope.approval.get()
        for move in self._teliti_guarded():
            if approval and approval.move_id == move:
                name = approval.env.user.name
                detail = run._say(f"{name} approves this posting.", f"{name} menyetujui posting ini.")
            else:
                detail = run._say("This posting needs no approval.", "Posting ini tidak perlu persetujuan.")
            run._log("rule", detail, name="approval_limit")

    @contextmanager
    def _teliti_watch(self) -> Iterator[None]:
        """Around any change to documents or their lines."""
        guarded = self.browse(set(self.ids) - _watched.get())._teliti_guarded()
        posted = {move: move._teliti_total() for move in guarded if move.state == "posted"}
        entries = guarded.filtered(lambda move: move.move_type == "entry")
        with scope.setting(_watched, _watched.get() | set(guarded.ids)):
            yield
        if any(entry.move_type != "entry" for entry in entries):
            raise UserError(self.env._("A journal entry that Teliti worked on cannot become an invoice."))
        for move in guarded:
            move._teliti_check_change(posted.get(move))

    def _teliti_check_change(self, posted_total: float | None) -> None:
        approval = scope.approval.get()
        if approval and approval.move_id == self:
            # Posting dates an invoice that has no date, and a new date can bring a new rate.
            if self.company_currency_id.compare_amounts(self._teliti_total(), approval.company_total) > 0:
                raise UserError(self.env._("The total is now above the one that was approved."))
            return
        if self.state == "posted" and posted_total is None:
            self._teliti_check_posting()
        elif self.state == "posted" and posted_total != self._teliti_total() and self._teliti_held():
            raise UserError(
                self.env._("This new total needs approval. Reset %s to draft, then change it.", self.display_name)
            )
        if pending := self.env["teliti.approval"]._pending_for(self):
            pending._lapse_if_changed(self)


class AccountMoveLine(models.Model):
    _inherit = "account.move.line"

    @api.model_create_multi
    def create(self, vals_list: list[dict[str, Any]]) -> Self:
        with self._teliti_moves(vals_list)._teliti_watch():
            return super().create(vals_list)

    def write(self, vals: dict[str, Any]) -> bool:
        # Reports go by the lines' own copy of the state, which can be written to.
        if vals.get("parent_state") == "posted":
            self.move_id.filtered(lambda move: move.state != "posted")._teliti_check_posting()
        with self._teliti_moves([vals])._teliti_watch():
            return super().write(vals)

    def unlink(self) -> bool:
        with self._teliti_moves([])._teliti_watch():
            return super().unlink()

    def _teliti_moves(self, vals_list: list[dict[str, Any]]) -> models.Model:
        """The documents that these lines are on, or are being put on."""
        ids = {values.get("move_id") for values in vals_list} - {None, False}
        return self.move_id | self.env["account.move"].browse(ids)
