"""Posted or draft, paid or open, due or overdue."""

from datetime import timedelta

from teliti_agent.querying.reading import Reading
from teliti_agent.querying.terms import Term, Terms

DUE = ("matured", "due", "payable")
_OPPOSITES = {"paid": "unpaid", "overdue": "current", "matured": "current", "due": "current"}
_OPPOSITES |= {"posted": "draft", "draft": "posted", "cancelled": "posted"}
_SETTLEMENTS = {"paid": ["paid", "in_payment"], "partial": ["partial"], "untouched": ["not_paid"]}
_DAYS = {"day": 1, "week": 7, "month": 30}
_OLDER = {">": "<", ">=": "<=", "<": ">", "<=": ">="}


def negate(terms: Terms) -> None:
    """Join "not" to the state that it is about. Any other stays, for a name to take or for a refusal."""
    for term in terms.having("not"):
        target = terms.after(term, "we", "with", "to")
        if "booked" in target:
            target.means("status", "posted")
        for key in "state", "status":
            if opposite := _OPPOSITES.get(target[key]):
                target.meaning[key] = opposite
                term.take()
        if term.taken and "with" in terms.after(term):
            terms.after(term).means("filler")
        # "Ada tunggakan tidak?" only makes it a question.
        if term.plain == "tidak" and (not terms.after(term) or "we" in terms.after(term)) and not term.taken:
            term.means("filler")


def read_verbs(terms: Terms) -> None:
    for term in terms.having("verb"):
        # In "yang menagih kita" we are the object.
        if (
            (after := terms.after(term)).plain == "kita"
            and terms.touching(term, after)
            and term.plain.startswith(("me", "nagih"))
        ):
            after.means("us", "to")
    for term in terms.having("verb", "payments"):
        if term["state"] not in ("", "paid"):
            # It still tells who is to pay, but no payment is asked about.
            term.meaning["hinted"] = ""


def read_status(reading: Reading) -> None:
    terms = reading.terms
    if not (found := terms.take("status")):
        return
    values, included = {term["status"] for term in found}, terms.take("with")
    if "draft" in values and (included or ("posted" in values and (terms.take("or") or terms.has("and")))):
        values = values - {"draft", "posted"} | {"posted_or_draft"}
    if len(values) > 1 or (included and values != {"posted_or_draft"}):
        reading.decline(*found, *included)
    reading.field("state", found[0])
    reading.parts["status"] = values.pop()


def read_ages(reading: Reading) -> None:
    """ "Overdue by more than 30 days", and "due within 7 days"."""
    terms = reading.terms
    lates, dues = terms.having("state", "overdue", "matured"), terms.having("state", *DUE)
    for term in terms.offering("number"):
        (before, unit), number = terms.around(term), term.number
        if unit["unit"] not in _DAYS or "per" in unit or not number or not number.readings or number.is_money:
            continue
        days = timedelta(min(abs(int(number.readings[0])), 999) * _DAYS[unit["unit"]])
        compare = next((each for each in (before, terms.after(unit)) if each.offers("compare")), None)
        if compare and (lates or "age" in compare):
            name = reading.field("due" if lates else "date", term)
            reading.narrow(name, _OLDER[compare["compare"]], reading.today - days)
            for each in (compare, *lates) if compare["compare"][0] == ">" else (compare,):
                each.take("compare", "age", "dated")
        elif dues and not compare and unit["unit"] != "month" and not terms.has("order"):
            dues[0].take("dated")
            reading.narrow(reading.field("due", term), ">=", reading.today)
            reading.narrow(reading.field("due", term), "<=", reading.today + days)
        else:
            continue
        term.take()
        unit.take()


def read_settlement(reading: Reading) -> None:
    """After the periods, which tell "due this week" from a bare "due"."""
    terms = reading.terms
    if reading.family in ("payments", "ppn"):
        terms.take("state", "paid")
    if reading.code in ("journal_items", "cash"):
        for term in terms.having("residual"):
            term.means("balance")
    states = {term["state"]: term for term in terms.take("state")}
    if "partial" in states:
        states.pop("paid", None)
    either = any("and" in terms.before(term) for term in states.values()) and len(set(states) - {"unpaid"}) > 1
    if either or ("paid" in states and len(states) > 1) or {"overdue", "current"} <= set(states):
        reading.decline(*states.values())
    for state, term in states.items():
        _narrow(reading, state, term)
    if reading.family == "debts" and "measure" not in reading.parts and not reading.earlier:
        reading.narrow(reading.field("residual"), "!=", 0)


def _narrow(reading: Reading, state: str, term: Term) -> None:
    terms, noun = reading.terms, reading.noun
    if state in _SETTLEMENTS:
        # "How much did we pay on these bills" is not the total of the bills that are paid.
        between = [each for each in terms.all if term.start < each.start < noun.start]
        describes = term.start < noun.start and all(each.has("party", "state", "status") for each in between)
        if not describes and (term.start < noun.start or (state == "paid" and terms.says("how much"))):
            reading.decline(term, noun)
        reading.narrow(reading.field("settlement", term), "in", _SETTLEMENTS[state])
        return
    reading.narrow(reading.field("residual", term), "!=", 0)
    if state == "current":
        reading.narrow(reading.field("due", term), ">=", reading.today)
    elif "dated" not in term.taken and state in ("overdue", "matured"):
        reading.narrow(reading.field("due", term), "<", reading.today)
