"""Whether a question is about the customers' side of the books or the vendors'."""

from collections.abc import Iterator

from teliti_agent.accounting.lookups import Lookup
from teliti_agent.querying.query import TOOL, Answer, Filter, Query
from teliti_agent.querying.reading import FAMILIES, SIDES, Reading, code_of, family_of, side_of
from teliti_agent.querying.terms import Term
from teliti_agent.tools import Call

CUSTOMER, VENDOR = SIDES
# The words for these are used of both sides: a customer has "hutang", and a vendor sends an "invoice".
_EITHER = ("invoices", "bills", "purchases", "payables")
# The side on which something comes in to us. What goes out is on the other.
_INWARD = {"documents": VENDOR, "credit_notes": VENDOR, "trade": VENDOR, "payments": CUSTOMER, "debts": CUSTOMER}
# The side of somebody else who does it, as in "who bought the most".
_DOER = {"purchases": CUSTOMER, "payments": CUSTOMER, "debts": CUSTOMER, "payables": CUSTOMER, "documents": VENDOR}


def read_side(reading: Reading, code: str, mentions: list[Term]) -> Lookup[str]:
    """The source of that side, in the family that `code` is or belongs to."""
    family, said = family_of(code), dict(_said(reading, code, mentions))
    if len(said) > 1:
        reading.decline(*said.values())
    side = next(iter(said), None)
    if not side and reading.partners and family != "parties" and (mentions or not reading.earlier):
        side = yield from _by_the_books(reading, code)
    if side := side or _leaning(reading, code, mentions):
        return FAMILIES[family][SIDES.index(side)]
    codes = [*FAMILIES[family], *["net_ppn"] * (family == "ppn")]
    return reading.choose_source("Which do you mean?", "Yang mana yang Anda maksud?", codes)


def _other(side: str) -> str:
    return SIDES[side == CUSTOMER]


def _said(reading: Reading, code: str, mentions: list[Term]) -> Iterator[tuple[str, Term]]:
    terms, family = reading.terms, family_of(code)
    yield from ((term["side"], term) for term in terms.take("side"))
    yield from ((term["party"], term) for term in terms.having("party", *SIDES))
    yield from ((side, term) for term in mentions if (side := _of_mention(reading, term, family)))
    for term in terms.take("flow") if family in _INWARD and family != "debts" else ():
        # What a vendor sends, we receive.
        theirs = "us" in terms.after(term) or "party" in terms.before(term, "order") or terms.after(term)["from"]
        inward = term["flow"] == "in" or (theirs and family != "payments") or "by" in terms.after(term)
        if not (inward and term["flow"] == "out" and terms.having("party", *SIDES)):
            yield (_INWARD[family] if inward else _other(_INWARD[family])), term
    for term in terms.having("us"):
        verbs = [family_of(each["verb"]) for each in mentions if "verb" in each and each.start < term.start]
        if towards := _INWARD.get(verbs[-1] if verbs else family):
            yield (towards if term["us"] == "to" else _other(towards)), term
    for term in [*reading.partners, *terms.having("party")]:
        before = terms.before(term, "we", "party", "per", "number", "order")
        owed_to = family == "debts" and code != "receivables" and not terms.has("us")
        if "to" in before and (family == "payments" or owed_to):
            yield VENDOR, before
        elif "from" in before and (family == "payments" or code == "purchases"):
            yield (CUSTOMER if family == "payments" else VENDOR), before


def _of_mention(reading: Reading, term: Term, subject: str) -> str | None:
    terms, family, side = reading.terms, family_of(code_of(term)), side_of(code_of(term))
    if "side" in term:
        return None
    if "topic" in term and side and (code_of(term) not in _EITHER or family == "trade" != subject):
        return side
    doer, after = terms.before(term, *("not", "state", "order") * ("verb" in term)), terms.after(term)
    if "we" not in doer and not ("we" in after and terms.touching(term, after)):
        return None
    if family == "trade" or ("verb" in term and family == "documents"):
        return side or CUSTOMER
    pays = family == "debts" or ("verb" in term and family == "payments")
    return VENDOR if pays and (subject != "ppn" or terms.having("verb", "purchases")) else None


def _leaning(reading: Reading, code: str, mentions: list[Term]) -> str | None:
    """The side where nothing says which."""
    terms, family = reading.terms, family_of(code)
    for term in reading.partners if family in ("documents", "credit_notes") else ():
        if (before := terms.before(term)).has("from", "to"):
            return VENDOR if "from" in before else CUSTOMER
    if leaning := terms.having("lean"):
        return leaning[0]["lean"]
    for term in mentions if reading.asks_who else ():
        active = ("verb" in term and not term.plain.startswith("di")) or term.plain in ("hutang", "belanja")
        if code_of(term) == "sales" and active:
            reading.decline(*terms.having("party"), term)
        if active and not terms.has("to", "from") and code_of(term) in _DOER:
            return _DOER[code_of(term)]
    sides = [side_of(code), *(side_of(code_of(term)) for term in mentions)]
    sides += [side_of(reading.earlier.source) if reading.earlier else None]
    sides += [CUSTOMER if terms.having("verb", "documents") or (family == "debts" and reading.asks_who) else None]
    return next(filter(None, sides), None)


def _by_the_books(reading: Reading, code: str) -> Lookup[str | None]:
    """The one side on which the partner has documents."""
    found = []
    for side, each in zip(SIDES, FAMILIES["trade"], strict=True):
        source = reading.catalogue.sources.get(each)
        if not (name := source and source.field("partner")):
            return None
        named = Filter(field=name, operator="in", value=list(reading.partners.values()))
        query = Query(source=each, status="posted_or_draft", aggregate="count", filters=(named,))
        answer: Answer = yield Call(TOOL, {"query": query})
        found += [side] * bool(answer.count)
    if len(found) != 1:
        return None
    if side_of(code) not in (None, found[0]):
        names, kind = ", ".join(term.text for term in reading.partners), found[0]
        reading.marks.assume(
            f"{names} has documents only as a {kind}, so that side is meant.",
            f"{names} hanya punya dokumen sebagai {kind.replace(CUSTOMER, 'pelanggan')}, jadi sisi itu yang dipakai.",
        )
    return found[0]
