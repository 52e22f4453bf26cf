"""Filters on partners, accounts, amounts and the other fields that a question names."""

from teliti_agent.accounting.doubts import amount_of
from teliti_agent.querying.query import Bound
from teliti_agent.querying.reading import SUMS, Reading, side_of
from teliti_agent.querying.terms import Term

_EXCLUDED = ("to", "from", "of", "party", "unit", "and", "name", "with")


def read_named(reading: Reading) -> None:
    terms = reading.terms
    for role, named in ("partner", reading.partners), ("account", reading.accounts):
        ids: dict[str, list[int]] = {"in": [], "not in": []}
        for term, key in named.items():
            before = terms.before(term, *_EXCLUDED)
            excluded = "not" in before and (before.offers("not") or bool(ids["not in"]))
            ids["not in" if excluded else "in"].append(key)
            for each in (before, terms.after(before)) if excluded else ():
                each.take("not", "with")
            if "or" in terms.before(term) and len(named) > 1:
                terms.before(term).take()
        for operator, keys in ids.items():
            if keys:
                reading.narrow(reading.field(role, next(iter(named))), operator, list(dict.fromkeys(keys)))
    parties = terms.take("party")
    if parties and (name := reading.source.field("party")) and any(term["party"] != "any" for term in parties):
        reading.narrow(name, "=", "customer" if side_of(reading.code) == "customer" else "supplier")
    elif reading.family in (*SUMS, "entries") and not side_of(reading.code) and not reading.partners:
        # Nothing in these tells a customer's records from a vendor's.
        if parties and "group" not in reading.parts:
            reading.decline(*parties)


def read_values(reading: Reading) -> None:
    """A field's label with a value after it, a choice's label, and a flag's."""
    terms, columns = reading.terms, reading.source.columns
    choices: dict[tuple[str, str], list[str | int]] = {}
    for term in terms.offering("choice"):
        if (name := term["among"] or "") in columns:
            choices.setdefault((name, "not in" if _denied(reading, term) else "in"), []).append(term["choice"] or "")
            term.take()
            if terms.before(term)["field"] == name:
                terms.before(term).take()
    for (name, operator), values in choices.items():
        reading.narrow(name, operator, values)
        if name == reading.source.state:
            reading.parts["status"] = "any"
    for term in terms.offering("field"):
        column, after = columns.get(term["field"] or ""), terms.after(term)
        if column and column.type in ("text", "link") and after.offers("text"):
            reading.narrow(column.name, "contains", after.text)
            after.take()
            term.take()
        elif column and column.type == "flag":
            reading.narrow(column.name, "=", not _denied(reading, term))
            term.take()


def _denied(reading: Reading, term: Term) -> bool:
    before = reading.terms.before(term)
    before.take("not")
    return "not" in before


def read_thresholds(reading: Reading) -> None:
    """After the groups: a threshold on a sum per partner is not one on each document."""
    terms = reading.terms
    for term in terms.offering("number"):
        before, after = terms.before(term, "ask"), terms.after(term)
        upper = terms.after(after)
        spanned = ("between" in before or "from" in before or after["edge"] == "until") and upper.offers("number")
        if spanned and ("and" in after or "to" in after or after["edge"] == "until"):
            low, high = _amount(reading, term, upper), _amount(reading, upper)
            _bound(reading, before, [(">=", low), ("<=", high)])
            for each in before, term, after, upper:
                each.take("between", "number", "edge")
        elif compare := next((each for each in (before, after) if each.offers("compare") and "age" not in each), None):
            counted = "group" in reading.parts and ("topic" in after or "records" in after) and not (term.number and term.number.is_money)
            if counted:
                reading.parts |= {"aggregate": "count", "counted": True}
            _bound(reading, terms.before(compare if compare is before else term), [(compare["compare"] or "", _amount(reading, term))])
            compare.take()
            term.take()


def _amount(reading: Reading, term: Term, upper: Term | None = None) -> float:
    number = term.number
    assert number
    if not number.is_money and not number.percent and len(number.readings) == 1:
        bare = float(number.readings[0])
        if upper and upper.number and upper.number.scale:
            # In "between 5 and 10 million" both are millions.
            size = next(10**power for power in (12, 9, 6, 3, 0) if _amount(reading, upper) >= 10**power)
            return bare * size if bare < 1000 else bare
        if not bare or reading.parts.get("counted") or "field" in reading.terms.before(term, "compare") or "topic" in reading.terms.after(term):
            return bare
    if number.currency not in (None, "IDR") or number.percent:
        reading.decline(term)
    return float(amount_of(reading.marks.judge, number))


def _bound(reading: Reading, before: Term, bounds: list[tuple[str, float]]) -> None:
    terms, parts, source = reading.terms, reading.parts, reading.source
    column = source.columns.get(before["field"] or "")
    on_sums = reading.family in SUMS or parts.get("counted") or any(term.plain == "total" for term in terms.all[1:])
    if "group" in parts and not column and on_sums:
        parts["having"] = (*parts.get("having", ()), *(Bound(operator=o, value=v) for o, v in bounds))  # type: ignore[arg-type]
        return
    if column and column.type in ("money", "number"):
        before.take()
        name = column.name
    elif terms.having("basis"):
        name = reading.field(terms.having("basis")[0]["basis"] or "")
        terms.take("basis")
    elif any("sisa" in term.plain or term.plain in ("remaining", "left") or term is before for term in terms.having("residual") if "unowed" not in term):
        name = reading.field("residual")
    else:
        name = (source.field("total") if side_of(reading.code) else None) or parts.get("measure") or reading.field("amount")
    parts["thresholded"] = True
    for operator, value in bounds:
        reading.narrow(name, operator, value)
