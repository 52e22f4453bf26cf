"""Which of a company's taxes are PPN. Names play no part: the tax called "12%" is the one for luxury goods."""

from decimal import Decimal
from typing import Literal

from odoo import models

from .desk import Desk

Use = Literal["sale", "purchase"]

_TEMPLATES = {"sale": ("tax_ST4", "tax_ST3"), "purchase": ("tax_PT4", "tax_PT3")}
MOST_CHOICES = 8


class PpnTaxes:
    def __init__(self, company: models.Model) -> None:
        self._company = company
        self._chart = company.env["account.chart.template"].with_company(company)
        self._ordinary = self._group("non_luxury_goods")
        self._luxury, self._ppnbm = self._group("luxury_goods"), self._group("stlg")
        self.accounts = {use: self.standard(use).invoice_repartition_line_ids.account_id for use in _TEMPLATES}

    def standard(self, use: str) -> models.Model:
        """The chart's taxes, or the company's default where it keeps a chart of its own."""
        taxes = self._company.env["account.tax"]
        taxes = taxes.union(*filter(None, (self._chart.ref(name, False) for name in _TEMPLATES[use])))
        if taxes or self._company.account_fiscal_country_id.code != "ID":
            return taxes
        return self._company[f"account_{use}_tax_id"]

    def is_ppn(self, tax: models.Model) -> bool:
        """PPnBM shares PPN's accounts, and a withholding tax that was copied from PPN shares its group."""
        if tax.amount_type != "percent" or tax.amount < 0 or self.is_ppnbm(tax):
            return False
        on_ppn_account = tax.invoice_repartition_line_ids.account_id & (
            self.accounts["sale"] | self.accounts["purchase"]
        )
        return bool(on_ppn_account) or tax.tax_group_id in (self._ordinary, self._luxury)

    def is_output(self, tax: models.Model) -> bool:
        """A member of a group of taxes has no use of its own."""
        if tax.type_tax_use == "none":
            return any(account.internal_group == "liability" for account in tax.invoice_repartition_line_ids.account_id)
        return bool(tax.type_tax_use == "sale")

    def is_luxury(self, tax: models.Model) -> bool | None:
        return {self._ordinary: False, self._luxury: True}.get(tax.tax_group_id)

    def is_ppnbm(self, tax: models.Model) -> bool:
        return bool(tax.tax_group_id == self._ppnbm)

    def fitting(self, use: Use, percent: Decimal) -> models.Model:
        """The company's default, else the chart's own, else all other plain PPN taxes of that rate."""
        taxes = self._company.env["account.tax"]
        domain = [("type_tax_use", "=", use), ("amount", "=", float(percent))]
        found = taxes.search([*domain, *taxes._check_company_domain(self._company)]).filtered(self._is_plain)
        return (found & self._company[f"account_{use}_tax_id"]) or (found & self.standard(use))[:1] or found

    def _is_plain(self, tax: models.Model) -> bool:
        parts = tax.invoice_repartition_line_ids.filtered(lambda part: part.repartition_type == "tax")
        return self.is_ppn(tax) and parts.mapped("factor_percent") == [100] and bool(parts.account_id)

    def _group(self, name: str) -> models.Model:
        return self._chart.ref(f"l10n_id_tax_group_{name}", False) or self._company.env["account.tax.group"]


def choose_tax(desk: Desk, use: Use, percent: Decimal) -> models.Model:
    taxes = PpnTaxes(desk.env.company)
    found = taxes.fitting(use, percent)
    kind = desk.say(*(("sales", "penjualan") if use == "sale" else ("purchase", "pembelian")))
    if not found:
        english = f"This needs a {kind} tax for PPN of {percent}% of the price, and Odoo has none that is active."
        indonesian = f"Diperlukan pajak {kind} untuk PPN {percent}% dari harga, tetapi tidak ada yang aktif di Odoo."
        desk.choose(
            f"{english} An accounting manager can add it under Configuration > Taxes, with the PPN account.",
            f"{indonesian} Manajer akuntansi dapat menambahkannya di Konfigurasi > Pajak, dengan akun PPN.",
            {desk.say("It is added: go on", "Sudah ditambahkan: lanjutkan"): True},
        )
        desk.refuse(english, indonesian)
    if len(found) == 1 and (found & taxes.standard(use) or found == desk.env.company[f"account_{use}_tax_id"]):
        return found
    return desk.choose(
        f"Which {kind} tax should carry PPN of {percent}% of the price?",
        f"Pajak {kind} mana yang dipakai untuk PPN {percent}% dari harga?",
        {f"{tax.name} (#{tax.id})": tax for tax in found[:MOST_CHOICES]},
    )


def confirm_fiscal_position(desk: Desk, partner: models.Model, taxes: models.Model) -> None:
    """Odoo's form would swap the tax for this partner, as for an export or a Pemungut."""
    position = desk.env["account.fiscal.position"]._get_fiscal_position(partner)
    if taxes and position and position.map_tax(taxes) != taxes:
        name = partner.display_name
        desk.choose(
            f"{name} has the fiscal position {position.name}, which changes its taxes. I can book only ordinary PPN.",
            f"{name} memakai posisi fiskal {position.name}, yang mengubah pajaknya."
            " Saya hanya bisa membukukan PPN biasa.",
            {desk.say("Book ordinary PPN", "Bukukan PPN biasa"): True},
        )
