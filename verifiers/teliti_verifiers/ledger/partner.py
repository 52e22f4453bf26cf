"""The partner exists, belongs here, and is the one who owes or is owed."""

from collections.abc import Iterator

from teliti_verifiers.ledger.accounts import PAYABLE, RECEIVABLE
from teliti_verifiers.ledger.faults import Fault, Faults
from teliti_verifiers.ledger.stored import Entry, Partner, StoredLine


def check_partner(entry: Entry) -> Faults:
    named = dict.fromkeys(partner for partner in (entry.partner, *(line.partner for line in entry.lines)) if partner)
    if entry.type.endswith(("_invoice", "_refund")) and not entry.partner:
        return [Fault("partner-missing", "It has no customer or vendor.", "Pelanggan atau pemasoknya belum diisi.")]
    debts = {number: line for number, line in enumerate(entry.lines, 1) if _is_debt(line)}
    if not named and (entry.is_invoice or not debts):
        return None
    return [
        *(fault for partner in named for fault in _standing(entry, partner)),
        *(fault for number, line in debts.items() for fault in _debtor(entry, line, number)),
    ]


def _is_debt(line: StoredLine) -> bool:
    return line.account is not None and line.account.type in (RECEIVABLE, PAYABLE) and line.account.trade


def _standing(entry: Entry, partner: Partner) -> Iterator[Fault]:
    if not partner.in_company:
        yield Fault(
            "partner-other-company", "Its partner belongs to another company.", "Rekanannya milik perusahaan lain."
        )
    elif not partner.active and entry.state == "draft":
        name = partner.name
        yield Fault("partner-archived", f"{name} is archived.", f"{name} sudah diarsipkan.", severity="warning")


def _debtor(entry: Entry, line: StoredLine, number: int) -> Iterator[Fault]:
    if entry.is_invoice and entry.partner:
        if not line.partner or line.partner.commercial_id != entry.partner.commercial_id:
            yield Fault(
                "partner-mismatch",
                f"The receivable or payable on line {number} is not in the name of {entry.partner.name}.",
                f"Piutang atau utang pada baris {number} bukan atas nama {entry.partner.name}.",
                number,
            )
    elif not line.partner:
        yield Fault(
            "debt-without-partner",
            f"The receivable or payable on line {number} names no partner.",
            f"Piutang atau utang pada baris {number} tidak menyebut rekanan.",
            number,
            "warning",
        )
