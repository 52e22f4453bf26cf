"""Posting a draft, once all that Odoo would otherwise decide silently is settled."""

from odoo import models

from teliti_verifiers.ledger.asked import AskedPosting

from .desk import Desk
from .exchange import ask_rate, note_rate, rate_date, rate_on_record
from .periods import document_date, open_date
from .stored import exact


def post(desk: Desk, move: models.Model) -> None:
    if move.state == "cancel":
        desk.refuse("A cancelled document cannot be posted.", "Dokumen yang dibatalkan tidak dapat diposting.")
    if move.state == "posted":
        desk.note(
            f"{move.name} was already posted. Nothing changed.", f"{move.name} sudah diposting. Tidak ada perubahan."
        )
        return
    move.check_access("write")
    prepare(desk, move)
    move._teliti_post(desk.run)


def prepare(desk: Desk, move: models.Model) -> None:
    """It changes nothing the second time, which an approval relies on."""
    if any(isinstance(asked, AskedPosting) for asked in desk.work.asked[move.id]):
        return
    if move.is_invoice(include_receipts=True):
        _settle_date_and_rate(desk, move)
    date = open_date(desk, move.company_id, move.date, move.journal_id.type, bool(move._affect_tax_report()))
    if date != move.date:
        move.date = date
    if move.invoice_date and move.invoice_date != date:
        desk.note(f"Its accounting date is {desk.day(date)}.", f"Tanggal akuntansinya {desk.day(date)}.")
    desk.work.written.add(move.id)
    total = exact(move.amount_total, move.currency_id)
    desk.work.asked[move.id].append(AskedPosting(date, move.partner_id.id or None, total))


def _settle_date_and_rate(desk: Desk, move: models.Model) -> None:
    company, currency, rate = move.company_id, move.currency_id, move.invoice_currency_rate
    by_hand = _has_rate_by_hand(move)
    if not move.invoice_date:
        today = document_date(desk, None)
        move.write({"invoice_date": today, "date": today, **({"invoice_currency_rate": rate} if by_hand else {})})
    if currency != company.currency_id and not by_hand:
        _settle_rate(desk, move)


def _settle_rate(desk: Desk, move: models.Model) -> None:
    company, currency, date = move.company_id, move.currency_id, move.invoice_date
    since = rate_date(company, currency, date)
    if since and move.invoice_currency_rate == move.expected_currency_rate:
        return
    price = rate_on_record(company, currency, date) if since else ask_rate(desk, company, currency, date)
    if since:
        shown = desk.money(price, company.currency_id)
        desk.choose(
            f"This draft was saved without a {currency.name} rate. Odoo now has one.",
            f"Draft ini disimpan tanpa kurs {currency.name}. Sekarang Odoo sudah memilikinya.",
            {desk.say(f"Use {shown}", f"Pakai {shown}"): True},
        )
    note_rate(desk, company, currency, price, since)
    if move.invoice_currency_rate != float(1 / price):
        move.invoice_currency_rate = float(1 / price)


def _has_rate_by_hand(move: models.Model) -> bool:
    """An undated draft has the rate of the day it was created."""
    date, home = move.invoice_date or move.create_date.date(), move.company_currency_id
    return move.invoice_currency_rate not in (
        1,
        home._get_conversion_rate(home, move.currency_id, move.company_id, date),
    )
