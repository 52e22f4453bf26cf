"""The records that a module's tests try. They are chosen so that a wrong operator gives a different result."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from teliti_agent.coding.logic.evaluation import Record, Trace
from teliti_agent.coding.logic.expressions import ARITHMETIC, COMPARISONS, MOMENTS, Node, parse
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.logic.search import Search, compared
from teliti_agent.coding.spec import FieldSpec, ModelSpec, RuleSpec
from teliti_agent.language import Language, say

_ALIKE = (ARITHMETIC, COMPARISONS, ("and", "or"), ("min", "max"))

Goal = Callable[[Record, Trace], object]


class Untestable(ValueError):
    """No record shows what a part of the spec says."""

    def __init__(self, rules: Sequence[RuleSpec], always: bool) -> None:
        self._words = "; ".join(dict.fromkeys(rule.source or rule.check or rule.name for rule in rules))
        self._verbs = ("breaks", "melanggar") if always else ("keeps", "memenuhi")
        super().__init__(self.reason("en"))

    def reason(self, language: Language) -> str:
        return say(
            language,
            f"I found no record that {self._verbs[0]} “{self._words}”, so I cannot test it.",
            f"Saya tidak menemukan data yang {self._verbs[1]} “{self._words}”, jadi tidak bisa diuji.",
        )


@dataclass(frozen=True)
class Trial:
    record: Record
    expected: Any
    """A formula's value, or whether a rule lets the record be saved."""
    unsaved: bool = False
    beside: Record | None = None
    """A record that is saved first."""


