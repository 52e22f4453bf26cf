"""PPN has the rate of the document's date."""

import datetime

from odoo.tools import SQL

from teliti_verifiers.ledger.rates import PERIODS
from teliti_verifiers.ledger.tax import check_ppn, is_lawful

from ..check import PpnCheck, dated


class PpnRate(PpnCheck):
    code = "ppn_rate"
    rule = check_ppn
    finds = ("rate-wrong-for-date",)

    def candidates(self) -> SQL:
        ends = [*(period.start for period in PERIODS[1:]), datetime.date.max]
        return self.with_tax(
            [
                (key, dated(period.start, end))
                for key, tax in self.taxes()
                for period, end in zip(PERIODS, ends, strict=True)
                if not is_lawful(tax, period)
            ]
        )
