"""Creating a draft customer invoice or vendor bill, or writing one anew."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Literal

from odoo import Command, models

from teliti_agent.accounting import ppn
from teliti_agent.accounting.records import LARGEST, Line
from teliti_verifiers.ledger.asked import AskedInvoice

from .accounts import account_name
from .desk import Desk
from .duplicates import confirm_not_duplicate, similar_invoices
from .exchange import currency_named, rate_for
from .invoice_lines import line_values
from .partners import partner_by_id
from .periods import checked_date, document_date, open_date
from .pricing import as_asked, ask_end_consumer, check_size
from .revisions import note_drafted, store
from .stored import booked_lines, decimal


def create_draft(
    desk: Desk,
    move_type: Literal["out_invoice", "in_invoice"],
    partner_id: int,
    lines: Sequence[Line],
    date: datetime.date | None,
    due_date: datetime.date | None,
    reference: str,
    currency_code: str | None,
    exchange_rate: Decimal | None,
    ppn_adjustment: Decimal,
    replacing: models.Model | None = None,
) -> models.Model:
    moves = replacing or desk.env["account.move"]
    moves.browse().check_access("create")
    partner, currency = partner_by_id(desk, partner_id), currency_named(desk, currency_code)
    lines = desk.env["teliti.tools"]._with_usual_account(move_type, partner, lines)
    date, unit = document_date(desk, date), decimal(currency.rounding)
    _check_request(desk, lines, date, due_date)
    end_consumer = ask_end_consumer(desk, lines, date)
    journal_type, taxed = "sale" if move_type == "out_invoice" else "purchase", any(x.ppn != "none" for x in lines)
    asked = AskedInvoice(
        type=move_type,
        partner_id=partner.id,
        lines=as_asked(lines),
        date=date,
        accounting_date=open_date(desk, desk.env.company, date, journal_type, taxed),
        due_date=due_date,
        reference=reference.strip(),
        currency=currency.name,
        exchange_rate=rate_for(desk, currency, date, exchange_rate),
        end_consumer=end_consumer,
    )
    items = [Command.create(values) for values in line_values(desk, lines, asked, partner, unit)]
    total = ppn.calculate_ppn(lines, date, end_consumer, unit).total
    _check_total(desk, total * asked.exchange_rate)
    similar = similar_invoices(desk, move_type, partner, asked.reference, date, total, currency)
    confirm_not_duplicate(desk, similar - moves)
    move = store(moves, {**_heading(asked, partner, currency), "invoice_line_ids": items}, "invoice_line_ids")
    if ppn_adjustment:
        _adjust_ppn(desk, move, ppn_adjustment)
    _note_defaults(desk, move, lines)
    note_drafted(desk, move)
    desk.work.asked[move.id].append(asked)
    return move


def _check_request(desk: Desk, lines: Sequence[Line], date: datetime.date, due_date: datetime.date | None) -> None:
    check_size(desk, lines)
    if due_date and checked_date(desk, due_date) < date:
        desk.refuse(
            f"The due date, {desk.day(due_date)}, is before the date of the document, {desk.day(date)}.",
            f"Jatuh tempo, {desk.day(due_date)}, mendahului tanggal dokumen, {desk.day(date)}.",
        )


def _check_total(desk: Desk, total: Decimal) -> None:
    if total < 0:
        desk.refuse("The total is negative. That calls for a credit note.", "Totalnya negatif. Gunakan nota kredit.")
    if total >= LARGEST:
        desk.refuse("The total comes to ten trillion or more.", "Totalnya sepuluh triliun atau lebih.")


def _heading(asked: AskedInvoice, partner: models.Model, currency: models.Model) -> dict[str, Any]:
    values = {
        "move_type": asked.type,
        "partner_id": partner.id,
        "invoice_date": asked.date,
        # Left to itself, Odoo books a bill at the end of its month, or today.
        "date": asked.accounting_date,
        "ref": asked.reference or False,
        "currency_id": currency.id,
        "invoice_currency_rate": float(1 / asked.exchange_rate),
    }
    terms = (
        partner.property_payment_term_id if asked.type == "out_invoice" else partner.property_supplier_payment_term_id
    )
    if asked.due_date or not terms:
        values |= {"invoice_payment_term_id": False, "invoice_date_due": asked.due_date or asked.date}
    return values


def _adjust_ppn(desk: Desk, move: models.Model, adjustment: Decimal) -> None:
    """As the pencil beside the tax total does."""
    currency = move.currency_id
    lines = move.line_ids.filtered("tax_line_id").sorted(lambda line: -abs(line.amount_currency))
    if not lines or adjustment % decimal(currency.rounding):
        desk.refuse(
            f"PPN cannot be adjusted by {adjustment} here.", f"PPN di sini tidak bisa disesuaikan {adjustment}."
        )
    amount = lines[0].amount_currency + move.direction_sign * float(adjustment)
    move.write({"line_ids": [Command.update(lines[0].id, {"amount_currency": amount})]})
    moved = desk.money(adjustment, currency)
    desk.note(
        f"PPN takes a rounding difference of {moved}, so that the total is kept.",
        f"Selisih pembulatan {moved} dimasukkan ke PPN, agar totalnya tetap.",
    )


def _note_defaults(desk: Desk, move: models.Model, lines: Sequence[Line]) -> None:
    stored = booked_lines(move).filtered(lambda line: line.display_type == "product")
    for account in dict.fromkeys(s.account_id for s, line in zip(stored, lines, strict=False) if line.account is None):
        name = f"{account.code} {account_name(account)}"
        desk.note(
            f"No account was given, so Odoo's default applies: {name}.",
            f"Akun tidak disebut, jadi dipakai bawaan Odoo: {name}.",
        )
    if any(line.luxury for line in lines):
        desk.note("PPnBM, the tax on luxury goods, is not included.", "PPnBM tidak ikut dihitung.")
