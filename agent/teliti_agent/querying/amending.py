"""A follow-up keeps all of the earlier query that its own words do not replace."""

from teliti_agent.querying.query import Query
from teliti_agent.querying.reading import SUMS, Reading, family_of

_SETTLEMENT = {"residual", "settlement", "due"}
_AMOUNTS = {"total", "untaxed", "amount", "balance"}


def carry_filters(reading: Reading, earlier: Query) -> None:
    """Before the measure is read, which depends on them."""
    families = {family_of(earlier.source), reading.family}
    alike = len(families) == 1 or families == {"trade", "documents"}
    replaced, before = _replaced(reading, earlier, alike), reading.catalogue.sources[earlier.source]
    for each in earlier.filters:
        if (before.role(each.field) or each.field) not in replaced and each.value is not False:
            reading.narrow(_moved(reading, earlier, each.field), each.operator, each.value)
    if reading.family == "debts" and not alike and "measure" not in reading.parts:
        reading.narrow(reading.field("residual"), "!=", 0)
    if reading.source.state:
        reading.parts.setdefault("status", earlier.status)


def _replaced(reading: Reading, earlier: Query, alike: bool) -> set[str]:
    terms, source = reading.terms, reading.source
    roles = {source.role(each.field) or each.field for each in reading.filters}
    if not alike:
        roles |= _SETTLEMENT | _AMOUNTS | ({"date"} if reading.family == "debts" else set())
    elif terms.has("state") and not terms.having("state", "unpaid"):
        roles |= _SETTLEMENT
    elif terms.has("state"):
        roles.add("settlement")
    if reading.thresholded:
        roles |= _AMOUNTS
    if terms.has("always"):
        roles.add("date")
    if reading.parts.get("group") and reading.parts["group"] == source.field("partner"):
        roles.add("partner")
    if reading.code != earlier.source:
        roles |= {"account", "party"}
    if reading.family == "debts" and reading.parts.get("measure"):
        roles.add("residual")
    return roles


def carry_shape(reading: Reading, earlier: Query) -> None:
    parts, terms = reading.parts, reading.terms
    same = family_of(earlier.source) == reading.family
    if same and earlier.measure and not terms.has("state"):
        parts.setdefault("measure", _moved(reading, earlier, earlier.measure))
    group = earlier.group and _moved(reading, earlier, earlier.group)
    asked = {term["ask"] for term in terms.having("ask")} - {"what"}
    ranked = "order" in parts or "limit" in parts
    if group and "group" not in parts:
        narrowed_to_one = reading.partners and group == reading.source.field("partner")
        if narrowed_to_one or "list" in asked or (asked and not ranked and not earlier.limit and not earlier.having):
            parts.setdefault("aggregate", earlier.aggregate)
            return
        if reading.thresholded or "order_by" in parts:
            reading.decline(*terms.having("compare"), *terms.having("order"), *terms.having("between"))
        parts |= {"group": group, "interval": earlier.interval, "aggregate": earlier.aggregate}
        parts |= {"across": None if ranked else earlier.across, "having": earlier.having}
    elif not (asked or ranked or parts.get("aggregate") == "list"):
        summed = earlier.aggregate == "list" and ("group" in parts or (reading.family in SUMS and not same))
        parts["aggregate"] = "sum" if summed else earlier.aggregate
    if parts.get("aggregate") == earlier.aggregate and parts.get("group") == group:
        _carry_order(reading, earlier)


def _carry_order(reading: Reading, earlier: Query) -> None:
    parts, terms = reading.parts, reading.terms
    plain_top = all("top" in term for term in terms.having("order")) and terms.says("top")
    if earlier.order and ("order" not in parts or (plain_top and not earlier.order_by)):
        order_by = earlier.order_by and _moved(reading, earlier, earlier.order_by)
        parts |= {"order": parts.get("order", earlier.order), "order_by": order_by}
    if earlier.limit and not terms.says("semua", "all") and not terms.has("number"):
        parts["limit"] = earlier.limit


def _moved(reading: Reading, earlier: Query, name: str) -> str:
    """The field of the present source that does what this one did."""
    before = reading.catalogue.sources[earlier.source]
    if reading.code != before.code and (role := before.role(name)):
        return reading.field(role)
    if name not in reading.source.columns:
        label = before.columns[name].labels[0]
        reading.refuse(
            f"“{reading.source.name}” has no {label}. Ask the whole question.",
            f"“{reading.source.name}” tidak punya {label}. Tanyakan selengkapnya.",
        )
    return name
