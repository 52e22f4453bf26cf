"""Whether what one tool gives is what another takes, going by their annotations."""

import datetime
from decimal import Decimal
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

_NAMES: dict[object, str] = {
    str: "Text",
    int: "Integer",
    Decimal: "Number",
    float: "Number",
    bool: "Yes/No",
    datetime.date: "Date",
}
_LISTS = (list, tuple)


def choices(annotation: object) -> list[object]:
    """The members of a union, without their constraints."""
    if get_origin(annotation) is Annotated:
        return choices(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [choice for member in get_args(annotation) for choice in choices(member)]
    return [NoneType if annotation is None else annotation]


def fits(given: object, wanted: object) -> bool:
    """A value that may be missing fits only an input that may be."""
    return all(any(_fits(one, other) for other in choices(wanted)) for one in choices(given))


def _fits(given: object, wanted: object) -> bool:
    if wanted in (Any, given) or (given, wanted) in ((int, Decimal), (int, float)):
        return True
    if get_origin(given) is Literal:
        return all(value in get_args(wanted) or type(value) is wanted for value in get_args(given))
    if get_origin(given) in _LISTS and get_origin(wanted) in _LISTS:
        return fits(get_args(given)[0], get_args(wanted)[0])
    return (
        isinstance(given, type)
        and isinstance(wanted, type)
        and issubclass(given, BaseModel)
        and issubclass(given, wanted)
    )


def parts(annotation: object) -> dict[str, object]:
    match choices(annotation):
        case [type() as record] if issubclass(record, BaseModel):
            return {name: field.annotation for name, field in record.model_fields.items()}
    return {}


def describe(annotation: object) -> str:
    return " | ".join(map(_describe, choices(annotation)))


def _describe(kind: object) -> str:
    if get_origin(kind) is Literal:
        return " | ".join(map(str, get_args(kind)))
    if get_origin(kind) in _LISTS:
        return f"[{describe(get_args(kind)[0])}]"
    return "-" if kind is NoneType else _NAMES.get(kind) or getattr(kind, "__name__", str(kind))
