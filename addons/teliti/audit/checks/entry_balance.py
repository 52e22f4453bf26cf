"""Each entry balances, has lines, and each line's balance is its debit less its credit."""

from odoo.tools import SQL

from teliti_verifiers.ledger.balance import check_balance

from ..check import EntryCheck


class EntryBalance(EntryCheck):
    code = "entry_balance"
    rule = check_balance
    finds = ("unbalanced", "line-inconsistent", "no-lines")

    def candidates(self) -> SQL:
        return SQL(
            """SELECT move.id FROM account_move move LEFT JOIN (
                SELECT move_id FROM account_move_line line WHERE %s AND account_id IS NOT NULL GROUP BY move_id
                HAVING sum(balance) = 0 AND bool_and(COALESCE(balance, 0) = COALESCE(debit, 0) - COALESCE(credit, 0))
            ) sound ON sound.move_id = move.id
            WHERE %s AND sound.move_id IS NULL""",
            *(self.in_range("line.move_id"), self.in_scope()),
        )
