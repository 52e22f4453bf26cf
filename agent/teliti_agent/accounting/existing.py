"""Which of the documents in the books a request is about."""

import re
from collections.abc import Sequence

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.dates import parse_period
from teliti_agent.accounting.doubts import go_on, stopped
from teliti_agent.accounting.lookups import Lookup, named_partner, names
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.records import Document
from teliti_agent.judge import Judge
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call

KIND_WORDS = {
    "invoice": r"\b(invoi?ce|inv|faktur)(?! (dari|dr|from|masuk|pembelian|vendor|supplier))",
    "bill": r"\b(bill|tagihan|nota)|\b(invoice|faktur) (dari|dr|from|masuk|pembelian|vendor|supplier)",
    "entry": r"\b(jurnal|journal|entry)",
}
_SEVERAL = re.compile(
    r"\b(semua|seluruh|kedua|all(?: the| my)?|every|both) (draf|invoice|faktur|tagihan|bill|jurnal|entr)"
)


def existing_document(marks: Marks, request: Request, *, posting: bool) -> Lookup[Document]:
    """The document that the request is about, as `show_document` gives it."""
    judge = marks.judge
    if posting and _SEVERAL.search(marks.text.casefold()):
        raise Refusal(judge.say("I post one document at a time.", "Saya memposting satu dokumen setiap kali."))
    partner = yield from named_partner(marks)
    references = names(marks, "ref")
    at_hand: list[Document] = []
    for document_id in (
        () if references else dict.fromkeys(filter(None, (request.document_id, request.last_document_id)))
    ):
        at_hand.append((yield Call("show_document", {"document_id": document_id})))
    if fitting := [document for document in at_hand if not partner or partner.name in document.partner]:
        document = _one(judge, fitting)
    else:
        partner_id = partner.id if partner else None if references else request.partner_id
        found = yield from _search(marks, request, partner_id, references, posting)
        # What is posted must be the very kind that was named, and not stand in for another that is open.
        clear = not posting or (not at_hand and [each.kind for each in found] == [named_kind(marks)])
        document = _one(judge, found, sure=bool(references or (partner_id and clear)))
    if document not in at_hand[-1:]:
        document = yield Call("show_document", {"document_id": document.id})
    if posting and not _has_the_amounts(marks, document):
        go_on(
            judge,
            f"{document.label} is for another amount than you name. Post it anyway?",
            f"Jumlah {document.label} berbeda dengan yang Anda sebut. Tetap diposting?",
        )
    return document


def _search(
    marks: Marks, request: Request, partner_id: int | None, references: Sequence[str], posting: bool
) -> Lookup[list[Document]]:
    found: list[Document] = []
    for filters in [{"reference": each} for each in references] or [{"state": "draft"} if posting else {}]:
        found += yield Call("find_documents", {"partner_id": partner_id, **filters})
    periods = [period for span in marks.spans("date") if (period := parse_period(span.text, request.today))]
    found = [each for each in found if all(each.date and p.first <= each.date <= p.last for p in periods)]
    found = [each for each in found if each.kind == named_kind(marks)] or found
    return [each for each in found if _has_the_amounts(marks, each)] or found


def named_kind(marks: Marks) -> str | None:
    return next((kind for kind, words in KIND_WORDS.items() if re.search(words, marks.text.casefold())), None)


def _has_the_amounts(marks: Marks, document: Document) -> bool:
    roles = dict.fromkeys(("price", "total"), "amount")
    named = [n for n in marks.numbers if n.is_money and marks.odds(n.start, n.end, roles)["amount"] > 0.5]
    own = document.base, document.ppn, document.total
    return all(any(abs(reading - amount) <= 1 for reading in n.readings for amount in own) for n in named)


def _one(judge: Judge, documents: Sequence[Document], *, sure: bool = True) -> Document:
    if not documents:
        raise Refusal(
            judge.say(
                "I found no such document. Open it and ask again, or give its number.",
                "Dokumen itu tidak saya temukan. Buka dokumennya lalu tanyakan lagi, atau sebutkan nomornya.",
            )
        )
    if sure and len(documents) == 1:
        return documents[0]
    options = {document.label: document.label for document in documents[:8]}
    label = judge.choose(
        "Which document do you mean?",
        "Dokumen mana yang Anda maksud?",
        {**options, "": judge.say("None of these", "Tidak ada di sini")},
    )
    if not label:
        raise stopped(judge)
    return next(document for document in documents if document.label == label)
