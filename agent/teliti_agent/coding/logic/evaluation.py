"""What the spec says that a record's values are. Tests expect these, so it shares no code with the compiler.

Numbers are exact fractions, and calendar arithmetic is spelt out rather than left to the module's own libraries.
"""

import calendar
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from fractions import Fraction
from math import floor
from typing import Any

from teliti_agent.coding.logic.expressions import COMPARISONS, KINDS, UNITS, Node, parse
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.spec import FieldSpec

NOW = datetime(2030, 1, 15, 8, 30)
_SECONDS = {"minutes": 60, "hours": 3600, "days": 86400, "weeks": 604800}
_MONTHS = {"months": 1, "years": 12}
_TESTS = (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne)
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda dividend, divisor: Fraction(dividend) / divisor if divisor else 0,
    "not": operator.not_,
    "and": lambda *truths: all(truths),
    "or": lambda *truths: any(truths),
    "if": lambda truth, then, otherwise: then if truth else otherwise,
    "abs": abs,
    "sum": sum,
    "avg": lambda numbers: Fraction(sum(numbers), len(numbers) or 1),
    "min": lambda first, *rest: min(first, *rest) if rest else min(first or [0]),
    "max": lambda first, *rest: max(first, *rest) if rest else max(first or [0]),
    "count": len,
    "round": lambda number, digits=0: rounded(number, int(digits)),
    "filled": bool,
    "len": lambda text: len(text or ""),
    "digits": lambda text: bool(text) and set(text) <= set("0123456789"),
    "contains": lambda text, part: part in (text or ""),
    "starts": lambda text, part: (text or "")[: len(part)] == part,
    "join": lambda *texts: " ".join(text for text in texts if text) or None,
    "today": NOW.date,
    "now": lambda: NOW,
}


@dataclass(eq=False)
class Record:
    """A value is a fraction, truth, text, date, record or list of records. One that is absent is empty."""

    model: str
    values: dict[str, Any] = field(default_factory=dict)


@dataclass
class Trace:
    """What an evaluation read, and by how much the sides of each comparison, or a divisor and zero, differed."""

    cells: list[tuple[Record, FieldSpec]] = field(default_factory=list)
    gaps: list[Fraction] = field(default_factory=list)
    divided_by_zero: bool = False


class Evaluator:
    def __init__(self, schema: Schema) -> None:
        self._formulas = {
            (model.name, each.name): parse(each.formula, model.name, schema)
            for model in schema.models.values()
            for each in model.fields
            if each.formula
        }

    def holds(self, rule: Node, record: Record, trace: Trace) -> bool:
        applies = all([self.value(node, record, trace) for node in rule.prerequisites()])  # noqa: C419 (for the trace)
        return bool(self.value(rule, record, trace)) or not applies

    def read(self, record: Record | None, each: FieldSpec, trace: Trace) -> Any:
        if record and (formula := self._formulas.get((record.model, each.name))):
            return self.stored(self.value(formula, record, trace), each)
        if record:
            trace.cells.append((record, each))
        empty: dict[str, object] = {"number": 0, "bool": False, "many": []}
        return (record.values.get(each.name) if record else None) or empty.get(KINDS[each.type])

    def stored(self, value: Any, each: FieldSpec) -> Any:
        return rounded(value, 2 * (each.type == "money")) if each.type in ("int", "money") else value

    def value(self, node: Node, record: Record, trace: Trace) -> Any:
        if node.kind == "numbers":
            lines, each_line = node.per_line()
            return [self.value(each_line, line, trace) for line in self.read(record, lines, trace)]
        if node.path:
            reached: Any = record
            for each in node.path:
                reached = self.read(reached, each, trace)
            return reached
        if node.op == "constant":
            return node.constant
        operands = [self.value(operand, record, trace) for operand in node.operands]
        if {operand.kind for operand in node.operands} == {"date", "datetime"}:
            operands = [each.date() if isinstance(each, datetime) else each for each in operands]
        if node.op in COMPARISONS:
            return _compare(node, *operands, trace=trace)
        if node.op in UNITS:
            return _elapsed(node.op, *operands) if all(operands) else 0
        if node.op.startswith("add_"):
            return _later(operands[0], node.op[4:], operands[1]) if operands[0] else None
        if node.op == "/":
            trace.gaps.append(Fraction(operands[1]))
            trace.divided_by_zero |= not operands[1]
        return _FUNCTIONS[node.op](*operands)


def rounded(number: Fraction, digits: int) -> Fraction:
    """Halves go away from zero, as in Odoo."""
    size = Fraction(floor(abs(number) * 10**digits + Fraction(1, 2)), 10**digits)
    return size if number >= 0 else -size


def _compare(node: Node, left: Any, right: Any, *, trace: Trace) -> bool:
    if node.operands[0].kind == "number":
        trace.gaps.append(Fraction(left - right))
    elif node.operands[0].kind in ("date", "datetime"):
        if not (left and right):
            return False
        trace.gaps.append(_elapsed("days", right, left))
    return bool(_TESTS[COMPARISONS.index(node.op)](left, right))


def _elapsed(unit: str, start: date, end: date) -> Fraction:
    if unit in _SECONDS:
        return Fraction(int((end - start).total_seconds()), _SECONDS[unit])
    months, step = 12 * (end.year - start.year) + end.month - start.month, 1 if end >= start else -1
    reached = _later(start, "months", Fraction(months))
    overshot = reached > end if step > 0 else reached < end
    return Fraction(int((months - step * overshot) / _MONTHS[unit]))


def _later(start: date, unit: str, amount: Fraction) -> date:
    if unit in _SECONDS:
        return start + timedelta(seconds=int(amount * _SECONDS[unit]))
    year, month = divmod(start.year * 12 + start.month - 1 + int(amount) * _MONTHS[unit], 12)
    return start.replace(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))
