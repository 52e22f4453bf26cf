"""What free text may draw on, by priority: named messages, the document, the latest message, then others."""

import datetime
from dataclasses import dataclass
from decimal import Decimal

from teliti_agent.accounting.amounts import money
from teliti_agent.accounting.books import Message, Request
from teliti_agent.accounting.dates import spell_date
from teliti_agent.accounting.records import Document
from teliti_agent.language import Language, say
from teliti_agent.memory.context import Piece, relevant, shorten

MOST_RELATED = 2
LONGEST_NAME = 80
_STATES = {"draft": ("draft", "draft"), "posted": ("posted", "diposting"), "cancel": ("cancelled", "dibatalkan")}
_KINDS = {
    "invoice": (("Our invoice", "Invoice kami"), ("Customer", "Pelanggan")),
    "bill": (("A vendor's bill to us", "Tagihan vendor kepada kami"), ("Vendor", "Vendor")),
    "entry": (("Journal entry", "Jurnal"), ("Contact", "Kontak")),
    "other": (("Document", "Dokumen"), ("Contact", "Kontak")),
}


@dataclass(frozen=True)
class Particulars:
    """A document, with what a letter about it needs besides."""

    document: Document
    number: str
    company: str
    due_date: datetime.date | None
    unpaid: Decimal | None
    """Only a posted invoice or bill has any."""
    items: tuple[str, ...]


def pieces(request: Request, text: str, particulars: Particulars | None, language: Language) -> list[Piece]:
    named = {message.number: message for message in request.referred}
    others = [message for message in request.history if message.number not in named and message.answer]
    latest = [message for message in others[:1] if message == request.history[0]]
    earlier = others[len(latest) :]
    related = relevant(text, [f"{message.text}\n{_answer(message)}" for message in earlier], MOST_RELATED)
    return [
        *(_message(message, language) for message in named.values()),
        *([_document(particulars, language)] if particulars else []),
        *(_message(message, language) for message in (*latest, *(earlier[place] for place in related))),
    ]


def _answer(message: Message) -> str:
    """Of free text, the text without its label."""
    result = message.result if isinstance(message.result, dict) else {}
    return str(result["text"]) if result.get("kind") == "text" else message.answer


def _message(message: Message, language: Language) -> Piece:
    asked = say(language, "Earlier request", "Permintaan sebelumnya")
    answered = say(language, "Its answer", "Jawabannya")
    answer = _answer(message).replace("\n\n", "\n")
    whole = f"{asked}: {message.text}\n{answered}: {answer}"
    short = f"{asked}: {shorten(message.text, 120)}\n{answered}: {shorten(answer)}"
    return Piece(f"@{message.number}", whole, min(short, whole, key=len))


def _document(particulars: Particulars, language: Language) -> Piece:
    document = particulars.document
    kind, partner = _KINDS[document.kind]
    priced = document.kind != "entry"

    def amount(value: Decimal | None) -> str:
        return "" if value is None else money(value, document.currency)

    def day(date: datetime.date | None) -> str:
        return spell_date(date, language) if date else ""

    def lines(*facts: tuple[tuple[str, str], str]) -> str:
        said = ((say(language, *label), shorten(" ".join(value.split()), LONGEST_NAME)) for label, value in facts)
        return "".join(f"{label}: {value}\n" for label, value in said if value)

    short = lines(
        (kind, particulars.number or say(language, *_STATES[document.state])),
        (partner, document.partner),
        (("Date", "Tanggal"), day(document.date)),
        (("Due date", "Jatuh tempo"), day(particulars.due_date)),
        (("Total", "Total"), amount(document.total)),
        (("Still unpaid", "Belum dibayar"), amount(particulars.unpaid)),
        (("Our company", "Perusahaan kami"), particulars.company),
    )
    more = lines(
        (("Status", "Status"), say(language, *_STATES[document.state])),
        (("Reference", "Referensi"), document.reference),
        (("For", "Untuk"), ", ".join(particulars.items)),
        (("Price before PPN (VAT)", "Harga sebelum PPN"), amount(document.base if priced else None)),
        (("PPN (VAT)", "PPN"), amount(document.ppn if priced else None)),
        *(
            (
                ("Debit", "Debit") if line.debit else ("Credit", "Kredit"),
                f"{money(line.debit or line.credit, document.company_currency)} {line.account_name}",
            )
            for line in (() if priced else document.lines)
        ),
    )
    return Piece("document", (short + more).strip(), short.strip())
