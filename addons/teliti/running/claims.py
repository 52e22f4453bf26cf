"""What keeps runs that book side by side from each other.

A transaction sees the books as they stood when it began, so the duplicate check misses a draft that is being made at
the same moment. Two such drafts write the same claim. One of them then conflicts, is tried again, and sees the other.
"""

from odoo import models
from odoo.sql_db import BaseCursor


def stake(drafts: models.Model) -> None:
    """An invoice or bill can repeat only its partner's, and a journal entry only one of its day."""
    names = {
        f"{move.company_id.id} {move.move_type} {move.commercial_partner_id.id if move.is_invoice() else move.date}"
        for move in drafts
    }
    drafts.env.cr.execute(
        """INSERT INTO teliti_claim (name) SELECT unnest(%s::text[])
        ON CONFLICT (name) DO UPDATE SET name = excluded.name""",
        [sorted(names)],
        log_exceptions=False,
    )


def take_turn(cr: BaseCursor, *, alone: bool) -> None:
    """As a transaction's first statement, so that it sees all that it waited for. Alone, it loses to no other run."""
    cr.execute(f"LOCK teliti_claim IN {'SHARE ROW' if alone else 'ROW'} EXCLUSIVE MODE", log_exceptions=False)
