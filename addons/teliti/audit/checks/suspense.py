"""Suspense accounts hold nothing."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from odoo.tools import SQL

from teliti_verifiers.ledger.faults import Fault
from teliti_verifiers.ledger.stored import ZERO

from ..check import Check, Found, Row


class Suspense(Check):
    code = "suspense"
    whole = True

    def candidates(self) -> SQL:
        """One row for each account, with the entry since which its balance has not been nil."""
        journals = self.env["account.journal"].with_context(active_test=False)
        journals = journals.search(journals._check_company_domain(self.company))
        accounts = journals.suspense_account_id | self.company.account_journal_suspense_account_id
        return SQL(
            """SELECT account_id AS id, move_id, total::text FROM (
                SELECT DISTINCT ON (account_id) * FROM (
                    SELECT account_id, move_id, date, sum(sum(balance)) OVER (PARTITION BY account_id) AS total,
                        sum(sum(balance)) OVER (PARTITION BY account_id ORDER BY date, move_id) - sum(balance) AS before
                    FROM account_move_line WHERE account_id = ANY(%s) AND company_id = %s AND parent_state = 'posted'
                    GROUP BY account_id, date, move_id
                ) running WHERE before = 0 AND total != 0 ORDER BY account_id, date DESC, move_id DESC
            ) since JOIN account_move move ON move.id = since.move_id WHERE %s""",
            *(accounts.ids, self.company.id, self.in_scope()),
        )

    def judge(self, rows: Sequence[Row]) -> Iterator[Found]:
        for row in rows:
            code, total = self.env["account.account"].browse(row["id"]).code, Decimal(row["total"])
            fault = Fault(
                "suspense-balance",
                f"The suspense account {code} holds {self.money(total)}, and has not been cleared since this entry.",
                f"Akun perantara {code} bersaldo {self.money(total)}, dan belum nihil sejak jurnal ini.",
                severity="warning",
                expected=ZERO,
                found=total,
            )
            yield Found(fault, row["move_id"], subject=str(row["id"]))
