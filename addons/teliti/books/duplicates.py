"""Documents that look like one that is about to be booked. Odoo's own test misses a reference spelt another way."""

import datetime
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from odoo import models
from odoo.fields import Domain

from teliti_verifiers.ledger.asked import AskedEntryLine

from .desk import Desk
from .documents import dated, summary, with_reference
from .stored import booked_lines, exact

MOST_NAMED = 3


def similar_invoices(
    desk: Desk,
    move_type: str,
    partner: models.Model,
    reference: str,
    date: datetime.date,
    total: Decimal,
    currency: models.Model,
) -> models.Model:
    same = _live(partner.env.company, move_type) & Domain(
        "commercial_partner_id", "=", partner.commercial_partner_id.id
    )
    # One of the two may have been rounded to whole rupiah.
    margin = 1 if currency.name == "IDR" else currency.rounding
    worth = Domain([("amount_total", ">=", float(total) - margin), ("amount_total", "<=", float(total) + margin)])
    twins = desk.env["account.move"].search(same & dated(date) & worth & Domain("currency_id", "=", currency.id))
    return with_reference(desk, same, reference, ("ref",)) | twins


def similar_entries(desk: Desk, date: datetime.date, lines: Sequence[AskedEntryLine]) -> models.Model:
    home = desk.env.company.currency_id
    wanted = Counter((line.account, line.debit - line.credit) for line in lines)
    total = Domain("amount_total", "=", float(sum(line.debit for line in lines)))
    moves = desk.env["account.move"].search(_live(desk.env.company, "entry") & Domain("date", "=", date) & total)
    return moves.filtered(
        lambda move: Counter((line.account_id.code, exact(line.balance, home)) for line in booked_lines(move)) == wanted
    )


def confirm_not_duplicate(desk: Desk, similar: models.Model) -> None:
    if similar:
        names = _names(desk, similar)
        desk.choose(
            f"This looks like a duplicate of: {names}.",
            f"Sepertinya ini duplikat dari: {names}.",
            {desk.say("Create it anyway", "Tetap buat"): True},
        )
        _note(desk, similar)


def note_duplicates(desk: Desk, move: models.Model) -> None:
    if move.is_invoice() and move.partner_id and move.state != "cancel":
        total, date = exact(move.amount_total, move.currency_id), move.invoice_date or move.date
        similar = similar_invoices(desk, move.move_type, move.partner_id, move.ref or "", date, total, move.currency_id)
        _note(desk, similar - move)


def _note(desk: Desk, similar: models.Model) -> None:
    if similar:
        names = _names(desk, similar)
        desk.note(f"It may be a duplicate of: {names}.", f"Mungkin duplikat dari: {names}.")


def _names(desk: Desk, moves: models.Model) -> str:
    return "; ".join(summary(desk, move) for move in moves.sorted("id", reverse=True)[:MOST_NAMED])


def _live(company: models.Model, move_type: str) -> Domain:
    return Domain([("company_id", "=", company.id), ("move_type", "=", move_type), ("state", "!=", "cancel")])
