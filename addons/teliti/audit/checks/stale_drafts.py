"""No draft is left lying."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from odoo.tools import SQL

from teliti_verifiers.ledger.faults import Fault

from ..check import Check, Found, Row, dated

DAYS = 30
STALE = Fault(
    "stale-draft",
    f"It is still a draft, more than {DAYS} days after its date.",
    f"Masih berupa draft, lebih dari {DAYS} hari setelah tanggalnya.",
    severity="warning",
)


class StaleDrafts(Check):
    code = "stale_drafts"

    def candidates(self) -> SQL:
        old = dated(date.min, before=self.today - timedelta(DAYS))
        return SQL("SELECT id FROM account_move move WHERE %s AND %s", self.in_scope(("draft",)), old)

    def judge(self, rows: Sequence[Row]) -> Iterator[Found]:
        return (Found(STALE, row["id"]) for row in rows)
