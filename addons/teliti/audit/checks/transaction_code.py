"""An invoice's e-Faktur transaction code agrees with its tax."""

from odoo.tools import SQL

from teliti_verifiers.ledger.faktur import CODES, check_code, disagreement
from teliti_verifiers.ledger.rates import NILAI_LAIN_FROM

from ..check import PpnCheck, Words, dated


class TransactionCode(PpnCheck):
    code = "transaction_code"
    rule = check_code
    finds = ("code-differs",)

    def skipped(self) -> Words | None:
        if "l10n_id_kode_transaksi" not in self.env["account.move"]._fields:
            return "e-Faktur is not installed.", "e-Faktur tidak terpasang."
        return super().skipped()

    def candidates(self) -> SQL:
        # An export needs no faktur, so its code is merely the default.
        at_home = SQL(
            "NOT EXISTS (SELECT FROM res_partner WHERE id = move.commercial_partner_id AND country_id != %s)",
            self.company.account_fiscal_country_id.id,
        )
        return self.with_tax(
            [
                (
                    key,
                    SQL(
                        "move.move_type = 'out_invoice' AND move.l10n_id_kode_transaksi = ANY(%s) AND %s AND %s",
                        [code for code in CODES if disagreement(code, tax)],
                        dated(NILAI_LAIN_FROM),
                        SQL("TRUE") if tax.percent else at_home,
                    ),
                )
                for key, tax in self.taxes()
            ]
        )
