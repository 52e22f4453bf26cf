"""Whether a question is about the customers' side of the books or the vendors'."""

from collections.abc import Iterator

from teliti_agent.accounting.lookups import Lookup
from teliti_agent.querying.query import Answer, Filter, Query
from teliti_agent.querying.reading import FAMILIES, SIDES, Reading, family_of, side_of
from teliti_agent.querying.terms import Term
from teliti_agent.tools import Call

CUSTOMER, VENDOR = SIDES
# The words for these are used of both sides: a customer has "hutang", and a vendor sends an "invoice".
_EITHER = ("invoices", "bills", "purchases", "payables")
# The side on which something comes in to us. What goes out is on the other.
_INWARD = {"documents": VENDOR, "credit_notes": VENDOR, "trade": VENDOR, "payments": CUSTOMER, "debts": CUSTOMER}


def read_side(reading: Reading, code: str, main: Term | None, mentions: list[Term]) -> Lookup[str]:
    """The source of that side, in the family that `code` is or belongs to."""
    family, said = family_of(code), dict(_said(reading, code, mentions))
    if len(said) > 1:
        reading.decline(*said.values())
    usual = _leaning(reading, code, mentions)
    side = next(iter(said), None)
    if not side and reading.partners and family != "parties" and (main or not reading.earlier):
        side = yield from _by_the_books(reading, code)
    if not (side := side or usual):
        codes = [*FAMILIES[family], *["net_ppn"] * (family == "ppn")]
        names = {each: (source.name,) * 2 for each in codes if (source := reading.catalogue.sources.get(each))}
        return reading.choose("Which do you mean?", "Yang mana yang Anda maksud?", **names)
    return FAMILIES[family][SIDES.index(side)]


def _other(side: str) -> str:
    return SIDES[side == CUSTOMER]


def _said(reading: Reading, code: str, mentions: list[Term]) -> Iterator[tuple[str, Term]]:
    terms, family = reading.terms, family_of(code)
    yield from ((term["side"] or "", term) for term in terms.take("side"))
    yield from ((term["party"] or "", term) for term in terms.having("party", *SIDES))
    if family in _INWARD and family != "debts":
        for term in terms.take("flow"):
            yield (_INWARD[family] if term["flow"] == "in" else _other(_INWARD[family])), term
    for term in mentions:
        yield from ((side, term) for side in _of_mention(reading, term, family))
    for term in terms.having("us"):
        verbs = [family_of(each["verb"] or "") for each in mentions if "verb" in each and each.start < term.start]
        if inward := _INWARD.get(verbs[-1] if verbs else family):
            yield (inward if term["us"] == "to" else _other(inward)), term
    for term in [*reading.partners, *terms.having("party")]:
        before = terms.before(term, "we", "party", "per", "number", "order")
        if family == "payments" and ("to" in before or "from" in before):
            yield (VENDOR if "to" in before else CUSTOMER), before
        elif (family == "debts" and code != "receivables" and "to" in before) or (code == "purchases" and "from" in before):
            yield VENDOR, before


def _of_mention(reading: Reading, term: Term, subject: str) -> Iterator[str]:
    terms, code = reading.terms, term["topic"] or term["verb"] or ""
    family, side = family_of(code), side_of(code)
    subject_word = terms.before(term, "not", "state") if "verb" in term else terms.before(term)
    ours = "we" in subject_word or ("we" in terms.after(term) and terms.touching(term, terms.after(term)))
    if "side" in term:
        return
    if "topic" in term and side and (code not in _EITHER or (family == "trade" and subject != "trade")):
        yield side
    elif ours and family == "trade" and side:
        yield side
    elif ours and "verb" in term and family == "documents":
        yield CUSTOMER
    elif ours and subject != "ppn" and (family == "debts" or ("verb" in term and family == "payments")):
        yield VENDOR


def _leaning(reading: Reading, code: str, mentions: list[Term]) -> str | None:
    """The side where nothing says which."""
    terms, family = reading.terms, family_of(code)
    for term in reading.partners if family in ("documents", "credit_notes") else ():
        before = terms.before(term)
        if "from" in before or "to" in before:
            return VENDOR if "from" in before else CUSTOMER
    if leaning := terms.having("lean"):
        return leaning[0]["lean"]
    # "Siapa yang masih hutang" and "who has not paid" are about those who owe us.
    if family == "debts" and reading.ranked_party and code != "receivables":
        creditors = any(word in term.plain for term in mentions for word in ("creditor", "payable"))
        return VENDOR if creditors else CUSTOMER
    sides = [side_of(code), *(side_of(term["topic"] or term["verb"] or "") for term in mentions)]
    if not any(sides) and any(term["verb"] == "documents" for term in mentions):
        return CUSTOMER
    return next(filter(None, [*sides, reading.earlier and side_of(reading.earlier.source)]), None)


def _by_the_books(reading: Reading, code: str) -> Lookup[str | None]:
    """The one side on which the partner has documents."""
    found = []
    for side, each in zip(SIDES, FAMILIES["trade"], strict=True):
        name = (source := reading.catalogue.sources.get(each)) and source.field("partner")
        if not name:
            return None
        named = Filter(field=name, operator="in", value=list(reading.partners.values()))
        query = Query(source=each, status="posted_or_draft", aggregate="count", filters=(named,))
        answer: Answer = yield Call("query_books", {"query": query})
        found += [side] * bool(answer.count)
    if len(found) != 1:
        return None
    if side_of(code) not in (None, found[0]):
        names, kind = ", ".join(term.text for term in reading.partners), found[0]
        reading.marks.assume(
            f"{names} has documents only as a {kind}, so that side is meant.",
            f"{names} hanya punya dokumen sebagai {'pelanggan' if kind == CUSTOMER else 'vendor'}, jadi sisi itu yang dipakai.",
        )
    return found[0]
