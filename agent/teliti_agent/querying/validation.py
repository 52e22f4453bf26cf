"""A query may use only what its source allows, whether it was read from words or came from another program."""

import datetime
from collections.abc import Iterator, Mapping

from teliti_agent.language import Language, say
from teliti_agent.querying.query import Filter, Query
from teliti_agent.querying.schema import Column, Source
from teliti_agent.rules import Refusal

Fault = tuple[str, str]

_ORDERED = ("=", "!=", "<", "<=", ">", ">=")
_OPERATORS = {
    **dict.fromkeys(("money", "number", "date"), _ORDERED),
    **dict.fromkeys(("text", "link"), ("=", "!=", "in", "not in", "contains")),
    "choice": ("=", "!=", "in", "not in"),
    "flag": ("=", "!="),
}


def checked_source(query: Query, sources: Mapping[str, Source], language: Language) -> Source:
    if not (source := sources.get(query.source)):
        known = ", ".join(sources) or "-"
        english = f"There is no data source “{query.source}” that you may use. Yours are: {known}."
        raise Refusal(say(language, english, f"Sumber data “{query.source}” tidak tersedia. Yang ada: {known}."))
    for fault in _faults(query, source):
        raise Refusal(say(language, *fault))
    return source


def _faults(query: Query, source: Source) -> Iterator[Fault]:
    for name in (query.measure, query.group, query.order_by, *(each.field for each in query.filters)):
        if name and name not in source.columns:
            known = ", ".join(source.columns)
            yield (
                f"“{source.name}” allows no field {name}. It allows: {known}.",
                f"“{source.name}” tidak mengizinkan kolom {name}. Yang diizinkan: {known}.",
            )
    for each in query.filters:
        if not _fits(each, source.columns[each.field]):
            written = f"{each.field} {each.operator} {each.value!r}"
            yield f"The filter {written} does not fit that field.", f"Filter {written} tidak cocok dengan kolomnya."
    measure = query.measure or source.amount
    if measure and source.columns[measure].type not in ("money", "number"):
        yield f"{measure} is not a number.", f"{measure} bukan angka."
    if not measure and (query.aggregate in ("sum", "average") or (query.order and not (query.order_by or query.group))):
        yield f"“{source.name}” has no amount to work with.", f"“{source.name}” tidak punya nilai untuk dihitung."
    if query.status not in ("posted", "any") and not source.state:
        yield f"“{source.name}” has no status.", f"“{source.name}” tidak punya status."
    yield from _shape_faults(query, source)


def _shape_faults(query: Query, source: Source) -> Iterator[Fault]:
    listed = query.aggregate == "list"
    if bool(query.interval) != bool(query.group and source.columns[query.group].type == "date"):
        yield "An interval and a date to group by go together.", "Interval harus disertai kelompok menurut tanggal."
    if query.group and (listed or query.order_by):
        yield "A query lists records or groups them, not both.", "Kueri berupa daftar atau kelompok, tidak keduanya."
    if not query.group and (query.having or query.across):
        yield "“having” and “across” need a group.", "“having” dan “across” memerlukan kelompok."
    if not (query.group or listed) and (query.order or query.order_by or query.limit):
        yield "Only a list or groups have an order or a limit.", "Urutan dan batas hanya untuk daftar atau kelompok."


def _fits(condition: Filter, column: Column) -> bool:
    operator, value = condition.operator, condition.value
    if operator not in _OPERATORS[column.type] or isinstance(value, list) != (operator in ("in", "not in")):
        return False
    if isinstance(value, bool):
        return column.type == "flag" or (not value and operator in ("=", "!="))
    if operator == "contains":
        return isinstance(value, str) and bool(value.strip())
    return all(_is_value(each, column) for each in (value if isinstance(value, list) else [value]))


def _is_value(value: object, column: Column) -> bool:
    match column.type, value:
        case "money" | "number", int() | float() as number:
            return abs(number) < 1e18
        case "link", int() as key:
            return 0 < key < 2**31
        case "choice" | "text", str():
            return column.type == "text" or value in column.choices
        case "date", str() as text:
            try:
                day = datetime.date.fromisoformat(text)
            except ValueError:
                return False
            return str(day) == text and 1900 <= day.year < 3000
    return False
