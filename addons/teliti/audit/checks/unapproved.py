"""What Teliti worked on was not posted above the limit without approval."""

from collections.abc import Iterator, Sequence

from odoo.tools import SQL

from teliti_verifiers.ledger.faults import Fault

from ...books.stored import decimal
from ..check import Check, Found, Row


class AgentCheck(Check):
    def postings(self) -> SQL:
        """The posted entries that a run created or was asked to post, with the `bound` and the total `approved`.

        The bound is the limit as it was at the posting, or today's for an entry that was posted past the ORM.
        """
        return SQL(
            """SELECT entry.*, COALESCE((
                    SELECT "limit" FROM teliti_posting WHERE move_id = entry.id ORDER BY id DESC LIMIT 1
                ), %s) AS bound, (
                    SELECT max(company_total) FROM teliti_approval WHERE move_id = entry.id AND state = 'approved'
                ) AS approved
            FROM account_move entry
            WHERE company_id = %s AND state = 'posted' AND id IN (SELECT move_id FROM teliti_run_move_rel)""",
            *(self.company.teliti_limit, self.company.id),
        )


class Unapproved(AgentCheck):
    code = "unapproved"

    def candidates(self) -> SQL:
        return SQL(
            """SELECT id, greatest(bound, approved) AS allowed, approved FROM (%s) move WHERE %s AND greatest(
                abs(amount_total_signed), (SELECT sum(debit) FROM account_move_line WHERE move_id = move.id)
            ) > greatest(bound, approved)""",
            *(self.postings(), self.in_scope()),
        )

    def judge(self, rows: Sequence[Row]) -> Iterator[Found]:
        """By what was booked. The approval rule also converts at the company's rate, which may since have changed."""
        for move, row in zip(self.env["account.move"].browse(row["id"] for row in rows), rows, strict=True):
            total = move.company_currency_id.round(move._teliti_larger_side({at: at.balance for at in move.line_ids}))
            if move.company_currency_id.compare_amounts(total, row["allowed"]) <= 0:
                continue
            shown, allowed = self.money(total), self.money(row["allowed"])
            words = (
                (f"only {allowed} was approved", f"yang disetujui hanya {allowed}")
                if row["approved"] == row["allowed"]
                else (f"the limit is {allowed} and nobody approved it", f"batasnya {allowed} dan tidak ada persetujuan")
            )
            fault = Fault(
                "unapproved",
                f"Teliti worked on it and it is posted at {shown}, though {words[0]}.",
                f"Dikerjakan Teliti dan diposting sebesar {shown}, padahal {words[1]}.",
                expected=decimal(row["allowed"]),
                found=decimal(total),
            )
            yield Found(fault, move.id)
