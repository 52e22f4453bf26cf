"""What a question's figure is broken down by."""

from collections.abc import Iterator
from itertools import pairwise

from teliti_agent.querying.dating import is_stock
from teliti_agent.querying.reading import LEDGERS, Reading
from teliti_agent.querying.terms import Term

Group = tuple[str, str | None]
"""A field and, for a date, its interval."""
_SMALL = ("the", "a", "their", "its", "all", "yang", "tanggal", "nama")


def asks_who(reading: Reading, main: Term) -> bool:
    """Whether a word for a partner heads the question. In "customer invoices" it only gives the side."""
    return any(_heads(reading, party, main) for party in reading.terms.having("party"))


def _heads(reading: Reading, party: Term, main: Term) -> bool:
    terms = reading.terms
    before, after = terms.before(party, "we"), terms.after(party)
    if "who" in party:
        return True
    if _is_per(before, party) or after["name"] == "partner":
        return False
    if "topic" in after and terms.touching(party, after) and not after.has("mass") and not party.has("plural"):
        return False
    follows_noun = "topic" in before and terms.touching(before, party)
    if before.plain == "what" and not terms.touching(before, party) and not terms.has("order"):
        return False
    if before.has("number", "which", "top") or ("which" in after and not follows_noun):
        return True
    if main and main.start < party.start:
        return False
    if terms.has("order", "sort"):
        return True
    asks = terms.having("ask", "sum", "average", "what", "number")
    summed = any(ask["ask"] in ("sum", "average") or terms.after(ask, "ask") is not party for ask in asks[:1])
    compared = bool(asks) and party.start < asks[0].start and "topic" in main
    return not before.has("to", "from") and (compared or not summed)


def _is_per(before: Term, term: Term) -> bool:
    """ "Sales by customer" has groups, and "owed by customers" has none."""
    return ("per" in before and "unit" not in before) or ("by" in before and "plural" not in term)


def read_group(reading: Reading) -> None:
    terms = reading.terms
    for term, following in pairwise(terms.all):
        # The "company" of "sales by company" is no filler.
        if (
            term.has("by", "per")
            and not term.has("unit", "field")
            and "filler" in following
            and following.plain not in _SMALL
        ):
            reading.decline(term, following)
    groups = {group: term for term in terms.all for group in _groups(reading, term)}
    if reading.asks_who and reading.family not in ("parties", "contacts"):
        groups.setdefault((reading.field("partner"), None), terms.having("party")[0])
    if len(groups) > 1:
        reading.decline(*groups.values())
    for (name, interval), term in groups.items():
        if interval and (is_stock(reading) or (reading.family == "debts" and name == reading.source.date)):
            reading.decline(term)
        reading.parts |= {"group": name, "interval": interval}


def _groups(reading: Reading, term: Term) -> Iterator[Group]:
    terms = reading.terms
    before, column = terms.before(term, "we"), reading.source.columns.get(term["field"])
    per = "per" in term or _is_per(before, term)
    if term.offers("unit") and (per or _is_asked_for(reading, term)):
        yield _of_unit(reading, term)
    elif per and "party" in term:
        yield reading.field("partner", term), None
    elif column and column.type not in ("money", "number") and (per or "which" in before):
        yield column.name, "month" if column.type == "date" else None
    elif not (
        "per" in before and term.has("topic", "ask", "records", "residual", "balance") and _ranks(reading, before)
    ):
        return
    term.take("unit", "per", *["field"] * bool(column))
    before.take("per")


def _ranks(reading: Reading, per: Term) -> bool:
    """Whether "per" makes no groups, as in "every invoice", "average per invoice" and "urutkan menurut omzet"."""
    return "every" in per or reading.terms.has("order", "sort") or bool(reading.terms.having("ask", "average"))


def _is_asked_for(reading: Reading, unit: Term) -> bool:
    """As in "which month" and "the five largest accounts"."""
    terms = reading.terms
    leads = unit.start < reading.noun.start and terms.has("order")
    pointed_at = any(near.has("which", "order") for near in terms.around(unit))
    return leads or pointed_at or (unit["unit"] == "account" and reading.code in LEDGERS)


def _of_unit(reading: Reading, term: Term) -> Group:
    if term["unit"] == "account":
        return reading.field("account", term), None
    dues = reading.terms.having("state", "due", "matured")
    for each in dues:
        each.take("dated")
    return reading.field("due" if dues else "date", term), term["unit"]
