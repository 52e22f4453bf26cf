"""Make up records that a model may accept."""

import ast
import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import count
from typing import Any

from odoo import fields

MARK = "teliti"
"""In every made-up text, so that an error about one can be told from a fault."""

PIXEL = b"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
LATER = re.compile(r"(^|_)(end|to|until|due|stop|deadline|return\w*|expir\w*|max\w*|selesai|akhir|kembali|tempo)(_|$)")
TEXTS = {"mail": "{}@example.com", "url|website": "https://example.com/{}"}


class CannotMakeUp(Exception):
    pass


class Samples:
    def __init__(self, addon: str) -> None:
        self._addon, self._numbers = addon, count(1)
        self.made: dict[str, list[int]] = {}
        """The ids of the records that have been kept, by model."""

    def is_own(self, field: Any) -> bool:
        return self._addon in field._modules and not field.inherited

    def values(self, model: Any, wanted: Collection[str] = (), depth: int = 0) -> dict[str, Any]:
        """For the required fields and the `wanted` ones, where they have no default."""
        number, values = next(self._numbers), {}
        names = [name for name, field in model._fields.items() if _is_to_fill(model, field, name in wanted)]
        defaults = model.default_get(names)
        for place, name in enumerate(names):
            field = model._fields[name]
            if name != "id" and not defaults.get(name) and field.type != "boolean":
                value = (
                    self._link(model, field, number + place, depth)
                    if field.type == "many2one"
                    else _value(model, field, number)
                )
                if value is not None:
                    values[name] = value
                elif field.required and field.type not in ("one2many", "many2many"):
                    raise CannotMakeUp(f"no value for {model._name}.{name} can be made up")
        return values

    def _link(self, model: Any, field: Any, number: int, depth: int) -> int | None:
        comodel = model.env[field.comodel_name].sudo()
        # A record about a user, such as a role, may change that user's rights.
        is_about = field.required and field.ondelete == "cascade"
        user = model.env.ref("base.user_admin", raise_if_not_found=False) if is_about else model.env.user
        if known := {"res.company": model.env.company, "res.users": user}.get(comodel._name):
            return int(known.id)
        domain = field.domain(model) if callable(field.domain) else field.domain
        if isinstance(domain, str):
            text, domain = domain, None
            with suppress(ValueError, SyntaxError):
                domain = ast.literal_eval(text)
        # A domain that depends on the record is not worth guessing at.
        if comodel._abstract or (not field.required and (domain is None or comodel._name == model._name)):
            return None
        found = comodel.search(fields.Domain(domain or []), limit=2, order="id desc")
        if found:
            # Lines share their parent, which shows code that takes them for one. Other links may have to be unique.
            return int(found[0 if field.ondelete == "cascade" else number % len(found)].id)
        if field.required and depth < 3:
            return int(comodel.create(self.values(comodel, depth=depth + 1)).id)
        return None


def _is_to_fill(model: Any, field: Any, wanted: bool) -> bool:
    source = field.related_field if field.inherited else field
    if field.name in model._inherits.values():
        return False
    # A name that is computed is often left empty until the user has chosen something else.
    if field.name == "name" and not field.readonly:
        return True
    return not source.compute and bool(field.required or (wanted and not field.readonly))


def _value(model: Any, field: Any, number: int) -> Any:
    later = bool(LATER.search(field.name))
    day = date.today() + (timedelta(-10_000) if re.search("birth|lahir", field.name) else timedelta(3 * number + later))
    match field.type:
        case "char" | "text" | "html":
            form = next((form for names, form in TEXTS.items() if re.search(names, field.name)), "{}")
            text = form.format(f"{MARK}{number}")
            return text[-(getattr(field, "size", None) or len(text)) :]
        case "integer" | "float" | "monetary":
            return number % 4 + 1 + 4 * later
        case "date":
            return day
        case "datetime":
            return datetime.combine(day, time(9))
        case "selection":
            return next(iter(field.get_values(model.env)), None)
        case "binary":
            return PIXEL if field.required else None
    return None
