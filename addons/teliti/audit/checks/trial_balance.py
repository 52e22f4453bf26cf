"""Each journal and the trial balance add up in each month, going by the lines alone, as Odoo's reports do."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from odoo.tools import SQL

from teliti_agent.accounting.dates import spell_month
from teliti_verifiers.ledger.balance import check_sides

from ..check import Check, Found, Row, Words


class TrialBalance(Check):
    code = "trial_balance"
    whole = True

    def candidates(self) -> SQL:
        """Amounts come as text, because Odoo would turn them into floats."""
        return SQL(
            """SELECT to_char(month, 'YYYYMM')::int AS id, month,
                json_agg(json_build_array(journal_id, debit::text, credit::text)) AS journals
            FROM (
                SELECT date_trunc('month', date)::date AS month, journal_id,
                    COALESCE(sum(debit), 0) AS debit, COALESCE(sum(credit), 0) AS credit
                FROM (
                    SELECT date, journal_id, sum(debit) AS debit, sum(credit) AS credit FROM account_move_line
                    WHERE company_id = %s AND parent_state = 'posted'
                        AND date >= %s AND date < date_trunc('month', %s::timestamp) + interval '1 month'
                    GROUP BY date, journal_id
                ) days GROUP BY 1, 2
            ) journals GROUP BY month HAVING bool_or(debit != credit)""",
            *(self.company.id, self.period.first.replace(day=1), self.period.last),
        )

    def judge(self, rows: Sequence[Row]) -> Iterator[Found]:
        for row in rows:
            sides = {journal: (Decimal(debit), Decimal(credit)) for journal, debit, credit in row["journals"]}
            for key, (debit, credit) in sides.items():
                name = self.env["account.journal"].browse(key).name or "-"
                yield from self._sides(row, key, (f"The journal {name}", f"Jurnal {name}"), debit, credit)
            debit, credit = (sum(side, Decimal(0)) for side in zip(*sides.values(), strict=True))
            yield from self._sides(row, 0, ("The trial balance", "Neraca saldo"), debit, credit)

    def _sides(self, row: Row, journal_id: int, what: Words, debit: Decimal, credit: Decimal) -> Iterator[Found]:
        month, unit = row["month"], self.currency.unit
        for fault in check_sides(debit.quantize(unit), credit.quantize(unit), self.currency):
            fault = replace(
                fault,
                rule="trial-unbalanced" if journal_id == 0 else "journal-unbalanced",
                english=f"{what[0]} does not balance in {spell_month(month, 'en')}. {fault.english}",
                indonesian=f"{what[1]} tidak seimbang pada {spell_month(month, 'id')}. {fault.indonesian}",
            )
            yield Found(fault, None, f"{journal_id}/{row['id']}", month, journal_id)
