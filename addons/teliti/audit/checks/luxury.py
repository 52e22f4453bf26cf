"""The tax called "12%" is for luxury goods, and is easily picked for ordinary ones."""

from odoo.tools import SQL

from teliti_verifiers.ledger.faktur import check_luxury, is_luxury_rate
from teliti_verifiers.ledger.rates import NILAI_LAIN_FROM

from ..check import PpnCheck, dated


class Luxury(PpnCheck):
    code = "luxury"
    rule = check_luxury
    finds = ("luxury-without-ppnbm",)

    def candidates(self) -> SQL:
        return self.with_tax([(key, dated(NILAI_LAIN_FROM)) for key, tax in self.taxes() if is_luxury_rate(tax)])