class Trials:
    def __init__(self, model: ModelSpec, schema: Schema) -> None:
        self._model, self._schema, self._search = model, schema, Search(schema)
        self._evaluator = self._search.evaluator

    def valid(self, whole: bool = False, states: Sequence[str] = ()) -> Record:
        """A record that keeps all rules, in the first of `states` and in the others."""

        def keeps_them(record: Record, trace: Trace) -> bool:
            field = self._model.workflow.field if self._model.workflow and states else ""
            moved = [Record(record.model, record.values | {field: state}) for state in states[1:]]
            checks = [check for (model, _), check in self._search.checks.items() if model == record.model]
            kept = all(self._evaluator.holds(check, each, trace) for check in checks for each in moved)
            trace.cells = [(record if each in moved else each, cell) for each, cell in trace.cells]
            return kept and (not field or self._evaluator.read(record, self._model.field(field), trace) == states[0])

        if record := self._find(keeps_them, whole=whole):
            return record
        raise Untestable([rule for model in self._schema.models.values() for rule in model.rules], always=False)

    def of_formula(self, field: FieldSpec) -> list[Trial]:
        formula = parse(field.formula or "", self._model.name, self._schema)

        def result(node: Node, record: Record, trace: Trace) -> Any:
            return self._evaluator.stored(self._evaluator.value(node, record, trace), field)

        goals: list[Goal] = [lambda record, trace: result(formula, record, trace)]
        if any(node.op == "/" and node.operands[1].op != "constant" for node in formula.walk()):
            goals.append(lambda record, trace: (result(formula, record, trace), trace.divided_by_zero)[1])
        return self._telling(formula, result, goals, "")

    def of_check(self, rule: RuleSpec) -> list[Trial]:
        check, holds = self._search.checks[self._model.name, rule.name], self._evaluator.holds
        goals: list[Goal] = [lambda r, trace: holds(check, r, trace), lambda r, trace: not holds(check, r, trace)]
        trials = self._telling(check, holds, goals, rule.name)
        if len({trial.expected for trial in trials}) < 2:
            # Other rules are broken whenever this one is, so it is tried alone, on records that are not saved.
            trials = self._telling(check, holds, goals, rule.name, alone=True)
        if len(outcomes := {trial.expected for trial in trials}) < 2:
            raise Untestable([rule], always=True in outcomes)
        return trials

    def of_pair(self, rule: RuleSpec) -> list[Trial]:
        """A second record that clashes with a first, and those that just fail to."""
        names = compared(rule)
        shapes: list[tuple[dict[str, str], bool]] = [({name: name for name in names}, False)]
        if rule.overlap:
            start, end, *per = names
            same = {name: name for name in per}
            may_touch = self._model.field(start).type == "datetime"
            shapes += [({**same, start: end}, may_touch), ({**same, end: start}, may_touch), (same, True)]
        apart = names[2 * bool(rule.overlap) :]
        shapes += [({name: name for name in names if name != other}, True) for other in apart]
        trials = list(filter(None, (self._pair(rule, copied, allowed) for copied, allowed in shapes)))
        if not trials or trials[0].expected:
            raise Untestable([rule], always=True)
        if rule.overlap and self._model.workflow and self._model.workflow.void:
            trials += filter(None, (self._pair(rule, shapes[0][0], True, void) for void in (0, 1)))
        return trials

    def _pair(self, rule: RuleSpec, copied: dict[str, str], allowed: bool, void: int | None = None) -> Trial | None:
        """`void` says which of the two is in a state such as cancelled."""
        for _ in range(30):
            first, second = self.valid(), self._search.draw(self._model.name)
            for name, source in copied.items():
                value = first.values.get(source)
                if (holder := self._schema.holder(second.model)) and name == holder[1].inverse:
                    value = self._adopt(second, first.values[name], holder[1])
                second.values[name] = value
            if void is not None and (flow := self._model.workflow):
                (first, second)[void].values[flow.field] = flow.void[0]

            def goal(trace: Trace, first: Record = first, second: Record = second) -> bool:
                ordered = not rule.overlap or all(_is_period(each, *compared(rule)[:2]) for each in (first, second))
                kept = all(second.values.get(name) == first.values.get(source) for name, source in copied.items())
                return ordered and kept and self._search.clashes(rule, first, second, Trace()) != allowed

            if goal(Trace()) and self._search.solve([first, second], goal, rule.name):
                return Trial(second, allowed, beside=first)
        return None

    def _adopt(self, line: Record, parent: Record, lines: FieldSpec) -> Record:
        parent.values[lines.name] = [*parent.values[lines.name][:1], line]
        return parent

    def _telling(
        self,
        node: Node,
        result: Callable[[Node, Record, Trace], Any],
        goals: list[Goal],
        rule: str,
        alone: bool = False,
    ) -> list[Trial]:
        def differs(mutant: Node) -> Goal:
            return lambda record, trace: result(node, record, trace) != result(mutant, record, trace)

        def lacks(operand: Node) -> Goal:
            return lambda record, trace: not self._evaluator.value(operand, record, trace)

        optional = [each for each in node.fields() if each.kind in (*MOMENTS, "text") and not each.path[-1].required]
        unsaved = self._search.unsaved = alone or self._reads_odoo(node, self._model.name)
        records: list[Record] = []
        for goal in [*goals, *map(differs, mutants(node)), *map(lacks, optional)]:
            if not any(goal(record, Trace()) for record in records) and (found := self._find(goal, rule)):
                records.append(found)
        self._search.unsaved = False
        return [Trial(record, result(node, record, Trace()), unsaved) for record in records]

    def _reads_odoo(self, node: Node, model: str) -> bool:
        for path in (each.path for each in node.fields()):
            for owner, field in zip([model, *(step.comodel or "" for step in path)], path, strict=False):
                formula = field.formula and parse(field.formula, owner, self._schema)
                extended = owner != model and owner in self._schema.models and self._schema.models[owner].extends
                if extended or not self._schema.is_own(owner, field.name):
                    return True
                if formula and self._reads_odoo(formula, owner):
                    return True
        return False

    def _find(self, goal: Goal, but: str = "", whole: bool = False) -> Record | None:
        for _ in range(3):
            record = self._search.draw(self._model.name, whole)
            if self._search.solve([record], partial(goal, record), but):
                return record
        return None


def mutants(node: Node) -> Iterator[Node]:
    """The expression with one operator changed or left out."""
    ordered = not node.operands or node.operands[0].kind in ("number", "numbers", "bool", *MOMENTS)
    for family in _ALIKE:
        if node.op in family:
            yield from (replace(node, op=op) for op in family if op != node.op and (ordered or op in ("==", "!=")))
    if node.op in ("not", "and", "or"):
        yield from node.operands
    for at, operand in enumerate(node.operands):
        for mutant in mutants(operand):
            yield replace(node, operands=(*node.operands[:at], mutant, *node.operands[at + 1 :]))


def _is_period(record: Record, start: str, end: str) -> bool:
    return bool(record.values.get(start) and record.values.get(end) and record.values[start] < record.values[end])
