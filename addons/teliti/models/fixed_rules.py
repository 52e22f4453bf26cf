"""During a run nothing is deleted and no posted entry is edited, whichever addon's tool tries, with sudo() or not."""

from typing import Any, Self

from odoo import api, models

from ..running import scope

# Odoo deletes these by itself in the course of ordinary work. A draft's lines are replaced as it is edited.
_DISPOSABLE = ("account.move.line", "mail.followers", "mail.mail", "mail.notification")
# Odoo writes these on a posted entry when something happens around it.
_NOT_THE_ENTRY = {
    "full_reconcile_id",
    "made_sequence_gap",
    "matched_payment_ids",
    "matching_number",
    "message_main_attachment_id",
}


def _stores(records: models.BaseModel, vals: dict[str, Any]) -> bool:
    """Odoo also sets flags that live only in the cache, such as on an entry that it copies."""
    fields = (records._fields.get(name) for name in vals.keys() - _NOT_THE_ENTRY)
    return any(field and (field.store or field.inverse) for field in fields)


def _check_deletion(records: models.BaseModel) -> None:
    attempt = scope.tool_at_work()
    if attempt and records and not records._transient and records._name not in _DISPOSABLE:
        attempt.refuse("no_deletion", attempt.run._say("Teliti deletes nothing.", "Teliti tidak menghapus apa pun."))


def _check_edit(moves: models.Model) -> None:
    attempt = scope.tool_at_work()
    if attempt and (posted := moves.filtered(lambda move: move.state == "posted")):
        name = posted[0].name
        reason = attempt.run._say(
            f"{name} is posted, and Teliti edits no posted entry.",
            f"{name} sudah diposting, dan Teliti tidak mengubah jurnal yang sudah diposting.",
        )
        attempt.refuse("no_posted_edit", reason)


class Base(models.AbstractModel):
    _inherit = "base"

    def unlink(self) -> bool:
        _check_deletion(self)
        return super().unlink()


class AccountMove(models.Model):
    _inherit = "account.move"

    def write(self, vals: dict[str, Any]) -> bool:
        if _stores(self, vals):
            _check_edit(self)
        return super().write(vals)

    def unlink(self) -> bool:
        _check_deletion(self)
        return super().unlink()


class AccountMoveLine(models.Model):
    _inherit = "account.move.line"

    @api.model_create_multi
    def create(self, vals_list: list[dict[str, Any]]) -> Self:
        _check_edit(self._teliti_moves(vals_list))
        return super().create(vals_list)

    def write(self, vals: dict[str, Any]) -> bool:
        if _stores(self, vals):
            _check_edit(self._teliti_moves([vals]))
        return super().write(vals)

    def unlink(self) -> bool:
        _check_edit(self.move_id)
        return super().unlink()
