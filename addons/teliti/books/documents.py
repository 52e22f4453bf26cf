"""Finding invoices, bills and entries, and describing them."""

import datetime
from typing import Any

from odoo import models
from odoo.fields import Domain
from odoo.tools import SQL

from teliti_agent.accounting.records import Document, JournalLine, Kind
from teliti_agent.accounting.references import SKELETON_PATTERN, same_reference, skeleton
from teliti_verifiers.ledger.stored import Entry

from .accounts import account_name
from .desk import Desk
from .stored import booked_lines, exact, read_entry

MOST_FOUND = 20
_NEWEST_FIRST = "date desc, id desc"
_KINDS: dict[str, Kind] = {"out_invoice": "invoice", "in_invoice": "bill", "entry": "entry"}


def move_by_id(desk: Desk, document_id: int) -> models.Model:
    move = desk.env["account.move"].search([("id", "=", document_id)])
    if not move:
        desk.refuse(
            f"There is no document with id {document_id} that you may see.",
            f"Tidak ada dokumen dengan ID {document_id} yang boleh Anda lihat.",
        )
    return move.with_company(move.company_id)


def find_moves(
    desk: Desk,
    partner_id: int | None,
    reference: str | None,
    kind: Kind | None,
    state: str | None,
    date: datetime.date | None,
) -> models.Model:
    domain = Domain("state", "!=", "cancel")
    if state:
        domain &= Domain("state", "=", state)
    if partner_id is not None:
        partner = desk.env["res.partner"].with_context(active_test=False).search([("id", "=", partner_id)])
        domain &= Domain("commercial_partner_id", "in", partner.commercial_partner_id.ids)
    if kind:
        types = [name for name in _KINDS if _KINDS[name] == kind]
        domain &= Domain("move_type", "in", types) if types else Domain("move_type", "not in", list(_KINDS))
    if date:
        domain &= dated(date)
    if reference is not None:
        return with_reference(desk, domain, reference, ("name", "ref"))[:MOST_FOUND]
    return desk.env["account.move"].search(domain, order=_NEWEST_FIRST, limit=MOST_FOUND)


def dated(date: datetime.date) -> Any:
    return Domain("invoice_date", "=", date) | Domain([("invoice_date", "=", False), ("date", "=", date)])


def with_reference(desk: Desk, domain: Any, reference: str, columns: tuple[str, ...]) -> models.Model:
    moves = desk.env["account.move"]
    if not any(character.isalnum() for character in reference):
        return moves
    query = moves._search(domain, order=_NEWEST_FIRST)
    alike = (
        SQL(
            "regexp_replace(lower(%s), %s, '', 'g') = %s",
            moves._field_to_sql(query.table, column, query),
            SKELETON_PATTERN,
            skeleton(reference),
        )
        for column in columns
    )
    query.add_where(SQL("(%s)", SQL(" OR ").join(alike)))
    return moves.browse(query).filtered(lambda move: any(same_reference(reference, move[c] or "") for c in columns))


def summary(desk: Desk, move: models.Model) -> str:
    """With no id in it, so that a question about a draft of this same attempt reads the same when it is run again."""
    numbered = move.state != "draft" and move.name not in (False, "/")
    return _summary(desk, move, move.name if numbered else "Draft")


def _summary(desk: Desk, move: models.Model, name: str) -> str:
    day, total = desk.day(move.invoice_date or move.date), desk.money(move.amount_total, move.currency_id)
    return ", ".join(filter(None, (name, _name_of(move.partner_id), move.ref, day, total)))


def _name_of(partner: models.Model) -> str:
    return partner.display_name if partner and partner.has_access("read") else ""


def describe(desk: Desk, move: models.Model) -> Document:
    move = move.with_company(move.company_id)
    entry, home = read_entry(move), move.company_currency_id
    unnumbered = move.state == "draft" or move.name in (False, "/")
    total = entry.total if entry.is_invoice else exact(sum(move.line_ids.mapped("debit")), home)
    return Document(
        id=move.id,
        kind=_KINDS.get(move.move_type, "other"),
        label=_summary(desk, move, f"Draft #{move.id}" if unnumbered else move.name),
        state=move.state,
        partner=_name_of(move.partner_id),
        partner_id=move.partner_id.id or None,
        date=entry.invoice_date if entry.is_invoice else entry.date,
        reference=entry.reference,
        currency=entry.currency.code if entry.is_invoice else home.name,
        company_currency=home.name,
        base=entry.untaxed if entry.is_invoice else total - entry.ppn,
        ppn=entry.ppn,
        total=total,
        lines=tuple(_journal_line(line) for line in booked_lines(move)),
        awaiting_approval=entry.awaiting_approval,
        notes=tuple(dict.fromkeys((*desk.notes, *_other_taxes(desk, move, entry)))),
    )


def _journal_line(line: models.Model) -> JournalLine:
    account = line.account_id._filtered_access("read")
    return JournalLine(
        account=account.code or "",
        account_name=account_name(account),
        label=line.name or "",
        debit=exact(line.debit, line.company_currency_id),
        credit=exact(line.credit, line.company_currency_id),
    )


def _other_taxes(desk: Desk, move: models.Model, entry: Entry) -> list[str]:
    """Why the total is not the price plus PPN."""
    if not entry.is_invoice or entry.tax == entry.ppn:
        return []
    rest = desk.money(entry.tax - entry.ppn, move.currency_id)
    return [
        desk.say(
            f"The total also holds {rest} of other taxes, of withholding, or of PPN that the buyer remits.",
            f"Total juga memuat {rest} berupa pajak lain, potongan pajak, atau PPN yang disetor pembeli.",
        )
    ]
