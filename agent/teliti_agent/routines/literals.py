"""The value of an input that a manager typed, read as the assistant would read it."""

import datetime
from decimal import Decimal
from types import NoneType
from typing import Literal, get_origin

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from teliti_agent.accounting.amounts import parse_amount
from teliti_agent.accounting.dates import parse_period
from teliti_agent.language import Language
from teliti_agent.routines.types import choices

_INDONESIAN = {"ya": "yes", "tidak": "no"}


def read_literal(text: str, field: FieldInfo, today: datetime.date, language: Language) -> object:
    """Raises `ValueError`. Lists and records are written in JSON."""
    adapter: TypeAdapter[object] = TypeAdapter(field.rebuild_annotation())
    kind = next(choice for choice in choices(field.annotation) if choice is not NoneType)
    text = text.strip()
    try:
        if kind is datetime.date:
            day = parse_period(text, today)
            return adapter.validate_python(day.first if day and day.first == day.last else "")
        if kind in (Decimal, int, float):
            amount = parse_amount(text.removeprefix("-"), language)
            return adapter.validate_python("" if amount is None else -amount if text.startswith("-") else amount)
        if kind is bool:
            return adapter.validate_python(_INDONESIAN.get(text.casefold(), text))
        if get_origin(kind) is Literal:
            return adapter.validate_python(text.casefold() if text.casefold() in kind.__args__ else text)  # type: ignore[attr-defined]
        return adapter.validate_python(text) if kind is str else adapter.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        # Pydantic's words for text that is no date or number speak of its own spelling of them.
        raise ValueError(f"{place} {first['msg']}.".strip() if first["input"] != "" else "") from error
