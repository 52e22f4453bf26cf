"""PPN by tax period, from the tax lines, and how that leads to the movement of the PPN accounts."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from odoo import models
from odoo.fields import Domain

from teliti_agent.accounting.dates import Period, spell_month
from teliti_agent.accounting.periods import months
from teliti_agent.accounting.reports import PpnRecap, Reconciliation, TaxPeriod

from .desk import Desk
from .stored import exact
from .taxes import PpnTaxes

MOST_MONTHS = 120
Item = tuple[datetime.date, str, str, float]
"""A month, the side, a field of `Reconciliation`, and a balance."""


def recap_ppn(desk: Desk, period: Period) -> PpnRecap:
    company, spans = desk.env.company, list(months(period))
    if company.account_fiscal_country_id.code != "ID":
        desk.refuse("PPN is for Indonesian companies.", "PPN hanya untuk perusahaan Indonesia.")
    if len(spans) > MOST_MONTHS:
        desk.refuse(f"A recap covers up to {MOST_MONTHS} months.", f"Rekap mencakup paling lama {MOST_MONTHS} bulan.")
    sums: dict[tuple[datetime.date, str, str], Decimal] = defaultdict(Decimal)
    for month, use, item, balance in _Ledger(company, Period(spans[0].first, spans[-1].last)).items():
        sums[month, use, item] += exact(-balance if use == "sale" else balance, company.currency_id)
    periods = []
    for month in (span.first for span in spans):
        output, paid = (
            Reconciliation(**{item: sums[month, use, item] for item in Reconciliation.model_fields})
            for use in ("sale", "purchase")
        )
        net = output.ppn + output.collected - paid.ppn - paid.collected
        periods.append(TaxPeriod(month=month, output=output, input=paid, net=net))
    reconciled = not any(side.unexplained for each in periods for side in (each.output, each.input))
    return PpnRecap(periods=tuple(periods), reconciled=reconciled, summary="\n".join(_told(desk, p) for p in periods))


class _Ledger:
    def __init__(self, company: models.Model, period: Period) -> None:
        self._taxes, self._lines = PpnTaxes(company), company.env["account.move.line"]
        self._posted = Domain("company_id", "=", company.id) & Domain("parent_state", "=", "posted")
        self._booked, self._dated = (
            Domain(name, ">=", period.first) & Domain(name, "<=", period.last) for name in ("date", "invoice_date")
        )

    def items(self) -> Iterator[Item]:
        yield from self._tax_lines()
        for use, accounts in self._taxes.accounts.items():
            on_accounts = self._posted & self._booked & Domain("account_id", "in", accounts.ids)
            groups = self._taxes.standard(use).tax_group_id
            closing = groups.tax_payable_account_id | groups.tax_receivable_account_id
            against = Domain("account_id", "in", closing.ids) | Domain("account_id.account_type", "=", "asset_cash")
            # Input PPN is settled by a credit. A debit from the bank is a purchase that was booked without its tax.
            clears = Domain("balance", ">" if use == "sale" else "<", 0) & Domain("tax_line_id", "=", False)
            offset = Domain("account_id", "in", self._taxes.accounts["purchase" if use == "sale" else "sale"].ids)
            settling = clears & Domain("move_id.line_ids", "any", against | offset)
            for item, domain in ("ledger", on_accounts), ("settled", on_accounts & settling):
                for month, balance in self._lines._read_group(domain, ["date:month"], ["balance:sum"]):
                    yield month, use, item, balance

    def _tax_lines(self) -> Iterator[Item]:
        """Output PPN belongs to the month of the invoice, and input PPN to the month in which it is booked."""
        domain = self._posted & (self._booked | self._dated) & Domain("tax_repartition_line_id", "!=", False)
        by = ["date:month", "invoice_date:month", "tax_repartition_line_id", "account_id"]
        for booked, dated, part, account, balance in self._lines._read_group(domain, by, ["balance:sum"]):
            tax = part.tax_id
            side = next((use for use, accounts in self._taxes.accounts.items() if account in accounts), None)
            use = "sale" if self._taxes.is_output(tax) else "purchase"
            waiting = tax.tax_exigibility == "on_payment" and account == tax.cash_basis_transition_account_id
            counts = self._taxes.is_ppn(tax) and part.account_id and not waiting
            if side and not (counts and side == use):
                yield booked, side, "other_taxes", balance
            if counts:
                month = dated if use == "sale" and dated else booked
                yield month, use, "ppn" if part.factor > 0 else "collected", balance
                yield month, use, "other_periods", -balance
                yield booked, use, "other_periods", balance
                if side != use:
                    yield booked, use, "other_accounts", -balance


def _told(desk: Desk, period: TaxPeriod) -> str:
    home, month = desk.env.company.currency_id, spell_month(period.month, desk.language)
    output, paid, net = (desk.money(amount, home) for amount in (period.output.ppn, period.input.ppn, abs(period.net)))
    text = desk.say(
        f"PPN for {month}: output {output}, input {paid}", f"PPN masa {month}: keluaran {output}, masukan {paid}"
    )
    if collected := period.input.collected - period.output.collected:
        text += desk.say(", remitted by others ", ", disetor pihak lain ") + desk.money(collected, home)
    text += (
        desk.say(*((", payable ", ", kurang bayar ") if period.net >= 0 else (", overpaid ", ", lebih bayar "))) + net
    )
    if not (period.output.unexplained or period.input.unexplained):
        return text + desk.say(". It agrees with the ledger.", ". Cocok dengan buku besar.")
    output, paid = (desk.money(side.unexplained, home) for side in (period.output, period.input))
    return text + desk.say(
        f". It does NOT agree with the ledger: lines with no tax add {output} to output and {paid} to input.",
        f". TIDAK cocok dengan buku besar: baris tanpa pajak menambah keluaran {output} dan masukan {paid}.",
    )
