"""The plans that build on an earlier message: book it, repeat it, change it, or work it out anew."""

import re
from datetime import date
from typing import Any

from teliti_agent.accounting import lookups
from teliti_agent.accounting.amendments import Amendment
from teliti_agent.accounting.amounts import find_numbers
from teliti_agent.accounting.books import Message, Request
from teliti_agent.accounting.dates import spell_date
from teliti_agent.accounting.dating import document_dates, rate_date
from teliti_agent.accounting.doubts import SURE, amount_of, go_on
from teliti_agent.accounting.entries import TAGS
from teliti_agent.accounting.existing import named_kind
from teliti_agent.accounting.intents import asks_to_post, name_the_rest
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.recall import load_tagger
from teliti_agent.accounting.records import Document, Line
from teliti_agent.accounting.subjects import legs_of, lines_of, terms_of
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call, Plan, in_order


def ppn(marks: Marks, request: Request, earlier: Message) -> Plan:
    name_the_rest(marks, booking=False)
    _check_rupiah(marks, earlier)
    day = rate_date(marks, request.today) or _day(terms_of(earlier).get("date")) or request.today
    amendment = Amendment(marks, lines_of(earlier), day, None, booking=False)
    lines = amendment.added() if request.adding else amendment.changed()
    return in_order(Call("calculate_ppn", {"lines": lines, "date": day}))


def document(tool: str, marks: Marks, request: Request, earlier: Message) -> Plan:
    name_the_rest(marks, booking=True)
    terms = terms_of(earlier)
    source = Document.model_validate(earlier.result) if "partner_id" in terms else None
    if not source:
        _check_rupiah(marks, earlier)
    elif not request.revised_id:
        _check_kind(marks, source, tool)
    day, due = _dates(marks, request, terms, source)
    before = lines_of(earlier)
    amendment = Amendment(marks, before, day or request.today, terms.get("currency"), booking=True)
    lines, post = amendment.added() if request.adding else amendment.changed(), asks_to_post(marks)
    reference = ", ".join(lookups.names(marks, "ref")) or (terms.get("reference", "") if request.revised_id else "")
    mentioned = [] if source else [span.text for span in load_tagger().tag(earlier.text).having("partner")]

    def calls() -> Plan:
        if source:
            yield from _check_unchanged(marks, source)
        partner_id = yield from _partner(marks, request, source, tool, mentioned)
        arguments = {"partner_id": partner_id, "date": day, "due_date": due, "reference": reference}
        arguments["lines"] = yield from _on_account(marks, lines, len(before) if request.adding else 0)
        arguments |= {name: terms.get(name) for name in ("currency", "exchange_rate")}
        if source and request.revised_id:
            was = source.partner_id, source.date, _day(terms.get("due_date")), source.reference, before
            if was == (partner_id, day, due, reference, arguments["lines"]):
                raise Refusal(marks.judge.say(*_NO_CHANGE))
            made = yield Call("revise_draft", {"document_id": source.id, **arguments})
        else:
            made = yield Call(tool, arguments)
        if post:
            yield Call("post_document", {"document_id": made.id})

    return calls()


def entry(marks: Marks, request: Request, earlier: Message) -> Plan:
    name_the_rest(marks, booking=True)
    terms, legs, source = terms_of(earlier), legs_of(earlier), Document.model_validate(earlier.result)
    numbers, accounts = marks.numbers_by_role(TAGS), marks.spans("dr", "cr", "acct")
    plain = all(role in ("price", "total") and number.currency in (None, "IDR") for role, number in numbers)
    amounts = {amount_of(marks.judge, number) for _, number in numbers} if plain else set()
    if request.adding or not plain or len(amounts) > 1 or ((amounts or accounts) and len(legs) > 2):
        raise Refusal(marks.judge.say(*_WHOLE_ENTRY))
    for amount in amounts:
        legs = [leg.model_copy(update={"debit" if leg.debit else "credit": amount}) for leg in legs]
    day = document_dates(marks, request.today)[0] or (source.date if request.revised_id else _day(terms.get("date")))
    memo = ", ".join(span.text for span in marks.spans("ref", "item"))[:500] or terms.get("memo", "")
    post = asks_to_post(marks)

    def calls() -> Plan:
        yield from _check_unchanged(marks, source)
        partner = yield from lookups.named_partner(marks)
        lines = [leg.model_copy(update={"partner_id": partner.id}) if partner else leg for leg in legs]
        for span in accounts:
            side, question = span.tag, (f"On which side is “{span.text}”?", f"“{span.text}” di sisi mana?")
            if side == "acct" or span.odds < SURE:
                side = marks.judge.choose(*question, {"dr": "Debit", "cr": marks.judge.say("Credit", "Kredit")})
            code = (yield from lookups.identify(marks.judge, "account", span.text)).code
            lines = [x.model_copy(update={"account": code}) if bool(x.debit) == (side == "dr") else x for x in lines]
        arguments = {"lines": lines, "date": day, "memo": memo}
        if not request.revised_id:
            made = yield Call("create_entry", arguments)
        elif (lines, day, memo) == (legs_of(earlier), source.date, terms.get("memo", "")):
            raise Refusal(marks.judge.say(*_NO_CHANGE))
        else:
            made = yield Call("revise_entry", {"document_id": source.id, **arguments})
        if post:
            yield Call("post_document", {"document_id": made.id})

    return calls()


