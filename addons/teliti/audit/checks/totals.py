"""The totals stored on a document are those of its lines."""

from odoo.tools import SQL

from teliti_verifiers.ledger.balance import TAX_ROLES, UNTAXED_ROLES, check_balance

from ..check import EntryCheck


class Totals(EntryCheck):
    code = "totals"
    rule = check_balance
    finds = ("total-stale",)

    def candidates(self) -> SQL:
        return SQL(
            """SELECT move.id FROM account_move move JOIN (
                SELECT move_id, sum(debit) AS debit, bool_and(currency_id = %(home)s) AS at_home,
                    sum(amount_currency) FILTER (WHERE display_type = 'payment_term') AS owed,
                    sum(amount_currency) FILTER (WHERE display_type IN %(counted)s) AS total,
                    sum(balance) FILTER (WHERE display_type IN %(counted)s) AS signed,
                    sum(amount_currency) FILTER (
                        WHERE display_type IN %(tax)s OR (display_type = 'rounding' AND tax_line_id IS NOT NULL)
                    ) AS tax
                FROM account_move_line line WHERE %(lines)s GROUP BY move_id
            ) sums ON sums.move_id = move.id,
            LATERAL (
                SELECT CASE WHEN move_type IN ('out_invoice', 'out_receipt', 'in_refund') THEN -1 ELSE 1 END AS sign
            ) side
            WHERE %(moves)s AND CASE WHEN move_type = 'entry' THEN
                amount_total_signed IS DISTINCT FROM debit
                OR (at_home AND amount_total IS DISTINCT FROM debit)
            ELSE
                (sign * amount_total, sign * amount_total, sign * amount_tax, amount_untaxed, -amount_total_signed)
                IS DISTINCT FROM (
                    COALESCE(total, 0), -COALESCE(owed, 0), COALESCE(tax, 0), amount_total - amount_tax,
                    COALESCE(signed, 0)
                )
            END""",
            counted=(*UNTAXED_ROLES, *TAX_ROLES, "rounding"),
            tax=TAX_ROLES,
            home=self.company.currency_id.id,
            lines=self.in_range("line.move_id"),
            moves=self.in_scope(),
        )
