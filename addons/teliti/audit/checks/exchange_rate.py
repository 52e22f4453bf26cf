"""No foreign currency is booked at the rate of 1 that Odoo takes where it has none."""

from odoo.tools import SQL

from teliti_verifiers.ledger.balance import check_balance

from ..check import EntryCheck


class ExchangeRate(EntryCheck):
    code = "exchange_rate"
    rule = check_balance
    finds = ("exchange-rate-missing",)

    def candidates(self) -> SQL:
        at_par = "line.currency_id != %s AND line.balance != 0 AND line.amount_currency = line.balance"
        return self.with_line(SQL(at_par, self.company.currency_id.id))