def document_partner(marks: Marks, request: Request) -> lookups.Lookup[int]:
    if request.same_partner and request.partner_id:
        return request.partner_id
    return (yield from lookups.document_partner(marks, request))


def _day(stored: str | None) -> date | None:
    return date.fromisoformat(stored) if stored else None


def _check_rupiah(marks: Marks, earlier: Message) -> None:
    """A calculation keeps only the rupiah that a foreign amount came to."""
    named = {number.currency for number in find_numbers(earlier.text, marks.judge.language)}
    if (named | {terms_of(earlier).get("currency")}) - {None, "IDR"}:
        raise Refusal(
            marks.judge.say(
                f"Message @{earlier.number} is in another currency. Please say the whole request.",
                f"Pesan @{earlier.number} memakai mata uang lain. Mohon tulis permintaannya secara lengkap.",
            )
        )


def _check_kind(marks: Marks, source: Document, tool: str) -> None:
    """The same, "but as a vendor's bill", is not the same."""
    if tool != f"create_{source.kind}":
        return
    text = marks.text.casefold()
    other = (
        r"vendor|supplier|pemasok|\bas a bill|\bbill (dari|from)" if source.kind == "invoice" else "pelanggan|customer"
    )
    if re.search(other, text) or (source.kind == "bill" and named_kind(marks) == "invoice"):
        noun = (
            ("customer invoice", "invoice pelanggan") if source.kind == "invoice" else ("vendor bill", "tagihan vendor")
        )
        go_on(marks.judge, f"Should it be a {noun[0]} again?", f"Apakah ini {noun[1]} lagi?")


def _dates(
    marks: Marks, request: Request, terms: dict[str, Any], source: Document | None
) -> tuple[date | None, date | None]:
    language = marks.judge.language
    earlier = source.date if source and request.revised_id else _day(terms.get("date"))
    day, due = document_dates(marks, request.today, earlier)
    if not day and earlier and earlier != request.today and not request.revised_id:
        options = {str(each): spell_date(each, language) for each in (earlier, request.today)}
        question = "Which date should it have?", "Tanggal berapa dokumennya?"
        earlier = earlier if source else date.fromisoformat(marks.judge.choose(*question, options))
        spelt = spell_date(earlier, language)
        marks.assume(f"It is dated {spelt}.", f"Tanggalnya {spelt}.")
    day = day or earlier
    if not due and source and source.date and (due := _day(terms.get("due_date"))):
        if not request.revised_id:
            due += (day or request.today) - source.date
        spelt = spell_date(due, language)
        marks.assume(f"It is due on {spelt}.", f"Jatuh tempo {spelt}.")
    return day, due


def _check_unchanged(marks: Marks, source: Document) -> Plan:
    now: Document = yield Call("show_document", {"document_id": source.id})
    if (now.total, now.partner_id) != (source.total, source.partner_id):
        raise Refusal(
            marks.judge.say(
                f"{now.label} was changed on its form since I drafted it. Go on there, or say the whole request.",
                f"{now.label} sudah diubah di formulirnya sejak saya buat. Lanjutkan di sana, atau tulis lengkap.",
            )
        )


def _partner(
    marks: Marks, request: Request, source: Document | None, tool: str, mentioned: list[str]
) -> lookups.Lookup[int]:
    if source and source.partner_id and request.selector:
        found = []
        for name in lookups.names(marks, "partner"):
            found.append((yield from lookups.identify(marks.judge, "partner", name)))
        if found[0].id != source.partner_id:
            question = (
                f"Should {source.label} go to {found[0].label}?",
                f"Pindahkan {source.label} ke {found[0].label}?",
            )
            go_on(marks.judge, *question)
        return found[-1].id
    if not lookups.names(marks, "partner") and not request.same_partner:
        if source and source.partner_id and (request.revised_id or tool == f"create_{source.kind}"):
            return source.partner_id
        if len(mentioned) == 1:
            match = yield from lookups.identify(marks.judge, "partner", mentioned[0])
            marks.assume(f"It is for {match.label}, as you said before.", f"Untuk {match.label}, seperti disebut tadi.")
            return match.id
    return (yield from document_partner(marks, request))


def _on_account(marks: Marks, lines: list[Line], first: int) -> lookups.Lookup[list[Line]]:
    named = lookups.names(marks, "acct")
    if not named:
        return lines
    if len(named) > 1:
        question = "Which account do the lines go to?", "Barisnya masuk ke akun mana?"
        named = [marks.judge.choose(*question, {name: name for name in named})]
    code = (yield from lookups.identify(marks.judge, "account", named[0])).code
    return [*lines[:first], *(line.model_copy(update={"account": code}) for line in lines[first:])]


_NO_CHANGE = (
    "I found nothing to change. Give the new amount, count, partner, date, account or reference.",
    "Tidak ada yang berubah. Sebutkan jumlah, kuantitas, rekanan, tanggal, akun atau referensi yang baru.",
)
_WHOLE_ENTRY = (
    "Of an entry I can change the date and memo and, if it has two lines, the amount and accounts.",
    "Pada jurnal saya bisa mengubah tanggal dan memo, serta jumlah dan akunnya bila hanya dua baris.",
)
