"""Posted or draft, paid or open, due or overdue."""

from teliti_agent.querying.reading import Reading
from teliti_agent.querying.terms import Term, Terms

_OPPOSITES = {"paid": "unpaid", "overdue": "current", "matured": "current", "due": "current"}
_OPPOSITES |= {"posted": "draft", "draft": "posted", "cancelled": "posted"}
DUE = ("matured", "due", "payable")


def negate(terms: Terms) -> None:
    """Join "not" to the state that it is about. Any other stays, for a name to take or for a refusal."""
    for term in terms.having("not"):
        target = terms.after(term, "we", "with")
        if "booked" in target:
            target.meaning = {"status": "posted"}
        for key in "state", "status":
            if opposite := _OPPOSITES.get(target[key] or ""):
                target.meaning[key] = opposite
                term.take()
                if "with" in (between := terms.after(term)):
                    between.take()
    for term in terms.having("state", "unpaid", "overdue"):
        # Its verb still tells who is to pay, but no payment is asked about.
        if term["verb"] == "payments":
            term.meaning["verb"] = "debts"
            term.meaning["unowed"] = ""
            term.take("unowed")


def read_status(reading: Reading) -> None:
    terms = reading.terms
    if not (found := terms.take("status")):
        return
    values = {term["status"] for term in found}
    if terms.take("with") and "draft" in values:
        values.add("posted")
    if values == {"posted", "draft"} and (terms.take("or") or terms.having("and") or terms.having("with")):
        values = {"posted_or_draft"}
    if len(values) > 1 or (terms.having("with") and values != {"posted_or_draft"}):
        reading.decline(*found, *terms.having("with"))
    reading.field("state", found[0])
    reading.parts["status"] = values.pop()


def read_settlement(reading: Reading) -> None:
    """After the periods, which tell "due this week" from a bare "due"."""
    terms = reading.terms
    if reading.family in ("payments", "ppn"):
        terms.take("state", "paid")
    states = {term["state"]: term for term in terms.take("state")}
    if "partial" in states:
        states.pop("paid", None)
    if ("paid" in states and len(states) > 1) or {"overdue", "current"} <= set(states):
        reading.decline(*states.values())
    if any("and" in terms.before(term) for term in states.values()) and {"overdue"} < set(states) - {"unpaid"}:
        reading.decline(*states.values())
    for state, term in states.items():
        _narrow(reading, state or "", term)
    if reading.family == "debts" and "measure" not in reading.parts and (states or not reading.earlier):
        reading.narrow(reading.field("residual"), "!=", 0)


def _narrow(reading: Reading, state: str, term: Term) -> None:
    terms = reading.terms
    if state in ("paid", "partial", "untouched"):
        paying = any(ask.start < term.start < (reading.noun or term).start for ask in terms.having("ask", "sum", "what"))
        if state == "paid" and paying and (not terms.touching(term, reading.noun or term)):
            reading.decline(term, reading.noun or term)
        values = {"paid": ["paid", "in_payment"], "partial": ["partial"], "untouched": ["not_paid"]}[state]
        reading.narrow(reading.field("settlement", term), "in", values)
        return
    reading.narrow(reading.field("residual", term), "!=", 0)
    if state == "current":
        reading.narrow(reading.field("due", term), ">=", reading.today)
    elif "dated" not in term.taken and state in ("overdue", "matured"):
        reading.narrow(reading.field("due", term), "<", reading.today)
