"""Creating a draft journal entry."""

import datetime
from collections.abc import Sequence
from typing import Any

from odoo import Command, models

from teliti_agent.accounting.ppn import ZERO
from teliti_agent.accounting.records import LARGEST, EntryLine
from teliti_verifiers.ledger.asked import AskedEntry, AskedEntryLine

from .accounts import account_by_code
from .desk import Desk
from .duplicates import confirm_not_duplicate, similar_entries
from .partners import partner_by_id
from .periods import document_date, open_date
from .revisions import note_drafted, store
from .stored import decimal


def create_entry(
    desk: Desk, lines: Sequence[EntryLine], date: datetime.date | None, memo: str, replacing: models.Model | None = None
) -> models.Model:
    moves, memo = replacing or desk.env["account.move"], memo.strip()
    moves.browse().check_access("create")
    _check_amounts(desk, lines)
    items = [Command.create(_values(desk, line, memo)) for line in lines]
    date = open_date(desk, desk.env.company, document_date(desk, date), "general", taxed=False)
    asked = AskedEntry(tuple(AskedEntryLine(**line.model_dump()) for line in lines), date, memo)
    confirm_not_duplicate(desk, similar_entries(desk, date, asked.lines) - moves)
    move = store(moves, {"move_type": "entry", "date": date, "ref": memo or False, "line_ids": items}, "line_ids")
    note_drafted(desk, move)
    desk.work.asked[move.id].append(asked)
    return move


def _values(desk: Desk, line: EntryLine, memo: str) -> dict[str, Any]:
    return {
        "name": memo,
        "account_id": account_by_code(desk, line.account).id,
        "partner_id": line.partner_id is not None and partner_by_id(desk, line.partner_id).id,
        "debit": float(line.debit),
        "credit": float(line.credit),
        # An account's default tax would add a tax line, and Odoo a plug line to balance it.
        "tax_ids": [Command.clear()],
    }


def _check_amounts(desk: Desk, lines: Sequence[EntryLine]) -> None:
    currency = desk.env.company.currency_id
    for number, line in enumerate(lines, 1):
        if bool(line.debit) == bool(line.credit):
            desk.refuse(
                f"Line {number} needs either a debit or a credit.",
                f"Baris {number} harus berisi debit atau kredit saja.",
            )
        if (line.debit + line.credit) % decimal(currency.rounding):
            desk.refuse(
                f"Line {number} has more decimals than {currency.name} holds.",
                f"Desimal baris {number} melebihi yang dapat disimpan {currency.name}.",
            )
    debit, credit = sum((line.debit for line in lines), ZERO), sum((line.credit for line in lines), ZERO)
    if debit != credit:
        left, right, gap = (desk.money(amount, currency) for amount in (debit, credit, abs(debit - credit)))
        desk.refuse(
            f"The entry does not balance. Debit is {left} and credit is {right}: a difference of {gap}.",
            f"Jurnal tidak seimbang. Debit {left} dan kredit {right}: selisih {gap}.",
        )
    if debit >= LARGEST:
        desk.refuse("The entry comes to ten trillion or more.", "Jumlah jurnal sepuluh triliun atau lebih.")
