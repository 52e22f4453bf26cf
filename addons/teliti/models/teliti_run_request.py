"""What a user does with a run: ask, answer its question, or cancel it."""

from typing import Any

from odoo import api, models
from odoo.exceptions import AccessError, UserError

from teliti_agent.accounting.answers import answer_in
from teliti_agent.accounting.books import LONGEST_REQUEST
from teliti_agent.language import detect

MOST_QUEUED, MOST_QUEUED_IN_ALL = 10, 100
RECORD_MODELS = ("account.move", "res.partner", "teliti.routine", "teliti.document")


def _is_id(value: object) -> bool:
    return type(value) is int and 0 < value < 2**31


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    @api.model
    def ask(
        self,
        text: str,
        res_model: str | None = None,
        res_id: int | None = None,
        conversation_id: int | None = None,
        key: str | None = None,
    ) -> int:
        """Queue a request and return its run's id at once. A retry returns the id of the run that it repeats."""
        self = self.sudo(False)
        self._check_caller()
        conversation = self._own_conversation(conversation_id)
        # A follow-up is in its conversation's company, whichever of the user's companies is the current one.
        company = conversation.company_id
        self = self.with_company(company)
        text, place = self._checked_text(text, LONGEST_REQUEST), self._open_record(res_model, res_id)
        if company and place["company_id"] != company.id:
            raise UserError(
                self.env._("This conversation is in %s, and the open record is not. Start a new one.", company.name)
            )
        conversation = conversation.with_env(self.env)
        if run := self._run_with_key(key, text):
            return run.id
        last = conversation._last_run()
        values = {"text": text, "language": detect(text, last.language or "en"), **place}
        if last.state == "needs_input" and answer_in(text, last.question["options"]):
            last._resume(text, key)
            return last.id
        if run := last if last._just_answered(text) else self._unfinished_twin(values, conversation):
            if key:  # It must still lead here once the run has ended.
                run._log_input("request", text, key)
            return run.id
        self._check_queue()
        self._wake_worker()
        return self._open(values, conversation, key).id

    def reply(self, answer: str) -> dict[str, Any]:
        """Answer the run's question with one of its options, or with any text where it has none."""
        self.ensure_one()
        self._check_caller()
        if self.user_id != self.env.user:
            raise AccessError(self.env._("Only the user who asked can answer."))
        answer = self._checked_text(answer, LONGEST_REQUEST)
        if self.state == "needs_input":
            self._resume(answer)
        elif not self._just_answered(answer):
            raise UserError(self.env._("This run is not waiting for an answer."))
        return self._outcome()

    def cancel(self) -> bool:
        """Stop the run. A draft that waited for approval stays a draft."""
        self.ensure_one()
        if self.user_id != self.env.user and not self.env.user.has_group("account.group_account_manager"):
            raise AccessError(self.env._("Only the user who asked, or an accounting manager, can cancel a run."))
        if self.state in ("done", "refused", "failed"):
            raise UserError(self.env._("This run has already ended."))
        name = self.env.user.name
        answer = self._say(f"Cancelled by {name}.", f"Dibatalkan oleh {name}.")
        if self.state == "needs_approval":
            self.approval_ids._close("cancelled", answer)
        elif self.state != "cancelled":
            self._end({"state": "cancelled", "answer": answer})
        return True

    def _open_record(self, res_model: object, res_id: object) -> dict[str, Any]:
        # A form that is not saved yet has a model and no id.
        if res_model and res_model not in RECORD_MODELS:
            raise UserError(self.env._("Teliti works from an invoice, a bill, a journal entry or a contact."))
        if not res_id:
            return {"company_id": self.env.company.id}
        record = res_model and _is_id(res_id) and self.env[res_model].browse(res_id).exists()
        if not isinstance(record, models.BaseModel) or not record:
            raise UserError(self.env._("The record that you asked from does not exist."))
        record.check_access("read")
        company = getattr(record, "company_id", self.env.company) & self.env.companies or self.env.company
        return {"res_model": res_model, "res_id": res_id, "company_id": company.id}

    def _own_conversation(self, conversation_id: object) -> models.Model:
        conversations = self.env["teliti.conversation"]
        if not conversation_id:
            return conversations
        # `read` gives the field as [id, name], and that is what a caller has at hand.
        wanted = conversation_id[0] if isinstance(conversation_id, list | tuple) else conversation_id
        found = _is_id(wanted) and conversations.search([("id", "=", wanted), ("user_id", "=", self.env.uid)])
        if not found:
            raise AccessError(self.env._("You can only follow up on your own conversations, in their company."))
        return found

    def _check_queue(self) -> None:
        if self.sudo().search_count([("user_id", "=", self.env.uid), ("state", "=", "queued")]) >= MOST_QUEUED:
            raise UserError(self.env._("You already have %s requests waiting. Ask again when one ends.", MOST_QUEUED))
        if self.sudo().search_count([("state", "=", "queued")]) >= MOST_QUEUED_IN_ALL:
            raise UserError(
                self.env._("Teliti is busy, with %s requests waiting. Ask again in a minute.", MOST_QUEUED_IN_ALL)
            )

    def _just_answered(self, text: str) -> bool:
        """Whether this is a second click on the answer that the run is working with."""
        if self.state not in ("queued", "running"):
            return False
        last = self.event_ids.filtered(lambda event: event.kind == "answer")[-1:]
        return bool(last) and last.detail.casefold() == text.casefold()

    def _resume(self, text: str, key: str | None = None) -> None:
        options = self.question["options"]
        answer = answer_in(text, options) if options else text
        if answer is None:
            raise UserError(self.env._("Answer with one of: %s", ", ".join(options)))
        self._log_input("answer", text, key)
        replies = (self.replies or {}) | {self.question["text"]: answer}
        state = "running" if self.call else "queued"
        self._change(state=state, replies=replies, question=False, answer=False, fingerprint=False)
        if self.call:
            self._work_at_once()
        else:
            self._wake_worker()
