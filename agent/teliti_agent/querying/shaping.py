"""What a question wants of its records: a sum, a count, an average or a list."""

from teliti_agent.querying.reading import FAMILIES, SUMS, Reading, family_of
from teliti_agent.querying.terms import Term, Terms


def drop_idle_asks(terms: Terms) -> None:
    """The "value" of "with a value above 5 million" asks for no sum."""
    for term in terms.having("ask", "sum", "number"):
        if terms.after(term, "topic", "ask").has("compare", "between") and terms.before(term, "ask", "show", "which"):
            term.means("filler", "sum" if term.plain == "total" else "")


def odds_of_count(terms: Terms) -> float | None:
    """Where "berapa" or "jumlah" could ask for either. None where the other words decide."""
    asks, topics = terms.having("ask"), terms.having("topic")
    nouns, said = [term for term in topics if family_of(term["topic"]) not in SUMS], {term["ask"] for term in asks}
    if not (nouns and said and said <= {"what", "number"}) or terms.has("residual", "basis", "balance"):
        return None
    if any(family_of(term["topic"]) in ("debts", "ppn") for term in topics) or any(
        "party" in terms.after(ask) for ask in asks
    ):
        return None
    noun = nouns[0]
    if terms.has("order"):
        return 1 if "number" in said and "mass" not in noun else None
    if noun["topic"] in FAMILIES["payments"] or ("mass" in noun and noun["topic"] != "bills"):
        return 0
    if "mass" in noun:
        return 0.25
    return 1 if any(terms.after(ask, "ask", "we", "status") is noun for ask in asks) else 0.5


def read_aggregate(reading: Reading) -> None:
    terms, parts = reading.terms, reading.parts
    asks = {term["ask"]: term for term in terms.take("ask")}
    is_sum = reading.family in SUMS and not terms.take("records")
    terms.take("records")
    counting, grouped = _counts(reading, set(asks), is_sum), "group" in parts
    of_parties = any("party" in terms.after(term, "ask", "we") for ask, term in asks.items() if ask != "list")
    if "average" in asks and (counting or "list" in asks):
        reading.decline(*asks.values())
    if (
        of_parties
        and reading.asks_who
        and parts.get("group", "") == reading.source.field("partner")
        and "order" not in parts
    ):
        parts["across"] = "count"
    elif "average" in asks:
        over_groups = is_sum and grouped and "order" not in parts
        parts |= {"aggregate": "sum", "across": "average"} if over_groups else {"aggregate": "average"}
    elif counting or (not reading.source.amount and ("sum" in asks or grouped)):
        parts["aggregate"] = "count"
    elif grouped:
        parts.setdefault("aggregate", "sum")
    elif "order" in parts or "limit" in parts or _wants_records(reading, asks, is_sum):
        parts["aggregate"] = "list"
    elif asks or not reading.earlier:
        parts["aggregate"] = "sum"


def _counts(reading: Reading, asks: set[str], is_sum: bool) -> bool:
    if "count" in asks or reading.counting:
        return True
    plainly_records = reading.terms.has("records") or not reading.source.amount
    countable = plainly_records or (
        not is_sum and bool(reading.noun or reading.earlier) and not reading.terms.has("residual")
    )
    return "sum" not in asks and (
        ("many" in asks and countable) or (plainly_records and bool({"what", "number"} & asks))
    )


def _wants_records(reading: Reading, asks: dict[str, Term], is_sum: bool) -> bool:
    terms, noun = reading.terms, reading.noun
    which = any("plural" in term or term.plain in ("which", "mana", "which one") for term in terms.having("which"))
    if "list" in asks or (which and not asks):
        return True
    if asks or reading.earlier:
        return False
    if is_sum:
        falling_due = bool(reading.narrowed("due") and noun) and not terms.has("which")
        return reading.thresholded or terms.has("movement") or falling_due
    if not reading.source.amount:
        return True
    of_money = noun["topic"] in FAMILIES["payments"] if noun else _names_no_record(reading)
    return not (
        of_money or terms.says("sisa") or terms.has("balance") or (terms.says("what") and terms.says("left to pay"))
    )


def _names_no_record(reading: Reading) -> bool:
    """As in "what did we pay", unlike "what is overdue"."""
    return reading.family == "payments" or not reading.terms.has("state", "status")
