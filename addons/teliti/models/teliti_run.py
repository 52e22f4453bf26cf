"""One request, from the asking to its end."""

import datetime
from typing import Any, Self

from odoo import fields, models

from teliti_agent.language import say
from teliti_agent.questions import NeedsAnswer, Question
from teliti_agent.rules import Refusal

from ..running import scope
from ..running.ending import Ending

LONGEST_DETAIL = 100_000


class ExactJson(fields.Json):
    """Odoo stores an empty list as nothing, but for a search it is the result."""

    def convert_to_cache(self, value: Any, record: models.BaseModel, validate: bool = True) -> Any:
        return [] if value == [] else super().convert_to_cache(value, record, validate)


class TelitiRun(models.Model):
    _name = "teliti.run"
    _inherit = "teliti.sealed"
    _description = "Teliti Run"
    _order = "id desc"
    _rec_name = "text"

    user_id = fields.Many2one("res.users", "Asked By", required=True, index=True, ondelete="restrict")
    company_id = fields.Many2one("res.company", required=True, ondelete="restrict")
    user_context = fields.Json(help="The companies, language and time zone that the user asked with.")
    text = fields.Text("Request", required=True)
    call = fields.Json("Direct Call", help="The tool and its arguments, where a program called one.")
    fingerprint = fields.Char(help="Equal for a request and its retry.")
    language = fields.Selection([("en", "English"), ("id", "Indonesian")], required=True)
    res_model = fields.Char("Record Model")
    res_id = fields.Integer("Record ID")
    conversation_id = fields.Many2one("teliti.conversation", required=True, index=True, ondelete="restrict")
    state = fields.Selection(
        [
            ("queued", "Queued"),
            ("running", "Running"),
            ("done", "Done"),
            ("needs_input", "Needs an Answer"),
            ("needs_approval", "Needs Approval"),
            ("refused", "Refused"),
            ("failed", "Failed"),
            ("cancelled", "Cancelled"),
        ],
        "Status",
        required=True,
        default="queued",
        index=True,
    )
    answer = fields.Text()
    streamed = fields.Text(help="The free text that the model has written so far.")
    private = fields.Boolean(help="It read what is its user's alone, so nobody else sees it.")
    figures = fields.Json()
    currency = fields.Char()
    assumptions = fields.Json()
    question = fields.Json()
    replies = fields.Json(help="What the user answered, by the question's text.")
    checks = fields.Json()
    documents = fields.Json()
    result = ExactJson()
    model_name = fields.Char("Model")
    move_ids = fields.Many2many(
        "account.move",
        "teliti_run_move_rel",
        "run_id",
        "move_id",
        "Entries",
        help="What the run created or was asked to post. These are under the approval rule.",
    )
    event_ids = fields.One2many("teliti.event", "run_id", "Log")
    approval_ids = fields.One2many("teliti.approval", "run_id", "Approvals")

    _once_at_a_time = models.UniqueIndex("(user_id, fingerprint) WHERE state IN ('queued', 'running')")

    def _say(self, english: str, indonesian: str) -> str:
        return say(self.sudo().language, english, indonesian)

    def _today(self) -> datetime.date:
        """The day of asking, so that "yesterday" keeps its meaning when a run goes on a day later."""
        return fields.Date.context_today(self._as_requester(), self.sudo().create_date)

    def _as_requester(self) -> Self:
        """With the user and companies of the asking, and nothing of the present caller's context."""
        stored = self.sudo()
        context = stored.user_context or {}
        asked_with = context.get("allowed_company_ids") or stored.company_id.ids
        companies = [company for company in asked_with if company in stored.user_id.company_ids.ids]
        return self.with_env(
            self.env(user=stored.user_id, context=context | {"allowed_company_ids": companies}, su=False)
        )

    def _check_requester(self) -> None:
        user = self.env.user
        if not (self._may_use_teliti(user) and self.sudo().company_id in user.company_ids):
            raise Refusal(
                self._say(
                    f"{user.name} may no longer use Teliti in this company.",
                    f"{user.name} tidak lagi berhak memakai Teliti di perusahaan ini.",
                )
            )

    def _may_use_teliti(self, user: models.Model) -> bool:
        return user.active and user.has_group("account.group_account_invoice")

    def _stored_answer(self, question: Question) -> str:
        answer = (self.replies or {}).get(question.text)
        if answer is None or (question.options and answer not in question.options):
            raise NeedsAnswer(question)
        return answer

    def _log(self, kind: str, detail: str, **values: Any) -> None:
        line = self._log_line(kind, detail, **values)
        attempt = scope.attempt.get()
        if attempt and attempt.run == self:
            attempt.lines.append(line)
        else:
            self._write_log([line])

    def _log_line(self, kind: str, detail: str, **values: Any) -> dict[str, Any]:
        # PostgreSQL stores neither NUL nor half of a surrogate pair, and an error's text may hold either.
        storable = detail[:LONGEST_DETAIL].replace("\0", "").encode(errors="replace").decode()
        return {"run_id": self.id, "user_id": self.env.uid, "kind": kind, "detail": storable, **values}

    def _write_log(self, lines: list[dict[str, Any]]) -> None:
        if lines:
            if {line.get("name") for line in lines} & self.env["teliti.tools"]._private_tools():
                self._amend(private=True)
            self.env["teliti.event"]._enter(lines)
            self._announce()

    def _change(self, **values: Any) -> None:
        self._amend(**values)
        self._announce()

    def _announce(self) -> None:
        self.sudo().user_id._bus_send("teliti.run", {"id": self.id})

    def _end(self, ending: Ending) -> None:
        """Store how the run ended, or what it now waits for."""
        ending = {"question": False} | ending
        pending = self.sudo().approval_ids.filtered(lambda approval: approval.state == "pending")
        if pending and ending["state"] == "done":
            ending |= {"state": "needs_approval", "answer": ending["answer"] + pending._missing_approver_note()}
        self._change(**ending)
        if ending["state"] == "needs_input":
            self._log("question", ending["question"]["text"])
        elif ending["state"] != "needs_approval":
            status = "ok" if ending["state"] == "done" else "stopped"
            self._log("end", ending["answer"], name=ending["state"], status=status)
