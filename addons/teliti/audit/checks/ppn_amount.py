"""Booked PPN is its base times its rate."""

import json

from odoo.tools import SQL

from teliti_verifiers.ledger.tax import TOLERANCE, check_ppn

from ..check import PpnCheck


class PpnAmount(PpnCheck):
    code = "ppn_amount"
    rule = check_ppn
    finds = ("tax-differs",)

    def candidates(self) -> SQL:
        """The bounds are a little under the rule's own tolerance."""
        rates = [
            {
                "listed": key,
                "tax": tax.id,
                "adds": str(sum(share for share in tax.shares if share > 0) * (tax.percent or 0) / 100),
                "takes": str(sum(share for share in tax.shares if share < 0) * (tax.percent or 0) / 100),
            }
            for key, tax in self.taxes()
        ]
        return SQL(
            """SELECT DISTINCT move.id FROM (
                SELECT move_id, sum(bases) AS bases, greatest(abs(sum(adds)), abs(sum(takes))) AS gap FROM (
                    SELECT line.move_id, rate.tax, 1 AS bases,
                        line.balance * rate.adds AS adds, line.balance * rate.takes AS takes
                    FROM account_move_line line
                    JOIN account_move_line_account_tax_rel rel ON rel.account_move_line_id = line.id
                    JOIN jsonb_to_recordset(%(rates)s) AS rate(listed int, tax int, adds numeric, takes numeric)
                        ON rate.listed = rel.account_tax_id
                    WHERE %(lines)s AND line.display_type != 'rounding'
                    UNION ALL
                    SELECT line.move_id, line.tax_line_id, 0,
                        CASE WHEN part.factor_percent > 0 THEN -line.balance ELSE 0 END,
                        CASE WHEN part.factor_percent > 0 THEN 0 ELSE -line.balance END
                    FROM account_move_line line
                    LEFT JOIN account_tax_repartition_line part ON part.id = line.tax_repartition_line_id
                    WHERE %(lines)s AND line.tax_line_id = ANY(%(taxes)s) AND line.display_type != 'rounding'
                ) parts GROUP BY move_id, tax HAVING greatest(abs(sum(adds)), abs(sum(takes))) > %(least)s
            ) gaps
            JOIN account_move move ON move.id = gaps.move_id
            JOIN res_currency currency ON currency.id = move.currency_id
            WHERE %(moves)s AND (
                move.move_type = 'entry' OR move.currency_id = %(home)s
                OR gap * COALESCE(move.invoice_currency_rate, 1) > (bases + 1) * currency.rounding
            )""",
            rates=json.dumps(rates),
            taxes=[rate["tax"] for rate in rates],
            least=(TOLERANCE - self.currency.unit if self.currency.code == "IDR" else self.currency.unit / 2),
            home=self.company.currency_id.id,
            lines=self.in_range("line.move_id"),
            moves=self.in_scope(),
        )
