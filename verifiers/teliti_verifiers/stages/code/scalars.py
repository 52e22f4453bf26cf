"""What Python refuses to do with the value of a plain field: a date plus a number, or `.id` of a text."""

from __future__ import annotations

import re
from datetime import date, datetime
from typing import TYPE_CHECKING

from astroid import nodes
from astroid.nodes import NodeNG

from teliti_verifiers.stages.code.trees import called_name

if TYPE_CHECKING:
    from teliti_verifiers.stages.code.body import Body

TYPES: dict[str, type] = {
    **dict.fromkeys(("char", "text", "selection"), str),
    **dict.fromkeys(("float", "monetary"), float),
    **{"integer": int, "date": date, "datetime": datetime},
}
WORDS = {str: "a text", int: "a number", float: "a number", date: "a date", datetime: "a date with a time"}
CLOCKS = {("Date", "today"): date, ("Date", "context_today"): date, ("date", "today"): date}
CLOCKS |= {("Datetime", "now"): datetime, ("datetime", "now"): datetime}


def check_scalar(body: Body, node: NodeNG) -> None:
    match node:
        case nodes.Attribute(expr=owner, attrname=name) if (kind := _field_type(body, owner)) and not hasattr(
            kind, name
        ):
            message = f"{owner.attrname} is {WORDS[kind]}, which has no {name!r}."
            body.exam.error("field-not-relational", body.place(node), message, f"End at .{owner.attrname}.")
        case nodes.Call(func=field) if kind := _field_type(body, field):
            message = f"{field.attrname} is a field, and cannot be called."
            body.exam.error("operand-type", body.place(node), message, "Remove the brackets.")
        case nodes.BinOp(op="+" | "-" as sign, left=left, right=right):
            _operands(body, node, sign, left, right)
        case nodes.BinOp(op="%", left=left, right=nodes.Tuple(elts=values)):
            _placeholders(
                body,
                node,
                left.args[0]
                if isinstance(left, nodes.Call) and called_name(left) == "_" and len(left.args) == 1
                else left,
                values,
            )
        case nodes.Compare(left=left, ops=[("<" | "<=" | ">" | ">=" as sign, right)]):
            _operands(body, node, sign, left, right)


def _placeholders(body: Body, node: NodeNG, text: NodeNG, values: list[NodeNG]) -> None:
    if isinstance(text, nodes.Const) and isinstance(text.value, str) and not re.search(r"%[(*]|%\S{0,3}\*", text.value):
        wanted = text.value.replace("%%", "").count("%")
        if wanted != len(values) and not any(isinstance(each, nodes.Starred) for each in values):
            message = f"The text has {wanted} places for values, and is given {len(values)}."
            body.exam.error("operand-type", body.place(node), message, "Give it one value for each %s.")


def _operands(body: Body, node: NodeNG, sign: str, left: NodeNG, right: NodeNG) -> None:
    if not (_field_type(body, left) or _field_type(body, right)):
        return
    first, second = _type(body, left), _type(body, right)
    if first and second and WORDS[first] != WORDS[second]:
        hint = "Convert one of them, as with str()."
        if {first, second} == {date, datetime}:
            hint = "Compare like with like: take .date() of the one with a time."
        elif {first, second} & {date, datetime}:
            hint = "Use timedelta(days=...) for a span, and a date object for a day."
        message = f"Python cannot apply {sign} to {WORDS[first]} and {WORDS[second]}."
        body.exam.error("operand-type", body.place(node), message, hint)


def _field_type(body: Body, node: NodeNG) -> type | None:
    model = body.infer.model(node.expr) if isinstance(node, nodes.Attribute) else None
    # The id of a record that is not saved yet is an object.
    field = model.fields.get(node.attrname) if model and not model.abstract and node.attrname != "id" else None
    return TYPES.get(field.type) if field else None


def _type(body: Body, node: NodeNG) -> type | None:
    match body.infer.origins(node):
        case [nodes.Const(value=value)] if type(value) in WORDS:
            return type(value)
        case [nodes.Call(func=nodes.Attribute(expr=owner, attrname=name))]:
            return CLOCKS.get((called_name(owner), name))
        case [origin]:
            return _field_type(body, origin)
    return None
