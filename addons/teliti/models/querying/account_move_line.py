"""PPN's journal items, as a field that a source's filter can use."""

from typing import Any

from odoo import fields, models
from odoo.fields import Domain

from ...books.taxes import PpnTaxes


class AccountMoveLine(models.Model):
    _inherit = "account.move.line"

    teliti_is_ppn = fields.Boolean("Is PPN", compute="_compute_teliti_is_ppn", search="_search_teliti_is_ppn")

    def _compute_teliti_is_ppn(self) -> None:
        parts = self._teliti_ppn_parts(self.tax_line_id)
        for line in self:
            line.teliti_is_ppn = line.tax_repartition_line_id in parts

    def _search_teliti_is_ppn(self, operator: str, value: Any) -> Any:
        if operator != "in":
            return NotImplemented
        taxes = self.env["account.tax"].with_context(active_test=False)
        taxes = taxes.search(taxes._check_company_domain(self.env.companies))
        return Domain("tax_repartition_line_id", "in", self._teliti_ppn_parts(taxes).ids)

    def _teliti_ppn_parts(self, taxes: models.Model) -> models.Model:
        """As in the recap, what a Pemungut remits is not taken off."""
        charts = {company: PpnTaxes(company) for company in self.env.companies}
        ppn = taxes.filtered(lambda tax: any(chart.is_ppn(tax) for chart in charts.values()))
        return ppn.repartition_line_ids.filtered(lambda part: part.account_id and part.factor > 0)
