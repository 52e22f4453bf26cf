"""Runs that follow up on each other, and what their user does with them: read on, look one up, or remove them."""

from typing import Any, Self

from odoo import api, fields, models
from odoo.exceptions import AccessError, UserError
from odoo.fields import Domain
from odoo.tools import escape_psql

PAGE = 20
MOST_OFFERED = 8
LONGEST_SEARCH = 200
LONGEST_TITLE = 120
WORKING = ("queued", "running")
UNFINISHED = (*WORKING, "needs_input", "needs_approval")


def containing(word: str) -> Domain:
    """The runs that have it in their request or answer."""
    return Domain("text", "ilike", escape_psql(word)) | Domain("answer", "ilike", escape_psql(word))


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_TITLE else f"{line[:LONGEST_TITLE]}…"


class TelitiConversation(models.Model):
    _name = "teliti.conversation"
    _inherit = "teliti.sealed"
    _description = "Teliti Conversation"
    _order = "id desc"

    user_id = fields.Many2one("res.users", required=True, index=True, ondelete="restrict")
    company_id = fields.Many2one("res.company", required=True, ondelete="restrict")
    res_model = fields.Char("Record Model")
    res_id = fields.Integer("Record ID")
    run_ids = fields.One2many("teliti.run", "conversation_id", "Runs")
    last_number = fields.Integer("Messages")
    last_seen = fields.Integer(help="The log line up to which its user has seen the answers.")
    removed = fields.Boolean(help="Nobody can open it or its files. Its runs stay in the audit log.")

    def _compute_display_name(self) -> None:
        """Not its title, because Odoo shows the name to whoever may read one of its runs."""
        for conversation in self:
            conversation.display_name = self.env._("Conversation %s", conversation.id)

    @api.readonly
    def read_messages(self, first: int = 0, last: int = 0) -> dict[str, Any] | bool:
        """The latest page of those numbered `first` to `last`, where 0 is no bound. False if it is out of reach."""
        if not (conversation := self._within_reach()):
            return False
        domain = Domain("conversation_id", "=", conversation.id)
        if self._whole_number(first):
            domain &= Domain("number", ">=", first)
        if self._whole_number(last):
            domain &= Domain("number", "<=", last)
        runs = self.env["teliti.run"].search(domain, limit=PAGE)
        return {"runs": [run._for_panel() for run in runs[::-1]], "unread": conversation._unread().get(self.id, 0)}

    @api.readonly
    def find_messages(self, words: str = "") -> list[dict[str, Any]]:
        """The message with this number, or else the latest that have these words."""
        wanted = self._search_words(words)
        domain = Domain.AND(map(containing, wanted))
        if len(wanted) == 1 and wanted[0].isdecimal():
            domain = Domain("number", "=", min(int(wanted[0]), 2**31 - 1))
        domain &= Domain("conversation_id", "in", self._within_reach().ids)
        runs = self.env["teliti.run"].search(domain, limit=MOST_OFFERED)
        return [{"number": run.number, "text": one_line(run.text), "tool": run._called_tool()} for run in runs]

    def mark_seen(self, line: int) -> bool:
        """`line` is the `unread` that came with the messages, so an answer that arrived since is still new."""
        conversation = self._within_reach()
        seen = min(self._whole_number(line), conversation._unread().get(self.id, 0))
        if seen > conversation.last_seen:
            conversation._amend(last_seen=seen)
        return True

    def remove(self) -> bool:
        """Hide it for good, and cancel what is unfinished in it. A second call changes nothing."""
        if not (conversation := self._within_reach()):
            if self.sudo().search_count([("id", "=", self.id), ("user_id", "=", self.env.uid), ("removed", "=", True)]):
                return True
            raise AccessError(self.env._("You can only remove your own conversations, in their company."))
        for run in self.env["teliti.run"].search([("conversation_id", "=", self.id), ("state", "in", UNFINISHED)]):
            run.cancel()
        conversation._amend(removed=True)
        self.env.user._bus_send("teliti.conversation", {"id": self.id})
        return True

    def _within_reach(self) -> Self:
        self.ensure_one()
        return self.sudo(False).search([("id", "=", self._whole_number(self.id))])

    def _last_run(self) -> models.Model:
        return self.env["teliti.run"].search([("conversation_id", "in", self.ids)], limit=1)

    def _unread(self) -> dict[int, int]:
        """By conversation, the log line of an answer that is new. The worker thus never writes a conversation's row."""
        news = [("run_id.conversation_id", "in", self.ids), ("kind", "in", ("end", "question", "approval"))]
        latest = self.env["teliti.event"]._read_group(news, ["run_id.conversation_id"], ["id:max"])
        return {conversation.id: line for conversation, line in latest if line > conversation.last_seen}

    def _search_words(self, words: object) -> list[str]:
        if isinstance(words, str) and not words.strip():
            return []
        return self.env["teliti.run"]._checked_text(words, LONGEST_SEARCH).split()

    def _whole_number(self, value: object) -> int:
        if type(value) is not int or not 0 <= value < 2**31:
            raise UserError(self.env._("Teliti needs a whole number here."))
        return value
