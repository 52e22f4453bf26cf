"""JSON Schema as a grammar for llama.cpp, and as a check on what any backend sends."""

import json
from collections.abc import Mapping
from typing import Any, NoReturn

from jsonschema import Draft202012Validator, SchemaError

from teliti_agent.llm.interface import BadPrompt, Schema

# A wider range of integers is left to the check.
MAX_LISTED = 256
_PRIMITIVES = r"""
char ::= [^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})
integer ::= "-"? ("0" | [1-9] [0-9]{0,17})
number ::= integer ("." [0-9]{1,9})?
boolean ::= "true" | "false"
null ::= "null"
comma ::= "," " "?
"""


def grammar_of(schema: Schema) -> str:
    """GBNF for the schema's types, choices, keys and lengths. Raises `BadPrompt` for a schema that it cannot write.

    llama-cpp-python has a converter, but it drops bounds, garbles quotes in an enum and falls back to any JSON.
    """
    try:
        Draft202012Validator.check_schema(schema)
        definitions = schema.get("$defs", {})
        names = {f"#/$defs/{name}": f"def{number}" for number, name in enumerate(definitions)}
        rules = zip(["root", *names.values()], [schema, *definitions.values()], strict=True)
        return "\n".join(f"{name} ::= {_rule(each, names)}" for name, each in rules) + _PRIMITIVES
    except SchemaError as error:
        raise BadPrompt(f"The schema is not valid: {error.message[:200]}.") from error
    except RecursionError as error:
        raise BadPrompt("The schema is nested too deeply.") from error


def keeps_to(schema: Schema, text: str) -> bool:
    """Raises `ValueError` if the text is not even JSON."""
    value = json.loads(text, parse_constant=_no_constant)
    # JSON can spell a NUL and half of a character. No database takes either.
    spelt = json.dumps(value, ensure_ascii=False).replace("\\\\", "")
    storable = "\\u0000" not in spelt and spelt.encode(errors="ignore").decode() == spelt
    return storable and Draft202012Validator(schema).is_valid(value)


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


def _rule(schema: Any, names: Mapping[str, str]) -> str:
    match schema:
        case {"$ref": reference}:
            if reference in names:
                return names[reference]
        case {"const": value}:
            return _literal(value)
        case {"enum": values}:
            return _either([_literal(value) for value in values])
        case {"anyOf": branches} | {"oneOf": branches}:
            return _either([_rule(branch, names) for branch in branches])
        case {"type": [*kinds]}:
            return _either([_rule({**schema, "type": kind}, names) for kind in kinds])
        case {"type": "object", "properties": _}:
            return _object(schema, names)
        case {"type": "array", "items": items}:
            return _array(_rule(items, names), schema.get("minItems", 0), schema.get("maxItems"))
        case {"type": "string"}:
            return rf'"\"" char{{{schema.get("minLength", 0)},{schema.get("maxLength", "")}}} "\""'
        case {"type": "integer", "minimum": int(least), "maximum": int(most)} if most - least < MAX_LISTED:
            return _either([_literal(value) for value in range(least, most + 1)])
        case {"type": "integer" | "number" | "boolean" | "null" as kind}:
            return str(kind)
    raise BadPrompt(f"The schema does not say what to write for {json.dumps(schema)[:200]}.")


def _object(schema: Any, names: Mapping[str, str]) -> str:
    """Keys come in the schema's order. Any that is not required may be left out."""
    pairs = {key: f'{_literal(key)} ":" " "? {_rule(each, names)}' for key, each in schema["properties"].items()}
    required, keys, starts = schema.get("required", ()), list(pairs), []
    for index, first in enumerate(keys):
        rest = (f"(comma {pairs[key]}){'' if key in required else '?'}" for key in keys[index + 1 :])
        starts.append(" ".join([pairs[first], *rest]))
        if first in required:
            return f'"{{" {_either(starts)} "}}"'
    return f'"{{" {_either(starts)}? "}}"' if starts else '"{}"'


def _array(item: str, least: int, most: int | None) -> str:
    if most == 0:
        return '"[]"'
    more = f"(comma {item}){{{max(least - 1, 0)},{'' if most is None else most - 1}}}" if most != 1 else ""
    return f'"[" ({item} {more}){"" if least else "?"} "]"'


def _either(rules: list[str]) -> str:
    if not rules:
        raise BadPrompt("The schema has a choice among nothing.")
    return f"({' | '.join(rules)})"


def _literal(value: object) -> str:
    return json.dumps(json.dumps(value, ensure_ascii=False), ensure_ascii=False)
