"""For each intent: read all that the request says, then give the calls that do it.

Each function reads at once and returns a plan that runs later, so no inference happens with a savepoint open.
"""

import re
from collections.abc import Callable, Mapping
from functools import partial

from teliti_agent.accounting import lookups, sequels
from teliti_agent.accounting.amounts import money
from teliti_agent.accounting.books import Request
from teliti_agent.accounting.dating import audit_period, document_dates, rate_date
from teliti_agent.accounting.doubts import ask_amount, go_on, insist
from teliti_agent.accounting.entries import read_legs
from teliti_agent.accounting.existing import existing_document
from teliti_agent.accounting.followups import resolve
from teliti_agent.accounting.intents import REFUSALS, asks_to_post, name_the_rest, read_intent
from teliti_agent.accounting.marks import POSSIBLE, Marks
from teliti_agent.accounting.prices import Pricing
from teliti_agent.accounting.records import Document, Line, Ppn
from teliti_agent.accounting.sums import continued, expression, takes_away, term
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call, Plan, in_order

_TAX_WORD = re.compile(r"ppn|pajak|vat|tax", re.IGNORECASE)


Planner = Callable[[Marks, Request], Plan]


def plan_request(marks: Marks, request: Request, planners: Mapping[str, Planner]) -> Plan:
    """`planners` has one for each intent that is on offer."""
    intent, request = resolve(read_intent(marks, request), marks, request)
    if intent not in planners:
        raise Refusal(marks.judge.say(*REFUSALS["other"]))
    return planners[intent](marks, request)


def _ppn(marks: Marks, request: Request) -> Plan:
    if request.antecedent:
        return sequels.ppn(marks, request, request.antecedent)
    name_the_rest(marks, booking=False)
    day = rate_date(marks, request.today) or request.today
    prices = Pricing(marks, day, booking=False).read()
    lines, say = prices.lines, marks.judge.say
    if prices.currency not in (None, "IDR"):
        question = f"How many rupiah is one {prices.currency}?", f"Berapa rupiah kurs satu {prices.currency}?"
        rate = prices.exchange_rate or ask_amount(marks.judge, *question)
        lines = [line.model_copy(update={"price": line.price * rate}) for line in lines]
        marks.assume(*[f"1 {prices.currency} = {money(rate, 'IDR')}."] * 2)

    def calls() -> Plan:
        result: Ppn = yield Call("calculate_ppn", {"lines": lines, "date": day})
        if prices.ppn and abs(prices.ppn - result.ppn) > 1:
            stated = money(prices.ppn, "IDR")
            marks.assumptions.insert(
                0, say(f"That is not the {stated} you name.", f"Itu bukan {stated} seperti Anda sebut.")
            )

    return calls()


def _sum(marks: Marks, request: Request) -> Plan:
    parse = partial(expression, language=marks.judge.language)
    typed = (
        parse(marks.text)
        or (request.antecedent and continued(request.antecedent.result, marks.text, marks.judge.language))
        or _sum_of_lines(marks, request)
        or insist(
            marks.judge,
            "Type the sum with + - * / and brackets, such as (3 * 28.000) + 6.000.",
            "Ketik hitungannya dengan + - * / dan kurung, misalnya (3 * 28.000) + 6.000.",
            parse,
        )
    )
    return in_order(Call("calculate", {"expression": typed}))


def _sum_of_lines(marks: Marks, request: Request) -> str | None:
    priced = marks.spans("price", "unit", "qty", "disc")
    if len(marks.numbers) < 2 or len(priced) != len(marks.numbers) or takes_away(marks.text):
        return None
    return " + ".join(map(term, Pricing(marks, request.today, booking=False).lines()))


