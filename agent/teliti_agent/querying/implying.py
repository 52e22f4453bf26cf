"""What a question leaves to be understood: "the largest receivables" are per partner, and "how many sales" invoices."""

from teliti_agent.querying.query import Bound
from teliti_agent.querying.reading import FAMILIES, LEDGERS, Reading


def read_implied(reading: Reading) -> None:
    terms, parts = reading.terms, reading.parts
    parts.setdefault("aggregate", "sum")
    if not parts.get("group"):
        _group(reading)
    aggregate, group, order = parts["aggregate"], parts.get("group"), parts.get("order")
    of_someone = reading.asks_who or bool(order)
    if group and group == reading.source.field("partner") and of_someone:
        reading.narrow(group, "!=", False)
    if group and reading.family == "debts" and aggregate == "sum" and not parts.get("having"):
        parts["having"] = (Bound(operator=">" if of_someone else "!=", value=0),)
    one_by_one = aggregate in ("count", "average") or parts.get("across") == "count" or reading.thresholded
    if reading.family == "trade" and (one_by_one or (aggregate == "list" and order)):
        parts["measure"] = parts.get("measure") or reading.source.amount
        reading.code = FAMILIES["documents"][FAMILIES["trade"].index(reading.code)]
    # "Invoices without PPN" may be those that carry none.
    if aggregate in ("sum", "average") or (order and not parts.get("order_by")) or reading.earlier:
        terms.take("basis")
    if aggregate == "list" and not order and reading.narrowed("due"):
        parts |= {"order": "ascending", "order_by": reading.field("due")}


def _group(reading: Reading) -> None:
    parts = reading.parts
    if role := _implied_group(reading):
        parts |= {"group": reading.field(role), "aggregate": "sum"}
        if reading.thresholded:
            amounts = [each for each in reading.narrowed("amount") if each.operator != "!="]
            parts["having"] = tuple(Bound.model_validate(each.model_dump(exclude={"field"})) for each in amounts)
            reading.filters = [each for each in reading.filters if each not in amounts]
    elif reading.terms.has("breakdown"):
        parts["aggregate"] = "list"


def _implied_group(reading: Reading) -> str | None:
    terms, parts, aggregate = reading.terms, reading.parts, reading.parts["aggregate"]
    named = {role: len(reading.named(role)) for role in ("partner", "account")}
    if terms.has("records", "single") or parts.get("order_by") or aggregate in ("count", "average"):
        return None
    ranked = bool(parts.get("order")) or terms.has("breakdown")
    if reading.family == "debts" and not named["partner"]:
        return "partner" if ranked or (aggregate == "list" and not reading.narrowed("due")) else None
    if reading.code in LEDGERS and not named["account"]:
        cancels_out = reading.code == "journal_items" and not parts.get("measure")
        return "account" if ranked or (aggregate == "sum" and (reading.code == "cash" or cancels_out)) else None
    return next((role for role, count in named.items() if count > 1 and aggregate == "sum"), None)
