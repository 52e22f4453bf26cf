"""Finding a conversation: in the user's list, by its words, or by the record that it is about."""

from typing import Any

from odoo import api, models
from odoo.exceptions import UserError
from odoo.fields import Domain

from .teliti_conversation import UNFINISHED, WORKING, containing, one_line

MOST_LISTED = 1000
LEAD_IN = 20
# Programs, the Confirm button and routines each open a conversation too, in which nobody has said anything.
IN_WORDS = Domain("call", "=", False) & Domain("version_id", "=", False)


def excerpt(run: models.Model, words: list[str]) -> str:
    """From shortly before the first of the words that the request, or else its answer, has."""
    for text in (run.text, run.answer or ""):
        if places := [place for word in words if (place := text.lower().find(word.lower())) >= 0]:
            start = text.rfind(" ", 0, max(min(places) - LEAD_IN, 0)) + 1
            return one_line(f"…{text[start:]}" if start else text)
    return one_line(run.text)


class TelitiConversation(models.Model):
    _inherit = "teliti.conversation"

    @api.model
    @api.readonly
    def read_list(self, words: str = "", limit: int = 30) -> dict[str, Any]:
        """The user's conversations that have all the words, the one last asked in first."""
        self = self.sudo(False)
        wanted, limit = self._search_words(words), min(self._whole_number(limit), MOST_LISTED)
        having = Domain.AND(Domain("run_ids", "any", containing(word)) for word in wanted)
        groups = self.env["teliti.run"]._read_group(
            self._own_runs(having) & IN_WORDS,
            ["conversation_id"],
            ["id:min", "id:max", "create_date:max"],
            order="id:max desc",
            limit=limit + 1,
        )
        listed = groups[:limit]
        conversations = self.browse(group[0].id for group in listed)
        firsts = self.env["teliti.run"].browse(group[1] for group in listed)
        statuses, matches = conversations._statuses(), conversations._matches(wanted)
        rows = [
            {
                "id": conversation.id,
                "title": one_line(first.text),
                "date": date,
                "messages": conversation.last_number,
                "company": len(self.env.companies) > 1 and conversation.company_id.name,
                "status": statuses.get(conversation.id, False),
                "match": matches.get(conversation.id, False),
            }
            for conversation, first, (*_ids, date) in zip(conversations, firsts, listed, strict=True)
        ]
        return {"rows": rows, "more": limit < min(len(groups), MOST_LISTED)}

    @api.model
    @api.readonly
    def latest_about(self, res_model: str | bool = False, res_id: int = 0) -> dict[str, Any]:
        """The conversation of the user's latest run about a record, or about none."""
        self = self.sudo(False)
        if res_model and not (isinstance(res_model, str) and res_model in self.env):
            raise UserError(self.env._("The record that you asked from does not exist."))
        about = Domain("res_model", "=", res_model or False)
        if res_model:
            about &= Domain("res_id", "=", self._whole_number(res_id))
        if res_model == "account.move":
            about |= Domain("move_ids", "in", [res_id])
        else:
            about &= Domain("company_id", "=", self.env.company.id) & Domain("call", "=", False)
        run = self.env["teliti.run"].search(self._own_runs() & about, limit=1)
        return {"id": run.conversation_id.id, "run_id": run.id, "in_words": not (run.call or run.version_id)}

    def _own_runs(self, conversations: Domain = Domain.TRUE) -> Domain:
        return Domain("user_id", "=", self.env.uid) & Domain("conversation_id", "in", self._search(conversations))

    def _statuses(self) -> dict[int, str]:
        """Of several, the one that is most news."""
        unfinished = [("conversation_id", "in", self.ids), ("state", "in", UNFINISHED)]
        runs = self.env["teliti.run"].search_fetch(unfinished, ["conversation_id", "state"], order="id")
        waiting = {run.conversation_id.id: run.state for run in runs}
        working = {run.conversation_id.id: "working" for run in runs if run.state in WORKING}
        return waiting | dict.fromkeys(self._unread(), "unread") | working

    def _matches(self, words: list[str]) -> dict[int, dict[str, Any]]:
        """In each, the latest message that has all the words, or else one of them."""
        if not words:
            return {}
        runs = self.env["teliti.run"]
        best: dict[models.Model, int] = {}
        for joined in (Domain.OR, Domain.AND):
            domain = Domain("conversation_id", "in", self.ids) & joined(map(containing, words))
            best |= dict(runs._read_group(domain, ["conversation_id"], ["id:max"]))
        found = runs.browse(best.values())
        return {run.conversation_id.id: {"number": run.number, "text": excerpt(run, words)} for run in found}
