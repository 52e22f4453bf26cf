"""Filters on partners, accounts and the other fields that a question names."""

from teliti_agent.querying.reading import Reading, side_of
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


def read_party(reading: Reading) -> None:
    """A word such as "customer" has mostly chosen the source already."""
    parties, side = reading.terms.take("party"), side_of(reading.code)
    sided = [term for term in parties if term["party"] != "any"]
    if sided and (name := reading.source.field("party")):
        reading.narrow(name, "=", "customer" if side == "customer" else "supplier")
    elif sided and not (side or reading.partners or "group" in reading.parts):
        reading.decline(*sided)


def read_values(reading: Reading) -> None:
    """A field's label with a value after it, a choice's label, and a flag's."""
    terms, columns = reading.terms, reading.source.columns
    choices: dict[tuple[str, str], list[str | int]] = {}
    for term in terms.offering("choice"):
        if (name := term["among"]) in columns:
            choices.setdefault((name, "not in" if _denied(reading, term) else "in"), []).append(term["choice"])
            term.take()
            if terms.before(term)["field"] == name:
                terms.before(term).take()
    for (name, operator), values in choices.items():
        reading.narrow(name, operator, values)
        if name == reading.source.state:
            reading.parts["status"] = "any"
    for term in terms.offering("field"):
        column, after = columns.get(term["field"]), terms.after(term)
        if column and column.type in ("text", "link") and after.offers("text"):
            reading.narrow(column.name, "contains", after.text)
            after.take()
            term.take()
        elif column and column.type in ("text", "link") and _denied(reading, term):
            reading.narrow(column.name, "=", False)
            term.take()
        elif column and column.type == "flag":
            reading.narrow(column.name, "=", not _denied(reading, term))
            term.take()


def _denied(reading: Reading, term: Term) -> bool:
    before = reading.terms.before(term)
    before.take("not")
    return "not" in before
