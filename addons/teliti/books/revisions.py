"""A draft that Teliti made, and that nobody has touched since, may be written anew."""

from typing import Any

from odoo import Command, models

from .desk import Desk
from .documents import move_by_id


def own_draft(desk: Desk, document_id: int, *move_types: str) -> models.Model:
    move = move_by_id(desk, document_id)
    move.check_access("write")
    if move.state != "draft":
        desk.refuse(
            f"{move.display_name} is no longer a draft, so I do not change it. Use its form for that.",
            f"{move.display_name} bukan draft lagi, jadi tidak saya ubah. Lakukan itu di formulirnya.",
        )
    own = [("user_id", "=", desk.env.uid), ("move_ids", "in", move.ids), ("drafted", "!=", False)]
    digests = [run.drafted.get(str(move.id)) for run in desk.env["teliti.run"].search(own)]
    if move.move_type not in move_types or move.company_id != desk.env.company or move._teliti_digest() not in digests:
        desk.refuse(
            "I change only a draft that I made for you, and that nobody has edited since. Use its form for that.",
            "Saya hanya mengubah draft buatan saya untuk Anda yang belum disunting. Lakukan itu di formulirnya.",
        )
    return move


def store(draft: models.Model, values: dict[str, Any], lines: str) -> models.Model:
    """Create the document, or replace all of `draft`. `lines` names the field that holds the new lines."""
    if not draft:
        return draft.create(values)
    draft.write(values | {lines: [*map(Command.delete, draft[lines].ids), *values[lines]]})
    return draft


def note_drafted(desk: Desk, move: models.Model) -> None:
    desk.run._amend(drafted=(desk.run.sudo().drafted or {}) | {str(move.id): move._teliti_digest()})
