"""Repeat or change a journal entry."""

from teliti_agent.accounting import lookups
from teliti_agent.accounting.books import Message, Request
from teliti_agent.accounting.dating import document_dates
from teliti_agent.accounting.doubts import SURE, amount_of
from teliti_agent.accounting.entries import TAGS
from teliti_agent.accounting.intents import asks_to_post, name_the_rest
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.records import Document
from teliti_agent.accounting.sequels.earlier import NO_CHANGE, check_unchanged, stored_day
from teliti_agent.accounting.subjects import legs_of, terms_of
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call, Plan

_WHOLE_ENTRY = (
    "Of an entry I can change the date and memo and, if it has two lines, the amount and accounts.",
    "Pada jurnal saya bisa mengubah tanggal dan memo, serta jumlah dan akunnya bila hanya dua baris.",
)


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
    day = document_dates(marks, request.today)[0] or (
        source.date if request.revised_id else stored_day(terms.get("date"))
    )
    memo = ", ".join(span.text for span in marks.spans("ref", "item"))[:500] or terms.get("memo", "")
    post = asks_to_post(marks)

    def calls() -> Plan:
        yield from check_unchanged(marks, source)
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
            raise Refusal(marks.judge.say(*NO_CHANGE))
        else:
            made = yield Call("revise_entry", {"document_id": source.id, **arguments})
        if post:
            yield Call("post_document", {"document_id": made.id})

    return calls()
