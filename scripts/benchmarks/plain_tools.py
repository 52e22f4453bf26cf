"""Teliti's bookkeeping tools as the plain loop sees them: short schemas, short results, and a grammar for a call."""

import json
from collections.abc import Sequence
from typing import Any

from ledger import Row

from teliti_agent.llm.schema import grammar_of

# Those that the cases need. Each further tool or argument would be one more way to go wrong.
BOOKKEEPING = (
    *("calculate_ppn", "find_partner", "find_account", "show_document"),
    *("create_invoice", "create_bill", "create_entry", "post_document"),
)
RARE = ("currency", "exchange_rate", "ppn_adjustment", "end_consumer")
SHOWN = ("sure", "candidates", "id", "code", "name", "state", "base", "ppn", "total")
ENDINGS = {
    "ask_user": ("Ask the user a question.", {"question": {"type": "string"}}),
    "decline": ("Say that no tool can do this.", {}),
    "finish": ("Show the user the last result.", {}),
}


def offer(listed: Sequence[Row]) -> list[Row]:
    """From the rows of `teliti.run.list_tools`."""
    own = [(each["name"], each["description"], each["input_schema"]) for each in listed if each["name"] in BOOKKEEPING]
    for name, (description, properties) in ENDINGS.items():
        own.append((name, description, {"type": "object", "properties": properties, "required": list(properties)}))
    return [
        {"name": name, "description": description, "parameters": _compact(schema, schema.get("$defs", {}))}
        for name, description, schema in own
    ]


def _compact(schema: Row, definitions: Row) -> Row:
    if "$ref" in schema:
        return _compact(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in schema:
        return _compact(schema["anyOf"][0], definitions)
    if "properties" in schema:
        kept = {name: _compact(each, definitions) for name, each in schema["properties"].items() if name not in RARE}
        return {"type": "object", "properties": kept, "required": schema.get("required", [])}
    if "items" in schema:
        return {"type": "array", "items": _compact(schema["items"], definitions), "minItems": schema.get("minItems", 0)}
    return {"enum": schema["enum"]} if "enum" in schema else {"type": schema["type"]}


def listing(tools: Sequence[Row]) -> str:
    return json.dumps([{**tool, "parameters": _outline(tool["parameters"])} for tool in tools])


def _outline(schema: Row) -> Any:
    if "properties" in schema:
        pairs = schema["properties"].items()
        return {name + "?" * (name not in schema["required"]): _outline(each) for name, each in pairs}
    return [_outline(schema["items"])] if "items" in schema else schema.get("type") or "|".join(schema["enum"])


def grammar(tools: Sequence[Row]) -> str:
    calls = [{"name": {"const": tool["name"]}, "arguments": tool["parameters"]} for tool in tools]
    schema = {"anyOf": [{"type": "object", "properties": each, "required": list(each)} for each in calls]}
    return 'root ::= "<tool_call>[" call "]</tool_call>"\n' + grammar_of(schema).replace("root ::=", "call ::=", 1)


def spell_call(name: str, arguments: str) -> str:
    return f'<tool_call>[{{"name": "{name}", "arguments": {arguments}}}]</tool_call>'


def read_call(reply: str) -> tuple[str, Row]:
    """Raises `ValueError` if the reply was cut off."""
    (call,) = json.loads(reply.removeprefix("<tool_call>").removesuffix("</tool_call>"))
    return call["name"], call["arguments"]


def spell_result(text: str) -> str:
    return f"<tool_response>{text}</tool_response>"


def essentials(result: Any) -> Any:
    """An account is named by its code, so its id would only mislead."""
    if isinstance(result, dict):
        hidden = "id" if result.get("code") else ""
        return {key: essentials(result[key]) for key in SHOWN if result.get(key) and key != hidden}
    return [essentials(each) for each in result] if isinstance(result, list) else result
