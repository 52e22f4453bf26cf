"""Book an earlier calculation as an invoice or a bill, or repeat or change such a draft."""

import re
from datetime import date
from typing import Any

from teliti_agent.accounting import lookups
from teliti_agent.accounting.amendments import Amendment
from teliti_agent.accounting.books import Message, Request
from teliti_agent.accounting.dates import spell_date
from teliti_agent.accounting.dating import document_dates
from teliti_agent.accounting.doubts import go_on
from teliti_agent.accounting.existing import named_kind
from teliti_agent.accounting.intents import asks_to_post, name_the_rest
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.recall import load_tagger
from teliti_agent.accounting.records import Document, Line
from teliti_agent.accounting.sequels.earlier import NO_CHANGE, check_rupiah, check_unchanged, stored_day
from teliti_agent.accounting.subjects import lines_of, terms_of
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call, Plan


def document(tool: str, marks: Marks, request: Request, earlier: Message) -> Plan:
    name_the_rest(marks, booking=True)
    terms = terms_of(earlier)
    source = Document.model_validate(earlier.result) if "partner_id" in terms else None
    if not source:
        check_rupiah(marks, earlier)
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
            yield from check_unchanged(marks, source)
        partner_id = yield from _partner(marks, request, source, tool, mentioned)
        arguments = {"partner_id": partner_id, "date": day, "due_date": due, "reference": reference}
        arguments["lines"] = yield from _on_account(marks, lines, len(before) if request.adding else 0)
        arguments |= {name: terms.get(name) for name in ("currency", "exchange_rate")}
        if source and request.revised_id:
            was = source.partner_id, source.date, stored_day(terms.get("due_date")), source.reference, before
            if was == (partner_id, day, due, reference, arguments["lines"]):
                raise Refusal(marks.judge.say(*NO_CHANGE))
            made = yield Call("revise_draft", {"document_id": source.id, **arguments})
        else:
            made = yield Call(tool, arguments)
        if post:
            yield Call("post_document", {"document_id": made.id})

    return calls()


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
    earlier = source.date if source and request.revised_id else stored_day(terms.get("date"))
    day, due = document_dates(marks, request.today, earlier)
    if not day and earlier and earlier != request.today and not request.revised_id:
        options = {str(each): spell_date(each, language) for each in (earlier, request.today)}
        question = "Which date should it have?", "Tanggal berapa dokumennya?"
        earlier = earlier if source else date.fromisoformat(marks.judge.choose(*question, options))
        spelt = spell_date(earlier, language)
        marks.assume(f"It is dated {spelt}.", f"Tanggalnya {spelt}.")
    day = day or earlier
    if not due and source and source.date and (due := stored_day(terms.get("due_date"))):
        if not request.revised_id:
            due += (day or request.today) - source.date
        spelt = spell_date(due, language)
        marks.assume(f"It is due on {spelt}.", f"Jatuh tempo {spelt}.")
    return day, due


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
    return (yield from lookups.document_partner(marks, request))


def _on_account(marks: Marks, lines: list[Line], first: int) -> lookups.Lookup[list[Line]]:
    named = lookups.names(marks, "acct")
    if not named:
        return lines
    if len(named) > 1:
        question = "Which account do the lines go to?", "Barisnya masuk ke akun mana?"
        named = [marks.judge.choose(*question, {name: name for name in named})]
    code = (yield from lookups.identify(marks.judge, "account", named[0])).code
    return [*lines[:first], *(line.model_copy(update={"account": code}) for line in lines[first:])]