def _document(tool: str, marks: Marks, request: Request) -> Plan:
    if request.antecedent:
        return sequels.document(tool, marks, request, request.antecedent)
    judge = marks.judge
    name_the_rest(marks, booking=True)
    day, due = document_dates(marks, request.today)
    prices = Pricing(marks, day or request.today, booking=True).read()
    accounts, post = lookups.names(marks, "acct"), asks_to_post(marks)
    if len(accounts) > 1:
        options = {name: name for name in accounts}
        accounts = [judge.choose("Which account do all lines go to?", "Semua baris masuk ke akun mana?", options)]

    def calls() -> Plan:
        partner_id, lines = (yield from lookups.document_partner(marks, request)), prices.lines
        for name in accounts:
            account = yield from lookups.identify(judge, "account", name)
            lines = [line.model_copy(update={"account": account.code}) for line in lines]
        arguments = {"partner_id": partner_id, "lines": lines, "date": day, "due_date": due}
        arguments |= {"currency": prices.currency, "exchange_rate": prices.exchange_rate}
        document: Document = yield Call(tool, {**arguments, "reference": ", ".join(lookups.names(marks, "ref"))})
        if prices.ppn and abs(prices.ppn - document.ppn) > 1:
            stated, own = (money(amount, document.currency) for amount in (prices.ppn, document.ppn))
            go_on(
                judge,
                f"You name a PPN of {stated}, but it comes to {own}. Book {own}?",
                f"Anda menyebut PPN {stated}, tetapi hasil hitungnya {own}. Bukukan {own}?",
            )
        if post:
            yield Call("post_document", {"document_id": document.id})

    return calls()


def _entry(marks: Marks, request: Request) -> Plan:
    if request.antecedent:
        return sequels.entry(marks, request, request.antecedent)
    name_the_rest(marks, booking=True)
    day, legs, post = document_dates(marks, request.today)[0], read_legs(marks), asks_to_post(marks)
    memo = ", ".join(span.text for span in marks.spans("ref", "item"))[:500]

    def calls() -> Plan:
        partner, lines = (yield from lookups.named_partner(marks)), []
        for leg in legs:
            account = yield from lookups.identify(marks.judge, "account", leg.account)
            side = {"debit" if leg.side == "dr" else "credit": leg.amount}
            lines.append({"account": account.code, "partner_id": partner.id if partner else None, **side})
        document: Document = yield Call("create_entry", {"lines": lines, "date": day, "memo": memo})
        if post:
            yield Call("post_document", {"document_id": document.id})

    return calls()


def _show(marks: Marks, request: Request) -> Plan:
    judge = marks.judge
    name_the_rest(marks, booking=False)
    document = yield from existing_document(marks, request, posting=False)
    untaxed = document.kind in ("invoice", "bill") and document.currency == "IDR" and document.base and not document.ppn
    if (
        untaxed
        and _TAX_WORD.search(marks.text)
        and judge.confirm(
            f"“{document.label}” carries no PPN. Work out what it would be?",
            f"“{document.label}” tidak memuat PPN. Hitung berapa seharusnya bila dikenai PPN?",
        )
    ):
        marks.assume("The document itself carries no PPN, and is unchanged.", "Dokumennya sendiri tetap tanpa PPN.")
        yield Call("calculate_ppn", {"lines": [Line(price=document.base)], "date": document.date})


def _post(marks: Marks, request: Request) -> Plan:
    name_the_rest(marks, booking=True)
    if marks.cue("draft") > POSSIBLE:
        go_on(marks.judge, "Should I post it now?", "Apakah diposting sekarang?")
    document = yield from existing_document(marks, request, posting=True)
    yield Call("post_document", {"document_id": document.id})


def _look_up(kind: str, tag: str, marks: Marks, request: Request) -> Plan:
    english, indonesian = lookups.NOUNS[kind]
    named = lookups.names(marks, tag) or [marks.judge.ask(f"Which {english}?", f"Cari {indonesian} apa?")]
    return in_order(*(Call(f"find_{kind}", {"name": name[:200]}) for name in named))


def _audit(marks: Marks, request: Request) -> Plan:
    period = audit_period(marks, request.today)
    return in_order(Call("audit_books", {"period": period and f"{period.first} to {period.last}"}))


PLANS: dict[str, Planner] = {
    "ppn": _ppn,
    "calc": _sum,
    "invoice": partial(_document, "create_invoice"),
    "bill": partial(_document, "create_bill"),
    "journal": _entry,
    "show": _show,
    "post": _post,
    "partner": partial(_look_up, "partner", "partner"),
    "account": partial(_look_up, "account", "acct"),
    "audit": _audit,
}
