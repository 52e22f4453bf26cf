"""Formulas and conditions: a small typed language, spelt as Python. Parsing one runs nothing."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.spec import FieldSpec

Kind = Literal["number", "bool", "text", "date", "datetime", "choice", "link", "many", "numbers", "file"]
KINDS: dict[str, Kind] = {
    **dict.fromkeys(("int", "float", "money"), "number"),
    **dict.fromkeys(("char", "text", "html"), "text"),
    **dict.fromkeys(("links", "lines"), "many"),
    **dict.fromkeys(("image", "file"), "file"),
    "bool": "bool",
    "date": "date",
    "datetime": "datetime",
    "choice": "choice",
    "link": "link",
}
MOMENTS = ("date", "datetime")
UNITS = ("minutes", "hours", "days", "weeks", "months", "years")
ARITHMETIC = ("+", "-", "*", "/")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
MAX_NODES = 150
_SYMBOLS: dict[type, str] = {
    **dict(zip((ast.Add, ast.Sub, ast.Mult, ast.Div), ARITHMETIC, strict=True)),
    **dict(zip((ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq), COMPARISONS, strict=True)),
    ast.And: "and",
    ast.Or: "or",
}


class BadExpression(ValueError):
    pass


@dataclass(frozen=True)
class Node:
    """`op` is `constant`, `field`, `if`, an operator's symbol or a function's name."""

    op: str
    kind: Kind
    operands: tuple["Node", ...] = ()
    constant: Fraction | str | bool | None = None
    path: tuple[FieldSpec, ...] = ()

    @property
    def dotted(self) -> str:
        return ".".join(field.name for field in self.path)

    def walk(self) -> Iterator["Node"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    def fields(self) -> list["Node"]:
        return list({node.dotted: node for node in self.walk() if node.path}.values())

    @property
    def reads_the_clock(self) -> bool:
        return any(node.op in ("today", "now") for node in self.walk())

    @property
    def is_whole(self) -> bool:
        if self.path:
            return self.path[-1].type == "int"
        if self.op in ("days", "count", "len", "months", "years") or (self.op == "round" and len(self.operands) == 1):
            return self.op != "days" or any(operand.kind == "date" for operand in self.operands)
        numbers = [operand for operand in self.operands if operand.kind != "bool"]
        whole = self.op in ("+", "-", "*", "if", "sum", "min", "max", "abs") and all(n.is_whole for n in numbers)
        return whole or (isinstance(self.constant, Fraction) and self.constant.denominator == 1)

    def prerequisites(self) -> list["Node"]:
        """The fields that a rule says nothing about while they are empty: all but numbers, and those it asks for."""
        asked = {node.operands[0].dotted for node in self.walk() if node.op == "filled"}
        optional = (node for node in self.fields() if node.kind in (*MOMENTS, "text", "link"))
        links = (Node("field", "link", path=n.path[:1]) for n in self.fields() if n.path[1:] and not n.path[0].inverse)
        return list({node.dotted: node for node in (*links, *optional) if node.dotted not in asked}.values())

    def per_line(self) -> tuple[FieldSpec, "Node"]:
        """For the numbers of some lines: those lines, and the expression as each of them reads it."""

        def within(node: Node) -> Node:
            return replace(node, kind="number", operands=tuple(map(within, node.operands)), path=node.path[1:])

        return self.fields()[0].path[0], within(self)


def parse(text: str, model: str, schema: Schema) -> Node:
    try:
        tree = ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise BadExpression("it is no expression") from error
    if sum(isinstance(node, ast.expr) for node in ast.walk(tree)) > MAX_NODES:
        raise BadExpression(f"it has more than {MAX_NODES} parts")
    return _Parser(model, schema).node(tree)


def fits(node: Node, field: FieldSpec) -> bool:
    """Whether a field can hold what a formula gives."""
    if field.type == "choice":
        leaves = [each for each in node.walk() if each.kind == "text" and each.op != "if"]
        return node.op == "if" and all(each.constant in {c.key for c in field.choices} for each in leaves)
    if field.type == "link":
        return node.kind == "link" and bool(node.path) and node.path[-1].comodel == field.comodel
    return node.kind == KINDS[field.type]


class _Parser:
    def __init__(self, model: str, schema: Schema) -> None:
        self._model, self._schema = model, schema

    def node(self, tree: ast.expr) -> Node:
        match tree:
            case ast.Constant(bool(value)):
                return Node("constant", "bool", constant=value)
            case ast.Constant(str(value)):
                return Node("constant", "text", constant=value)
            case ast.Constant(int(value) | float(value)) if abs(value) < 1e15:
                return Node("constant", "number", constant=Fraction(str(value)))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(value) | float(value))):
                return self.node(ast.Constant(-value))
            case ast.Name() | ast.Attribute():
                return self._field(ast.unparse(tree).split("."))
            case ast.UnaryOp(ast.Not(), operand):
                return self._apply("not", operand)
            case ast.BinOp(left, operator, right) if type(operator) in _SYMBOLS:
                return self._apply(_SYMBOLS[type(operator)], left, right)
            case ast.BoolOp(operator, operands):
                return self._apply(_SYMBOLS[type(operator)], *operands)
            case ast.Compare(left, [operator], [right]) if type(operator) in _SYMBOLS:
                return self._apply(_SYMBOLS[type(operator)], left, right)
            case ast.IfExp(condition, then, otherwise):
                return self._apply("if", condition, then, otherwise)
            case ast.Call(ast.Name(name), operands, []):
                return self._apply(name, *operands)
        raise BadExpression(f"{ast.unparse(tree)} is not part of the language")

    def _field(self, names: list[str]) -> Node:
        model, path = self._model, list[FieldSpec]()
        for name in names:
            field = self._schema.fields(model).get(name)
            if not field or field.method or field.numbering:
                raise BadExpression(f"{'.'.join(names)} is no field that it can read")
            model = field.comodel or ""
            path.append(field)
        kinds = [KINDS[field.type] for field in path]
        if "many" in kinds[:-1] and ([field.type for field in path[:-1]] != ["lines"] or kinds[-1] != "number"):
            raise BadExpression(f"{'.'.join(names)} is no number in the model's own lines")
        return Node("field", "numbers" if "many" in kinds[:-1] else kinds[-1], path=tuple(path))

    def _apply(self, op: str, *trees: ast.expr) -> Node:
        operands = tuple(map(self.node, trees))
        if not (kind := _result(op, operands)):
            raise BadExpression(f"{op} does not go with ({', '.join(operand.kind for operand in operands)})")
        return Node(op, kind, operands)


def _result(op: str, operands: tuple[Node, ...]) -> Kind | None:
    kinds = [operand.kind for operand in operands]
    match op, kinds:
        case ("+" | "-" | "*" | "/", ["number", "number"]) | ("abs" | "round", ["number"]) | ("len", ["text"]):
            return "number"
        case "+" | "-" | "*" | "/", ["numbers", "numbers" | "number"] | ["number", "numbers"]:
            lines = {(node.kind, node.path[0].name) for operand in operands for node in operand.fields()}
            return "numbers" if len(lines) == 1 else None
        case ("sum" | "avg" | "min" | "max", ["numbers"]) | ("count", ["many"]):
            return "number"
        case "min" | "max", [_, _, *_] if set(kinds) == {"number"}:
            return "number"
        case "round", ["number", _] if operands[1].constant in range(7):
            return "number"
        case _, ["date" | "datetime", "date" | "datetime"]:
            return "number" if op in UNITS else "bool" if op in COMPARISONS else None
        case _, ["date" | "datetime" as kind, "number"] if op.startswith("add_"):
            return kind if op[4:] in UNITS[2 * (kind == "date") :] else None
        case _, ["number", "number"] if op in COMPARISONS:
            return "bool"
        case "==" | "!=", ["choice", "text"]:
            keys = [choice.key for field in operands[0].path[-1:] for choice in field.choices]
            return "bool" if operands[1].constant in keys else None
        case "==" | "!=", [("text" | "link" | "choice") as left, right] if left == right:
            return "bool" if len({field.comodel for each in operands for field in each.path[-1:]}) == 1 else None
        case ("not", ["bool"]) | ("digits", ["text"]):
            return "bool"
        case "contains" | "starts", ["text", "text"] if operands[1].constant:
            return "bool"
        case "filled", [kind] if operands[0].path and kind != "numbers":
            return "bool"
        case "and" | "or", _ if set(kinds) == {"bool"}:
            return "bool"
        case "if", ["bool", ("number" | "text" | "date" | "datetime") as kind, other] if kind == other:
            return kind
        case "join", [_, _, *_] if set(kinds) == {"text"}:
            return "text"
        case "today" | "now", []:
            return "date" if op == "today" else "datetime"
    return None
