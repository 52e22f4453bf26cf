"""Find records that keep the spec's rules and yet show something: a rule's edge, or what an operator does."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from fractions import Fraction
from itertools import combinations
from typing import Any

from teliti_agent.coding.logic.evaluation import NOW, Evaluator, Record, Trace
from teliti_agent.coding.logic.expressions import KINDS, Node, parse
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.spec import FieldSpec, ModelSpec, RuleSpec

MOVES = 400
MAX_LINES = 60

Look = Callable[[Trace], object]
"""Evaluates something, and is true if that is as wanted."""


class Search:
    """A local search. Each move redraws one value that a failing look read, or puts it on a comparison's edge."""

    def __init__(self, schema: Schema) -> None:
        self.schema, self.evaluator = schema, Evaluator(schema)
        self._random = random.Random(0)
        models = schema.models.values()
        self.checks = {(m.name, r.name): parse(r.check, m.name, schema) for m in models for r in m.rules if r.check}
        formulas = [parse(f.formula, m.name, schema) for m in models for f in m.fields if f.formula]
        nodes = [node for root in (*self.checks.values(), *formulas) for node in root.walk()]
        self._texts = sorted({node.constant for node in nodes if isinstance(node.constant, str)})
        self._read = {field.name for node in nodes for field in node.path}
        self._read |= {name for model in models for rule in rules_of(model) for name in compared(rule)}
        self._any: dict[str, Record] = {}
        self.unsaved = False
        """Whether Odoo's own fields take values too, which only an unsaved record allows."""

    def draw(self, model: str, whole: bool = False, trail: tuple[str, ...] = ()) -> Record:
        """A record within all that holds it. Unless `whole`, it has only what is required or read."""
        holder = self.schema.holder(model)
        if holder and holder[0].name not in (*trail, model):
            parent = self.draw(holder[0].name, False, (*trail, model))
            record = self._fill(Record(model, {holder[1].inverse or "": parent}), whole, trail)
            parent.values[holder[1].name] = [record, self._line(parent, holder[1])]
            return record
        return self._fill(Record(model), whole, trail)

    def solve(self, records: Sequence[Record], goal: Look = lambda trace: True, but: str = "") -> bool:
        """Change the records until `goal` is true and all rules hold, `but` for that one on the last record."""

        def failing() -> list[Look]:
            looks = [goal, lambda trace: all(map(self._is_held, records))]
            looks += [] if self.unsaved else self._rules(records, but)
            return [look for look in looks if not _outcome(look)[0]]

        failed = failing()
        for _ in range(MOVES):
            if not failed:
                break
            look = self._random.choice(failed)
            if cells := [cell for cell in _outcome(look)[1].cells if self._is_free(*cell)]:
                record, field = self._random.choice(cells)
                old = record.values.get(field.name)
                record.values[field.name] = self._move(record, field, look)
                if len(now := failing()) <= len(failed) or self._random.random() < 0.1:
                    failed = now
                else:
                    record.values[field.name] = old
        return not failed

    def clashes(self, rule: RuleSpec, one: Record, other: Record, trace: Trace) -> bool:
        fields = self.schema.fields(one.model)
        first, second = ([self.evaluator.read(r, fields[name], trace) for name in compared(rule)] for r in (one, other))
        if not rule.overlap:
            return None not in first and first == second
        flow = self.schema.models[one.model].workflow
        if flow and any(record.values.get(flow.field) in flow.void for record in (one, other)):
            return False
        if None in first + second or first[2:] != second[2:]:
            return False
        touch = fields[rule.overlap.start].type == "date" and (first[0] == second[1] or second[0] == first[1])
        return bool(touch or (first[0] < second[1] and second[0] < first[1]))

    def _rules(self, records: Sequence[Record], but: str) -> Iterator[Look]:
        reached = reachable(records)
        for model in self.schema.models.values():
            own = [record for record in reached if record.model == model.name and is_made(record)]
            for rule in rules_of(model):
                spared = records[-1] if rule.name == but else None
                if check := self.checks.get((model.name, rule.name)):
                    yield from (self._holding(check, record) for record in own if record is not spared)
                else:
                    yield from (self._apart(rule, *pair) for pair in combinations(own, 2) if spared not in pair)

    def _holding(self, check: Node, record: Record) -> Look:
        return lambda trace: self.evaluator.holds(check, record, trace)

    def _apart(self, rule: RuleSpec, one: Record, other: Record) -> Look:
        return lambda trace: not self.clashes(rule, one, other, trace)

    def _is_held(self, record: Record) -> bool:
        holder = self.schema.holder(record.model)
        return not holder or record in record.values[holder[1].inverse or ""].values[holder[1].name]

    def _is_free(self, record: Record, field: FieldSpec) -> bool:
        holder = self.schema.holder(record.model)
        own = self.schema.is_own(record.model, field.name) and is_made(record)
        return (own or self.unsaved) and not (holder and holder[1].inverse == field.name)

    def _fill(self, record: Record, whole: bool, trail: tuple[str, ...]) -> Record:
        spec = self.schema.models[record.model]
        state = spec.workflow.field if spec.workflow else ""
        for field in self.schema.fields(record.model).values() if self.unsaved else spec.fields:
            wanted = whole or field.required or field.name in self._read
            circular = field.comodel in (*trail, spec.name) and self.schema.is_new(field.comodel)
            if field.name == state:
                record.values[state] = field.default
            elif wanted and not field.derived and field.name not in record.values and not circular:
                record.values[field.name] = self._value(record, field, (*trail, record.model))
        return record

    def _line(self, parent: Record, field: FieldSpec, trail: tuple[str, ...] = ()) -> Record:
        if field.inverse:
            return self._fill(Record(field.comodel or "", {field.inverse: parent}), False, (*trail, parent.model))
        return self._linked(field, (*trail, parent.model))

    def _linked(self, link: FieldSpec, trail: tuple[str, ...]) -> Record:
        if self.schema.is_new(model := link.comodel or ""):
            return self.draw(model, False, trail)
        if link.name not in self._read:
            # One will do for all, and not each of Odoo's models lets a second record be made up.
            return self._any.setdefault(model, Record(model, {"id": None}))
        record = Record(model, {"id": None})
        for field in self.schema.fields(model).values() if self.unsaved and len(trail) < 3 else ():
            if field.name in self._read and not field.derived and not field.inverse:
                record.values[field.name] = self._value(record, field, (*trail, model))
        return record

    def _value(self, record: Record, field: FieldSpec, trail: tuple[str, ...]) -> Any:
        number = self._random.randint(2, 27)
        match KINDS[field.type]:
            case "number":
                return Fraction(number * {"int": 2, "float": 1, "money": 2000}[field.type], 2)
            case "date" | "datetime":
                moment = NOW + timedelta(days=number - 15, minutes=30 * self._random.randrange(12))
                return moment if field.type == "datetime" else moment.date()
            case "choice":
                return self._random.choice(field.choices).key
            case "link":
                return self._linked(field, trail)
            case "many":
                return [self._line(record, field, trail) for _ in range(2 if field.name in self._read else 1)]
            case "text":
                return f"Sample {self._random.randrange(1000)}"
        return True

    def _move(self, record: Record, field: FieldSpec, look: Look) -> Any:
        kind, chance, old = KINDS[field.type], self._random.random(), record.values.get(field.name)
        if chance < 0.1 and not field.required and kind != "many":
            return None
        if chance < 0.75 and kind in ("number", "date", "datetime", "many", "text") and old:
            with suppress(OverflowError, ValueError):
                if (edge := self._edge(record, field, look)) is not None:
                    return edge
        if kind == "text" and chance > 0.4:
            digits = str(self._random.randrange(10**40, 10**41))[: len(old or "12345")]
            part = self._random.choice([*self._texts, "", "a"])
            return self._random.choice([part + digits[len(part) :], digits[:1] + part, part or digits])
        siblings = [
            other.values[each.name]
            for other, each in _outcome(look)[1].cells
            if (each.type, each.comodel, each.choices) == (field.type, field.comodel, field.choices)
            and other.values.get(each.name)
        ]
        if kind != "many" and siblings and self._random.random() < 0.3:
            return self._random.choice(siblings)
        if kind == "many":
            return (old or [])[:1] * field.required if chance > 0.9 else self._nudged(record, field, old or [], 1)
        return not old if kind == "bool" else self._value(record, field, (record.model,))

    def _edge(self, record: Record, field: FieldSpec, look: Look) -> Any:
        """The value at which one comparison's sides meet, or one just beside it. Two probes give the slope."""
        old, before = record.values[field.name], _outcome(look)[1].gaps
        step = 1 if isinstance(old, list | str | Fraction) else self._random.choice([1, 1, 1, 31, 366])
        record.values[field.name] = self._nudged(record, field, old, step)
        after = _outcome(look)[1].gaps
        record.values[field.name] = old
        if not (moved := [(gap, now) for gap, now in zip(before, after, strict=False) if gap != now]):
            return None
        gap, now = self._random.choice(moved)
        steps = step * gap / (gap - now)
        steps = round(steps, 2 * (field.type in ("float", "money", "datetime"))) + self._random.choice([-1, 0, 0, 1])
        return self._nudged(record, field, old, steps)

    def _nudged(self, record: Record, field: FieldSpec, old: Any, steps: Fraction | int) -> Any:
        if isinstance(old, list):
            size = min(max(len(old) + int(steps), field.required), MAX_LINES)
            return old[:size] + [self._line(record, field) for _ in range(size - len(old))]
        if isinstance(old, str):
            size = min(max(len(old) + int(steps), 1), 5000)
            return old[:size].ljust(size, "7").replace(" ", "_")
        if isinstance(old, Fraction):
            return old + steps if field.type != "int" or abs(old + steps) < 2**31 else old
        return old + (timedelta(minutes=round(60 * steps)) if field.type == "datetime" else timedelta(days=int(steps)))


def rules_of(model: ModelSpec) -> list[RuleSpec]:
    """With a rule for each unique field."""
    unique = (field.name for field in model.fields if field.unique and not field.derived)
    return [*model.rules, *(RuleSpec.model_construct(name=f"{name}_is_unique", together=(name,)) for name in unique)]


def compared(rule: RuleSpec) -> tuple[str, ...]:
    """The fields by which a rule compares two records."""
    return (rule.overlap.start, rule.overlap.end, *rule.overlap.per) if rule.overlap else rule.together


def is_made(record: Record) -> bool:
    """Whether the search fills it in. Otherwise it stands for any record of one of Odoo's models."""
    return "id" not in record.values


def reachable(records: Sequence[Record]) -> list[Record]:
    found = list(records)
    for record in found:
        for value in record.values.values():
            linked = value if isinstance(value, list) else [value]
            found += [each for each in linked if isinstance(each, Record) and each not in found]
    return found


def _outcome(look: Look) -> tuple[bool, Trace]:
    trace = Trace()
    try:
        return bool(look(trace)), trace
    except (OverflowError, ValueError):  # A date beyond the calendar.
        return False, trace
