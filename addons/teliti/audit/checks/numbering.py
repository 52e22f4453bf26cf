"""Posted entries are numbered without gaps. As on Odoo's dashboard, a cancelled entry leaves one."""

from collections.abc import Iterator, Sequence

from odoo.tools import SQL

from teliti_verifiers.ledger.faults import Fault

from ..check import Check, Found, Row


class Numbering(Check):
    code = "numbering"
    whole = True

    def candidates(self) -> SQL:
        """Branches share a journal's numbers, so all companies are counted through."""
        return SQL(
            """SELECT id, sequence_number - previous - 1 AS missing, previous FROM (
                SELECT id, company_id, state, date, sequence_number, lag(sequence_number) OVER (
                    PARTITION BY journal_id, sequence_prefix COLLATE "C" ORDER BY sequence_number
                ) AS previous
                FROM account_move WHERE state = 'posted' AND sequence_number > 0
            ) move WHERE sequence_number > previous + 1 AND %s""",
            self.in_scope(),
        )

    def judge(self, rows: Sequence[Row]) -> Iterator[Found]:
        for row in rows:
            first, last = row["previous"] + 1, row["previous"] + row["missing"]
            numbers = f"{first}" if first == last else f"{first}–{last}"
            fault = Fault(
                "number-gap",
                f"There is a gap before it: no posted entry has the number {numbers}.",
                f"Ada lompatan sebelum jurnal ini: tidak ada jurnal terposting bernomor {numbers}.",
                severity="warning",
            )
            yield Found(fault, row["id"])
