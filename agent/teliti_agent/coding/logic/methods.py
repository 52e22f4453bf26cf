"""Where no formula reaches, the model writes the body of one function. Only the user's examples can pass it."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from fractions import Fraction
from typing import Any

from teliti_agent.coding.logic.expressions import KINDS
from teliti_agent.coding.spec import FieldSpec, ModelSpec
from teliti_agent.judge import Judge
from teliti_agent.llm.interface import Prompt

MAX_TOKENS, MAX_TRIES = 160, 3
_FUNCTIONS = {"abs", "bool", "float", "int", "len", "max", "min", "round", "str", "sum", "sorted", "math"}
_ATTRIBUTES = {
    *("ceil", "floor", "sqrt", "pi", "days", "day", "month", "year", "weekday", "hour", "minute", "total_seconds"),
    *("upper", "lower", "title", "strip", "split", "join", "replace", "startswith", "endswith", "count", "get"),
}
# No loop, import or definition: a body always ends, and reaches nothing but its arguments.
_SYNTAX = (
    *(ast.Module, ast.Return, ast.If, ast.Assign, ast.AugAssign, ast.Name, ast.Constant, ast.Attribute, ast.Call),
    *(ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.Subscript, ast.Slice, ast.Tuple, ast.List),
    *(ast.Dict, ast.GeneratorExp, ast.ListComp, ast.comprehension, ast.JoinedStr, ast.FormattedValue),
    *(ast.operator, ast.boolop, ast.unaryop, ast.cmpop, ast.expr_context),
)
_GRAMMAR = r"""
root ::= statement{0,6} "return " text
statement ::= [a-z_]+ " = " text "\n" | "if " text ":\n    return " text "\n"
text ::= [^\n#`]{1,110}
"""
_INSTRUCTION = "Write the body of the Python function, and nothing else. The description may be in Indonesian."
_EXAMPLES = (
    (
        "def crates(bottles):\n# crates of 12 needed for the bottles, rounded up\n# crates(13) == 2\n# crates(24) == 2",
        "return math.ceil(bottles / 12)",
    ),
    (
        "def upah(jam):\n# 8 jam pertama 100 per jam, selebihnya 150 per jam\n# upah(5) == 500\n# upah(10) == 1100",
        "if jam <= 8:\n    return jam * 100\nreturn 8 * 100 + (jam - 8) * 150",
    ),
    (
        "def tag(surname):\n# the last two letters of the surname in lower case\n# tag('OAK') == 'ak'",
        "return surname[-2:].lower()",
    ),
)


def next_body(field: FieldSpec, judge: Judge, tried: list[str]) -> str:
    """A body that is new and is a mere calculation, or nothing once the tries are spent. Adds others to `tried`."""
    while judge.model and field.method and len(tried) < MAX_TRIES:
        body = _write_body(field, judge, tried)
        with suppress(ValueError):
            check_body(body, field.method.inputs)
            if body not in tried:
                return body
        tried.append(body)
    return ""


def _write_body(field: FieldSpec, judge: Judge, failed: Sequence[str]) -> str:
    """The last example is held back, so that a body which only looks its answers up cannot pass."""
    assert field.method
    lines = [f"def {field.name}({', '.join(field.method.inputs)}):", f"# {' '.join(field.method.wording.split())}"]
    for example in field.method.examples[:-1][:6]:
        arguments = ", ".join(repr(example.given[name]) for name in field.method.inputs)
        lines.append(f"# {field.name}({arguments}) == {example.result!r}")
    lines += [f"# wrong: {'; '.join(body.splitlines())}" for body in failed if body]
    return judge.write(Prompt(_INSTRUCTION, _EXAMPLES, "\n".join(lines)), _GRAMMAR, MAX_TOKENS).strip()


def check_method(field: FieldSpec, model: ModelSpec) -> None:
    """Raises `ValueError` for examples that do not fit the fields, or a body that is more than a calculation."""
    assert field.method
    for example in field.method.examples:
        for each, value in [(field, example.result), *((model.field(k), v) for k, v in example.given.items())]:
            typed(value, each)
    if any(model.field(name).derived for name in field.method.inputs):
        raise ValueError("its inputs must be fields that are typed in")
    if field.method.body:
        check_body(field.method.body, field.method.inputs)


def check_body(body: str, inputs: Sequence[str]) -> None:
    try:
        nodes = list(ast.walk(ast.parse(body)))
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError("its body is no Python") from error
    assigned = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    for node in nodes:
        unknown = isinstance(node, ast.Name) and node.id not in {*inputs, *assigned, *_FUNCTIONS}
        if unknown or not isinstance(node, _SYNTAX) or getattr(node, "attr", "get") not in _ATTRIBUTES:
            raise ValueError(f"its body may not use {ast.unparse(node).splitlines()[0]}")
    if unread := set(inputs) - {node.id for node in nodes if isinstance(node, ast.Name)}:
        raise ValueError(f"its body does not read {min(unread)}")


def typed(value: Any, field: FieldSpec) -> Any:
    """An example's value as the field holds it. Raises `ValueError` if it cannot."""
    match KINDS[field.type], value:
        case ("bool", bool()) | ("text", str()):
            return value
        case "choice", str() if any(choice.key == value for choice in field.choices):
            return value
        case "number", int() | float() if not isinstance(value, bool):
            return Fraction(str(value))
        case "date" | "datetime" as kind, str():
            return (date if kind == "date" else datetime).fromisoformat(value)
    raise ValueError(f"{value!r} is no value of {field.name}")
