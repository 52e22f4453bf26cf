"""What Teliti worked on was not cut into pieces that each stay under the limit."""

from collections.abc import Iterator, Sequence

from odoo.tools import SQL

from teliti_verifiers.ledger.faults import Fault

from ...books.stored import decimal
from ..check import Found, Row
from .unapproved import AgentCheck

DAYS = 3


class SplitPostings(AgentCheck):
    code = "split_postings"
    whole = True

    def candidates(self) -> SQL:
        """Pieces have one kind and one partner or, with no partner, the same accounts. A day's last one is reported."""
        return SQL(
            """SELECT id, bound, together, pieces FROM (
                SELECT id, company_id, state, date, bound, sum(abs(amount_total_signed)) OVER near AS together,
                    count(*) OVER near AS pieces, max(id) OVER (PARTITION BY move_type, party, day) AS last
                FROM (
                    SELECT *, COALESCE(invoice_date, date) AS day, CASE WHEN commercial_partner_id IS NULL THEN (
                        SELECT array_agg(DISTINCT account_id) FROM account_move_line WHERE move_id = posting.id
                    ) ELSE ARRAY[-commercial_partner_id] END AS party
                    FROM (%s) posting WHERE approved IS NULL AND abs(amount_total_signed) <= bound
                ) piece
                WINDOW near AS (PARTITION BY move_type, party ORDER BY day RANGE make_interval(days => %s) PRECEDING)
            ) move WHERE id = last AND together > bound AND %s""",
            *(self.postings(), DAYS - 1, self.in_scope()),
        )

    def judge(self, rows: Sequence[Row]) -> Iterator[Found]:
        for row in rows:
            count, together, limit = row["pieces"], self.money(row["together"]), self.money(row["bound"])
            fault = Fault(
                "split",
                f"It is one of {count} like documents within {DAYS} days that Teliti worked on. Each is within the"
                f" limit of {limit}, but together they come to {together}.",
                f"Ini salah satu dari {count} dokumen sejenis dalam {DAYS} hari yang dikerjakan Teliti. Masing-masing"
                f" dalam batas {limit}, tetapi jumlahnya {together}.",
                severity="warning",
                expected=decimal(row["bound"]),
                found=decimal(row["together"]),
            )
            yield Found(fault, row["id"])
