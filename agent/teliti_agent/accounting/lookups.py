"""From the names that people use to one partner, account or document, through the look-up tools."""

import re
from collections.abc import Generator, Sequence
from typing import Any, TypeVar

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.dates import parse_period
from teliti_agent.accounting.doubts import go_on, stopped, tries
from teliti_agent.accounting.marks import POSSIBLE, Marks
from teliti_agent.accounting.records import Document, Match, Matches
from teliti_agent.judge import Judge
from teliti_agent.memory.tagger import Span
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call

Found = TypeVar("Found")
Lookup = Generator[Call, Any, Found]

NOUNS = {"partner": ("contact", "kontak"), "account": ("account", "akun")}
KIND_WORDS = {
    "invoice": r"\b(invoi?ce|inv|faktur)(?! (dari|dr|from|masuk|pembelian|vendor|supplier))",
    "bill": r"\b(bill|tagihan|nota)|\b(invoice|faktur) (dari|dr|from|masuk|pembelian|vendor|supplier)",
    "entry": r"\b(jurnal|journal|entry)",
}
_SEVERAL = re.compile(
    r"\b(semua|seluruh|kedua|all(?: the| my)?|every|both) (draf|invoice|faktur|tagihan|bill|jurnal|entr)"
)


def names(marks: Marks, tag: str) -> list[str]:
    spans = marks.spans(tag) or marks.tagging.runs(tag, (marks.tagging.odds(tag) > POSSIBLE).tolist())
    found = (_whole_name(marks, span) if tag == "partner" else span.text for span in spans)
    return list(dict.fromkeys(name for name in found if tag != "ref" or re.search(r"\d", name)))


def _whole_name(marks: Marks, span: Span) -> str:
    """With the next word, if that might belong to it: half of one partner's name can be the whole of another's."""
    end = marks.bounds(span)[1]
    following = re.compile(r" ([^\W\d]\w+)\b(?!\s*[:.]\s*\w)").match(marks.text, end)
    if not following or following[1][0].isupper() != span.text.split()[-1][0].isupper():
        return span.text
    odds, rest = marks.tagging.roles(*following.span(1)), marks.text[end:].split()
    stands_out = following[1].istitle() and sum(word[0].isupper() for word in rest) < len(rest) / 2
    return span.text + following[0] if odds["partner"] > POSSIBLE or (stands_out and odds[""] > 0.5) else span.text


def identify(judge: Judge, kind: str, name: str) -> Lookup[Match]:
    """`kind` is `partner` or `account`."""
    english, indonesian = NOUNS[kind]
    for ending in tries(judge):
        matches: Matches = yield Call(f"find_{kind}", {"name": name[:200]})
        if matches.sure:
            return matches.sure
        if matches.candidates:
            options = {match.label: match.label for match in matches.candidates}
            label = judge.choose(
                f"Which {english} is “{name}”?{ending}",
                f"“{name}” itu {indonesian} yang mana?{ending}",
                {**options, "": judge.say("None of these", "Tidak ada di sini")},
            )
            if label:
                return next(match for match in matches.candidates if match.label == label)
        name = judge.ask(
            f"I know no {english} “{name}”. Type its name as it is in Odoo, after creating it if it is new.{ending}",
            f"Saya tidak menemukan {indonesian} “{name}”. Ketik namanya seperti di Odoo; buat dulu bila baru.{ending}",
        )
    raise AssertionError("unreachable")


def named_partner(marks: Marks) -> Lookup[Match | None]:
    matches = {}
    for name in names(marks, "partner"):
        match = yield from identify(marks.judge, "partner", name)
        matches[match.label] = match
        if name.casefold() != match.name.casefold():
            marks.assume(f"“{name}” is {match.label}.", f"“{name}” adalah {match.label}.")
    if len(matches) < 2:
        return next(iter(matches.values()), None)
    question = "One document has one partner. Which is it?", "Satu dokumen hanya untuk satu mitra. Yang mana?"
    return matches[marks.judge.choose(*question, {label: label for label in matches})]


def document_partner(marks: Marks, request: Request) -> Lookup[int]:
    match = yield from named_partner(marks)
    if not match and request.partner_id:
        marks.assume("It is for the contact that you have open.", "Dokumen ini untuk kontak yang sedang Anda buka.")
        return request.partner_id
    if not match:
        name = marks.judge.ask("Who is the customer or vendor?", "Siapa pelanggan atau vendornya?")
        match = yield from identify(marks.judge, "partner", name)
    return match.id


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
        clear = not posting or (not at_hand and [each.kind for each in found] == [_named_kind(marks)])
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
    found = [each for each in found if each.kind == _named_kind(marks)] or found
    return [each for each in found if _has_the_amounts(marks, each)] or found


def _named_kind(marks: Marks) -> str | None:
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
