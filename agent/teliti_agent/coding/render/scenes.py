"""The Python that makes a trial's records in a test."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime
from fractions import Fraction
from typing import Any

from teliti_agent.coding.logic.evaluation import Record
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.logic.search import is_made
from teliti_agent.coding.render.formulas import number
from teliti_agent.coding.render.samples import Samples, plain_value
from teliti_agent.coding.spec import FieldSpec
from teliti_verifiers.index import Scope


@dataclass(frozen=True)
class Scene:
    setup: list[str]
    """Statements that make what the record needs."""
    making: str
    """The expression that makes it, along with any record that it is a line of."""
    path: str
    """From there to the record."""
    values: dict[str, str]
    """Its own values, apart from lines."""


def literal(value: Any, field: FieldSpec) -> str:
    if value and field.type in ("image", "file"):
        return plain_value(field.type, 1)
    if value and field.type == "html":
        return repr(f"<p>{value}</p>")
    if isinstance(value, datetime):
        return f"datetime({value.year}, {value.month}, {value.day}, {value.hour}, {value.minute}, {value.second})"
    if isinstance(value, date):
        return f"date({value.year}, {value.month}, {value.day})"
    return number(value) if isinstance(value, Fraction) else repr(False if value is None else value)


class Stager:
    """Stages one scene."""

    def __init__(self, schema: Schema, scope: Scope, unsaved: bool = False) -> None:
        self._schema, self._samples, self._unsaved = schema, Samples(scope), unsaved
        self._names: dict[Record, str] = {}
        self._counts = Counter[str]()
        self._setup: list[str] = []

    def stage(self, record: Record, beside: Record | None = None) -> Scene:
        root, path = self._root(record)
        if beside and self._root(beside)[0] is not root:
            self._name(beside)
        making = self._making(root)
        values = self._values(record, own=True)
        read = " ".join([making, *(statement.partition(" = ")[2] for statement in self._setup)])
        unread = tuple(f"{name} = " for name in self._names.values() if not re.search(rf"\b{name}\b", read))
        setup = [each.partition(" = ")[2] if each.startswith(unread) else each for each in self._setup]
        return Scene(setup, making, path, values)

    def _root(self, record: Record) -> tuple[Record, str]:
        holder = self._schema.holder(record.model)
        parent = record.values.get(holder[1].inverse or "") if holder else None
        if not holder or not parent:
            return record, ""
        root, path = self._root(parent)
        return root, f"{path}.{holder[1].name}[{parent.values[holder[1].name].index(record)}]"

    def _making(self, record: Record) -> str:
        values = self._values(record)
        if self._unsaved and (is_made(record) or values):
            return f"self.env[{record.model!r}].new({_mapping(values)})"
        if not is_made(record):
            return self._samples.record(record.model, self._counts[record.model])
        if not self._schema.is_new(record.model):
            values = self._samples.required(record.model) | values
        return f"self.user_env[{record.model!r}].create({_mapping(values)})"

    def _name(self, record: Record) -> str:
        root, path = self._root(record)
        if root not in self._names:
            self._counts[root.model] += 1
            self._names[root] = f"{root.model.replace('.', '_')}_{self._counts[root.model]}"
            making = self._making(root)
            self._setup.append(f"{self._names[root]} = {making}")
        return self._names[root] + path

    def _values(self, record: Record, own: bool = False) -> dict[str, str]:
        fields, holder, written = self._schema.fields(record.model), self._schema.holder(record.model), {}
        for name, value in record.values.items():
            if name == "id" or (holder and name == holder[1].inverse) or (own and fields[name].inverse):
                continue
            if fields[name].inverse:
                lines = (f"Command.create({_mapping(self._values(line))})" for line in value)
                written[name] = f"[{', '.join(lines)}]"
            elif isinstance(value, list):
                written[name] = f"[{', '.join(f'{self._name(each)}.id' for each in value)}]"
            else:
                written[name] = f"{self._name(value)}.id" if isinstance(value, Record) else literal(value, fields[name])
        return written


def _mapping(values: dict[str, str]) -> str:
    return "{" + ", ".join(f"{name!r}: {value}" for name, value in values.items()) + "}"
