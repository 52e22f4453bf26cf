"""Above, below and between: on each record, or on each group's figure."""

from teliti_agent.accounting.doubts import amount_of
from teliti_agent.querying.query import Bound, Comparison
from teliti_agent.querying.reading import SUMS, Reading, side_of
from teliti_agent.querying.terms import Term

_COMPARISONS: dict[str, Comparison] = {">": ">", "<": "<", ">=": ">=", "<=": "<="}


def read_thresholds(reading: Reading) -> None:
    """After the groups: a threshold on a sum per partner is not one on each document."""
    terms = reading.terms
    for term in terms.offering("number"):
        before, after = terms.before(term, "ask"), terms.after(term)
        upper, until = terms.after(after), after["edge"] == "until" or "to" in after
        if upper.offers("number") and (until or ("between" in before and "and" in after)):
            subject = terms.before(term, "between", "from")
            _bound(reading, subject, {">=": _lower(reading, term, upper), "<=": _amount(reading, upper, subject)})
            for each in before, term, after, upper:
                each.take("between", "number", "edge")
        elif compare := next((each for each in (before, after) if each.offers("compare") and "age" not in each), None):
            subject, operator = terms.before(term, "compare"), _COMPARISONS[compare["compare"]]
            if "group" in reading.parts and after.has("topic", "records") and term.number and term.text.isdigit():
                # "Customers with more than 3 invoices".
                reading.counting = True
                reading.parts["having"] = (Bound(operator=operator, value=float(term.text)),)
            else:
                _bound(reading, subject, {operator: _amount(reading, term, subject)})
            compare.take()
            term.take()


def _amount(reading: Reading, term: Term, subject: Term) -> float:
    number = term.number
    assert number
    if number.currency not in (None, "IDR") or number.percent:
        reading.decline(term)
    if not number.is_money and len(number.readings) == 1 and ("field" in subject or not number.readings[0]):
        return float(number.readings[0])
    return float(amount_of(reading.marks.judge, number))


def _lower(reading: Reading, term: Term, upper: Term) -> float:
    """In "between 5 and 10 million" both are millions."""
    subject = reading.terms.before(term, "between", "from")
    if not (term.number and upper.number and upper.number.scale) or term.number.is_money or term.number.scale:
        return _amount(reading, term, subject)
    scale = next(10**power for power in (12, 9, 6, 3, 0) if _amount(reading, upper, subject) >= 10**power)
    return float(term.number.readings[0]) * scale if term.number.readings else reading.decline(term)


def _bound(reading: Reading, subject: Term, bounds: dict[Comparison, float]) -> None:
    terms, parts = reading.terms, reading.parts
    column = reading.source.columns.get(subject["field"])
    if (
        "group" in parts
        and not column
        and (reading.family in SUMS or terms.having("filler", "sum") or not reading.noun)
    ):
        parts["having"] = (*parts.get("having", ()), *(Bound(operator=o, value=v) for o, v in bounds.items()))
        return
    if column and column.type in ("money", "number"):
        subject.take()
        name = column.name
    elif bases := terms.take("basis"):
        name = reading.field(bases[0]["basis"], bases[0])
    elif terms.says("sisa", "remaining", "left") or (subject.has("residual", "balance") and terms.has("state")):
        name = reading.field("residual")
    else:
        name = (
            (side_of(reading.code) and reading.source.field("total")) or parts.get("measure") or reading.field("amount")
        )
    reading.thresholded = True
    for operator, value in bounds.items():
        reading.narrow(name, operator, value)
