"""Reads a document into the ledger verifier's plain values."""

import functools
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

from odoo import api, models
from odoo.tools.translate import get_translation

from teliti_verifiers.ledger.stored import Account, Currency, Entry, Partner, StoredLine, Tax

from .locales import all_locales
from .taxes import PpnTaxes

_TEXT_ONLY = ("line_section", "line_subsection", "line_note")


def decimal(number: float) -> Decimal:
    return Decimal(str(number))


def exact(amount: float, currency: models.Model) -> Decimal:
    return decimal(amount).quantize(decimal(currency.rounding), ROUND_HALF_UP) + 0


def booked_lines(move: models.Model) -> models.Model:
    return move.line_ids.filtered(lambda line: line.display_type not in _TEXT_ONLY).sorted(
        lambda line: (line.sequence, line.id)
    )


def read_currency(currency: models.Model) -> Currency:
    return Currency(currency.name, decimal(currency.rounding))


def read_entry(move: models.Model) -> Entry:
    return read_entries(move)[0]


def read_entries(moves: models.Model) -> list[Entry]:
    """They are all of one company."""
    company = moves.company_id.with_company(moves.company_id)
    moves = moves.with_company(company)
    known_tax = functools.cache(functools.partial(read_tax, PpnTaxes(company)))
    accounts, plugs = _accounts(moves.line_ids.account_id, company), plug_labels(moves.env)
    return [_entry(move, accounts, known_tax, plugs) for move in moves]


def _entry(
    move: models.Model, accounts: dict[int, Account], read_tax: Callable[[models.Model], Tax], plugs: set[str]
) -> Entry:
    currency, home = move.currency_id, move.company_currency_id
    return Entry(
        name=move.name if move.state == "posted" else move.display_name,
        type=move.move_type,
        state=move.state,
        date=move.date,
        lines=tuple(
            _line(line, accounts.get(line.account_id.id), read_tax, line.name in plugs) for line in booked_lines(move)
        ),
        untaxed=exact(move.amount_untaxed, currency),
        tax=exact(move.amount_tax, currency),
        total=exact(move.amount_total, currency),
        partner=_partner(move.partner_id, move.company_id),
        invoice_date=move.invoice_date or None,
        due_date=move.invoice_date_due or None,
        reference=move.ref or "",
        currency=read_currency(currency),
        company_currency=read_currency(home),
        exchange_rate=_exchange_rate(move),
        awaiting_approval=bool(move.teliti_approval_id),
        signed_total=exact(move.amount_total_signed, home),
        transaction_code=getattr(move, "l10n_id_kode_transaksi", None) or "",
    )


def _exchange_rate(move: models.Model) -> Decimal:
    if move.is_invoice(include_receipts=True):
        return 1 / decimal(move.invoice_currency_rate or 1)
    rates = [abs(line.balance / line.amount_currency) for line in move.line_ids if line.amount_currency]
    return decimal(max(rates, default=1))


def plug_labels(env: api.Environment) -> set[str]:
    """Odoo marks its balancing line by nothing but a label, in the language of whoever saved the draft."""
    return {get_translation("account", locale, "Automatic Balancing Line", ()) for locale in all_locales(env)}


def _line(
    line: models.Model, account: Account | None, read_tax: Callable[[models.Model], Tax], plug: bool
) -> StoredLine:
    home = line.company_currency_id
    taxes = line.tax_ids.flatten_taxes_hierarchy()
    return StoredLine(
        role=line.display_type,
        account=account,
        debit=exact(line.debit, home),
        credit=exact(line.credit, home),
        balance=exact(line.balance, home),
        amount=exact(line.amount_currency, line.currency_id),
        partner=_partner(line.partner_id, line.company_id),
        taxes=tuple(map(read_tax, taxes)),
        tax=read_tax(line.tax_line_id) if line.tax_line_id else None,
        share=decimal(line.tax_repartition_line_id.factor) if line.tax_line_id else Decimal(1),
        plug=plug,
        foreign=line.currency_id.name if line.currency_id != home else "",
    )


def read_tax(ppn_taxes: PpnTaxes, tax: models.Model) -> Tax:
    parts = tax.invoice_repartition_line_ids.filtered(lambda part: part.repartition_type == "tax")
    return Tax(
        id=tax.id,
        name=tax.name,
        percent=decimal(tax.amount) if tax.amount_type == "percent" else None,
        sale=ppn_taxes.is_output(tax),
        ppn=ppn_taxes.is_ppn(tax),
        luxury=ppn_taxes.is_luxury(tax),
        shares=tuple(decimal(part.factor) for part in parts),
        on_payment=tax.tax_exigibility == "on_payment",
        ppnbm=ppn_taxes.is_ppnbm(tax),
    )


def _accounts(accounts: models.Model, company: models.Model) -> dict[int, Account]:
    """The user may not be able to read another company's account, so only this company's are read."""
    domain = [("id", "in", accounts.ids), *accounts._check_company_domain(company)]
    ours = accounts.with_context(active_test=False).search(domain)
    others = dict.fromkeys(accounts.ids, Account("", "", in_company=False))
    return others | {a.id: Account(a.code, a.account_type, a.active, trade=not a.non_trade) for a in ours}


def _partner(partner: models.Model, company: models.Model) -> Partner | None:
    if not partner:
        return None
    if not partner.has_access("read"):
        return Partner(partner.id, "", partner.id, in_company=False)
    # The partner of a sister company, or of one of its users, is shared with all companies.
    ours = not partner.company_id or partner.company_id in company.parent_ids or not partner.partner_share
    return Partner(partner.id, partner.display_name, partner.commercial_partner_id.id, partner.active, ours)
