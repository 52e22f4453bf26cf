"""A follow-up keeps all of the earlier query that its own words do not replace."""

from teliti_agent.querying.query import Filter, Query
from teliti_agent.querying.reading import FAMILIES, SUMS, Reading, family_of
from teliti_agent.querying.schema import Source

_SETTLEMENT = ("residual", "settlement", "due")


def carry_filters(reading: Reading, earlier: Query, before: Source) -> None:
    """Before the measure is read, which depends on them."""
    alike = family_of(earlier.source) == reading.family or {family_of(earlier.source), reading.family} == {"trade", "documents"}
    replaced = {reading.source.role(each.field) or each.field for each in reading.filters}
    if reading.terms.having("state") or not alike:
        replaced |= set(_SETTLEMENT) - {"due"} if alike and reading.terms.having("state", "unpaid") else set(_SETTLEMENT)
    if reading.parts.get("thresholded") or not alike:
        replaced |= {"total", "untaxed", "amount", "balance"}
    if reading.terms.having("always") or (reading.family == "debts" and not alike):
        replaced.add("date")
    if reading.parts.get("group") == reading.source.field("partner"):
        replaced.add("partner")
    if reading.code != earlier.source:
        replaced |= {"account", "party"}
    if reading.parts.get("measure") == reading.source.field("balance") and reading.family == "debts":
        replaced.add("residual")
    for each in earlier.filters:
        if (before.role(each.field) or each.field) not in replaced:
            reading.filters.append(Filter(field=_moved(reading, before, each.field), operator=each.operator, value=each.value))
    if reading.family == "debts" and not alike and "measure" not in reading.parts:
        reading.narrow(reading.field("residual"), "!=", 0)
    if reading.source.state:
        reading.parts.setdefault("status", earlier.status)


def carry_shape(reading: Reading, earlier: Query, before: Source) -> None:
    parts, terms = reading.parts, reading.terms
    same = family_of(earlier.source) == reading.family
    if same and earlier.measure and not terms.having("state"):
        parts.setdefault("measure", _moved(reading, before, earlier.measure))
    asked = {term["ask"] for term in terms.having("ask")} - {"what"}
    if earlier.group and "group" not in parts:
        group = _moved(reading, before, earlier.group)
        one = group == reading.source.field("partner") and bool(reading.partners)
        if one or "list" in asked or (asked and "order" not in parts and "limit" not in parts):
            parts.setdefault("aggregate", "sum" if earlier.across else earlier.aggregate)
            return
        parts |= {"group": group, "interval": earlier.interval, "aggregate": earlier.aggregate}
        parts |= {"across": None if parts.get("limit") else earlier.across}
        if parts.pop("thresholded", None):
            reading.decline(*terms.having("compare"))
        parts.setdefault("having", earlier.having)
    elif not asked and "order" not in parts and "limit" not in parts:
        listed = earlier.aggregate == "list" and ("group" in parts or (reading.family in SUMS and not same))
        parts["aggregate"] = "sum" if listed else earlier.aggregate
    if parts.get("aggregate") == earlier.aggregate and parts.get("group") == (earlier.group and _moved(reading, before, earlier.group)):
        if "order" not in parts and earlier.order:
            parts |= {"order": earlier.order, "order_by": earlier.order_by and _moved(reading, before, earlier.order_by)}
        if not any(term.plain in ("semua", "all") for term in terms.all) and (own := parts.get("limit")) in (None, 1) and (not own or not terms.having("number")):
            parts["limit"] = earlier.limit or own
    if reading.code in FAMILIES["parties"] and parts.get("aggregate") == "sum":
        parts["aggregate"] = "count"


def _moved(reading: Reading, before: Source, name: str) -> str:
    """The field of the present source that does what this one did."""
    if reading.code == before.code:
        return name
    role = before.role(name)
    if not role and name in reading.source.columns:
        return name
    return reading.field(role or "amount") if role else reading.refuse(
        f"“{reading.source.name}” has no {before.columns[name].labels[0]}. Ask the whole question.",
        f"“{reading.source.name}” tidak punya {before.columns[name].labels[0]}. Tanyakan selengkapnya.",
    )
