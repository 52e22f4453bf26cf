"""The largest, the latest, the top five."""

from teliti_agent.querying.query import MOST_ROWS
from teliti_agent.querying.reading import SUMS, Reading
from teliti_agent.querying.terms import Term

SEVERAL = 10


def read_order(reading: Reading) -> None:
    terms, parts = reading.terms, reading.parts
    orders, sorts = terms.take("order"), terms.take("sort")
    kinds = {term["order"] for term in orders if "top" not in term} or {term["order"] for term in orders}
    if len(kinds) > 1 and not kinds <= {"largest", "most"}:
        reading.decline(*orders)
    kind = min(kinds, default="largest" if sorts else None)
    counts = [term for term in terms.offering("number") if _is_count(term)]
    if len(counts) == 1 and counts[0].number and (kind or reading.earlier or terms.having("ask", "list")):
        parts["limit"] = int(counts[0].number.readings[0])
        counts[0].take()
    if not kind:
        return
    parts["order"] = "ascending" if kind in ("smallest", "least", "earliest") else "descending"
    if "limit" not in parts and (not sorts or terms.has("top")):
        parts["limit"] = SEVERAL if _wants_several(reading) else 1
    if kind in ("latest", "earliest"):
        late = terms.having("state", "overdue", "matured", "due")
        parts["order_by"] = reading.field("due" if late else "date", orders[0])
    if "group" in parts:
        _order_groups(reading, kind, orders)


def _is_count(term: Term) -> bool:
    number = term.number
    if not number or number.is_money or number.percent or len(number.readings) != 1:
        return False
    return number.readings[0] % 1 == 0 and 1 <= number.readings[0] <= MOST_ROWS


def _wants_several(reading: Reading) -> bool:
    terms, noun = reading.terms, reading.noun
    listed = bool(terms.having("ask", "list")) and not terms.says("kapan", "when")
    records = noun.plain.endswith("s") and "group" not in reading.parts
    records = records and (reading.family not in SUMS or not terms.says("is", "was"))
    top = terms.has("top") and not terms.says("is", "was", "who", "siapa")
    return (top or terms.has("plural") or listed or records) and not terms.has("single")


def _order_groups(reading: Reading, kind: str, orders: list[Term]) -> None:
    terms, parts, noun = reading.terms, reading.parts, reading.noun
    of_records = (bool(noun) and reading.family not in SUMS) or terms.has("records")
    if kind == "often" or (kind in ("most", "least") and of_records and "mass" not in noun):
        parts["aggregate"] = "count"
    # "Who has the largest invoice" is about one invoice, not about a sum.
    singular = noun.plain in ("invoice", "bill", "payment") and not terms.has("ask") and terms.says("the")
    if "order_by" in parts or (of_records and kind in ("largest", "smallest") and (singular or terms.has("single"))):
        if parts.get("limit") != 1 or not reading.asks_who:
            reading.decline(*orders)
        del parts["group"]
