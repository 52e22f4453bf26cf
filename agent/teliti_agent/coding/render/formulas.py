"""Compile an expression to the Python of a method, in which the record is `record`."""

import ast
from collections.abc import Collection
from fractions import Fraction

from teliti_agent.coding.logic.expressions import COMPARISONS, MOMENTS, UNITS, Node
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.spec import FieldSpec

_SPANS = {
    "minutes": "({1} - {0}).total_seconds() / 60",
    "hours": "({1} - {0}).total_seconds() / 3600",
    "days": "({1} - {0}).total_seconds() / 86400",
    "weeks": "({1} - {0}).total_seconds() / 604800",
    "months": "relativedelta({1}, {0}).years * 12 + relativedelta({1}, {0}).months",
    "years": "relativedelta({1}, {0}).years",
}
_CALLS = {
    "not": "not {0}",
    "if": "{1} if {0} else {2}",
    "abs": "abs({0})",
    "sum": "sum({0})",
    "avg": "sum({0}) / (len({0}) or 1)",
    "count": "len({0})",
    "filled": "bool({0})",
    "len": "len({0})",
    "digits": "{0}.isascii() and {0}.isdigit()",
    "contains": "{1} in {0}",
    "starts": "{0}.startswith({1})",
    "today": "fields.Date.context_today(record)",
    "now": "fields.Datetime.now()",
}


def formula(node: Node, field: FieldSpec) -> str:
    source = _Compiler(()).source(node)
    return _tidy(f"float_round({source}, precision_digits=0)" if field.type == "int" and not node.is_whole else source)


def violation(check: Node) -> str:
    """True for a record that breaks the rule."""
    filled = [node.dotted for node in check.prerequisites()]
    compiler = _Compiler(filled)
    broken = compiler.source(check.operands[0]) if check.op == "not" else f"not {compiler.source(check)}"
    return _tidy(" and ".join([*(f"record.{path}" for path in filled), broken]))


def dependencies(node: Node, model: str, schema: Schema) -> list[str]:
    """A value that is just copied through a link is taken when the link is set, so that old documents keep theirs."""
    copied = len(node.path) > 1 and node.path[0].name != schema.models[model].owner
    return [node.path[0].name] if copied else [each.dotted for each in node.fields()]


def number(value: Fraction | int) -> str:
    return str(int(value)) if value == int(value) else repr(round(float(value), 9))


def _tidy(source: str) -> str:
    return ast.unparse(ast.parse(source))


class _Compiler:
    def __init__(self, filled: Collection[str], record: str = "record") -> None:
        self._filled, self._record = filled, record

    def source(self, node: Node) -> str:
        if node.kind == "numbers" and node.path:
            return f"record.{node.path[0].name}.mapped({node.path[1].name!r})"
        if node.kind == "numbers":
            lines, each_line = node.per_line()
            return f"[{_Compiler((), 'line').source(each_line)} for line in record.{lines.name}]"
        if node.path:
            return f"{self._record}.{node.dotted}"
        if node.op == "constant":
            return f"({number(node.constant)})" if isinstance(node.constant, Fraction) else repr(node.constant)
        return f"({self._operation(node)})"

    def _operation(self, node: Node) -> str:
        parts = [self._operand(operand, node) for operand in node.operands]
        guards = [self.source(each) for each in node.operands if each.kind in MOMENTS and self._may_be_empty(each)]
        guard = " and ".join(guards)
        if node.op in COMPARISONS:
            return " and ".join([*guards, f" {node.op} ".join(parts)])
        if node.op in UNITS:
            span = ("({1} - {0}).days" if node.op == "days" and node.is_whole else _SPANS[node.op]).format(*parts)
            return f"{span} if {guard} else 0" if guard else span
        if node.op.startswith("add_"):
            unit = node.op[4:]
            amount = parts[1] if node.operands[1].is_whole or unit in UNITS[:4] else f"int({parts[1]})"
            moved = f"{parts[0]} + relativedelta({unit}={amount})"
            return f"{guard} and {moved}" if guard else moved
        match node.op, parts:
            case "/", [dividend, divisor] if not node.operands[1].constant:
                return f"{dividend} / {divisor} if {divisor} else 0"
            case "min" | "max", _:
                return f"{node.op}({', '.join(parts)}{', default=0' * (len(parts) == 1)})"
            case "round", [value, *digits]:
                return f"float_round({value}, precision_digits={digits[0] if digits else 0})"
            case "join", _:
                return f"' '.join(filter(None, [{', '.join(parts)}])) or False"
        return _CALLS[node.op].format(*parts) if node.op in _CALLS else f" {node.op} ".join(parts)

    def _operand(self, node: Node, parent: Node) -> str:
        source = self.source(node)
        if node.kind == "datetime" and any(each.kind == "date" for each in parent.operands):
            return f"fields.Date.context_today(record, {source})"
        if parent.op in ("len", "digits", "contains", "starts") and self._may_be_empty(node):
            return f"({source} or '')"
        calculated = bool(node.operands) or any(field.formula for field in node.path)
        if parent.op in COMPARISONS and node.kind == "number" and calculated and not node.is_whole:
            # In floating point, 0.1 + 0.2 is more than 0.3.
            return f"round({source}, 6)"
        return source

    def _may_be_empty(self, node: Node) -> bool:
        return any(each.dotted not in self._filled for each in node.fields() if each.kind != "number")
