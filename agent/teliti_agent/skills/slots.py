"""A tool's arguments as slots that words can fill, read from its JSON Schema."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

Schema = Mapping[str, Any]
Kind = Literal["partner", "account", "document", "number", "date", "text", "choice", "list", "object"]

# Arguments with these names hold a record, which a request names in words.
RECORDS: dict[str, Kind] = {
    "partner_id": "partner",
    "account_id": "account",
    "account": "account",
    "document_id": "document",
}
MOST_ITEMS = 6
DEEPEST = 3


class Unfillable(Exception):
    """Words cannot give the required argument that this names."""


@dataclass(frozen=True)
class Slot:
    name: str
    kind: Kind
    required: bool
    description: str = ""
    default: object = None
    options: tuple[object, ...] = ()
    parts: tuple["Slot", ...] = ()
    """An object's arguments, or the one slot of a list's items."""

    @property
    def word(self) -> str:
        """What the model and the user know it as. Neither ever gives an id."""
        return self.name.removesuffix("_id") if self.name in RECORDS else self.name

    def within(self) -> Iterator["Slot"]:
        for part in self.parts:
            yield part
            yield from part.within()


def read_slots(schema: Schema) -> Slot:
    return _slot("", schema, True, schema.get("$defs", {}), 0)


def _slot(name: str, schema: Schema, required: bool, definitions: Schema, depth: int) -> Slot:
    # Of a union the first member is taken: pydantic gives a Decimal as a number or a string.
    own = next((each for each in schema.get("anyOf", ()) if each.get("type") != "null"), schema)
    own = definitions[own["$ref"].rpartition("/")[2]] if "$ref" in own else own
    slot, kind = Slot(name, "text", required, schema.get("description", ""), schema.get("default")), own.get("type")
    if name in RECORDS:
        return replace(slot, kind=RECORDS[name], description="")
    if options := own.get("enum") or ([own["const"]] if "const" in own else [False, True] * (kind == "boolean")):
        return replace(slot, kind="choice", options=tuple(options))
    if kind in ("integer", "number"):
        return replace(slot, kind="number")
    if kind == "string":
        return replace(slot, kind="date") if own.get("format") == "date" else slot
    if kind == "array" and "items" in own and depth < DEEPEST:
        return replace(slot, kind="list", parts=(_slot(name, own["items"], True, definitions, depth + 1),))
    if kind == "object" and "properties" in own and depth < DEEPEST:
        return replace(slot, kind="object", parts=tuple(_parts(own, definitions, depth + 1)))
    raise Unfillable(name)


def _parts(schema: Schema, definitions: Schema, depth: int) -> Iterator[Slot]:
    for name, part in schema["properties"].items():
        required = name in schema.get("required", ())
        try:
            yield _slot(name, part, required, definitions, depth)
        except Unfillable:
            if required:
                raise


def asking_schema(slot: Slot, numbers: Sequence[str], dates: Sequence[str]) -> dict[str, Any] | None:
    """What the model fills in. It can only point at the request's numbers and dates. None if there is no choice."""
    if slot.kind == "object":
        parts = {part.word: schema for part in slot.parts if (schema := asking_schema(part, numbers, dates))}
        whole = {"type": "object", "properties": parts, "required": list(parts), "additionalProperties": False}
        if not parts:
            return None
        return whole if slot.required else {"anyOf": [whole, {"type": "null"}]}
    if slot.kind == "list":
        item = asking_schema(slot.parts[0], numbers, dates)
        return item and {"type": "array", "items": item, "minItems": int(slot.required), "maxItems": MOST_ITEMS}
    if slot.kind in ("partner", "account", "text"):
        return {"anyOf": [{"type": "string"}, {"type": "null"}]}
    options = {"number": numbers, "date": dates, "choice": slot.options}.get(slot.kind)
    return {"enum": [*dict.fromkeys(options), None]} if options else None


def legend(slot: Slot) -> str:
    return "\n".join(f"{part.word}: {part.description}" for part in slot.within() if part.description)
