"""What a model's methods need to be written: its formulas, checks, buttons and lock."""

from dataclasses import dataclass

from teliti_agent.coding.logic.expressions import parse
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.render import formulas
from teliti_agent.coding.spec import NUMBERS, FieldSpec, ModelSpec, RuleSpec


@dataclass(frozen=True)
class Compiled:
    name: str
    source: str
    depends: list[str]


class Behaviour:
    def __init__(self, model: ModelSpec, schema: Schema) -> None:
        self._model, self._schema = model, schema
        self.computes = [self._compute(field) for field in model.fields if field.formula or field.method]
        self.checks = [(rule, self._check(rule)) for rule in model.rules if rule.check]
        self.numbered = [field for field in model.fields if field.numbering]
        state = model.workflow.field if model.workflow else ""
        self.editable = [field.name for field in model.fields if not field.derived and field.name != state]
        buttons = model.workflow.buttons if model.workflow else ()
        anyones = {button.target for button in buttons if not button.managers_only}
        first = model.field(state).default if state else None
        self.reserved = sorted({button.target for button in buttons} - anyones - {first})
        """The states that only a manager's button leads to."""

    def is_stored(self, field: FieldSpec) -> bool:
        """A value that depends on today would go stale."""
        return self._is_stable(field, self._model.name)

    def is_checked(self, field: FieldSpec) -> bool:
        return any(field.name in check.depends for _, check in self.checks)

    def overlap_domain(self, rule: RuleSpec) -> str:
        assert rule.overlap
        start, end = rule.overlap.start, rule.overlap.end
        touching = "=" * (self._model.field(start).type == "date")
        terms = [("id", "!=", "id"), (start, f"<{touching}", end), (end, f">{touching}", start)]
        terms += [(name, "=", name + ".id" * bool(self._model.field(name).comodel)) for name in rule.overlap.per]
        written = [f"({name!r}, {operator!r}, record.{value})" for name, operator, value in terms]
        if (flow := self._model.workflow) and flow.void:
            written.append(repr((flow.field, "not in", list(flow.void))))
        return f"[{', '.join(written)},]"

    def _is_stable(self, field: FieldSpec, model: str) -> bool:
        if not field.formula:
            return True
        formula = parse(field.formula, model, self._schema)
        ends = ((node.path[-1], node.path[-2].comodel if node.path[1:] else model) for node in formula.fields())
        return not formula.reads_the_clock and all(self._is_stable(end, owner or "") for end, owner in ends)

    def _compute(self, field: FieldSpec) -> Compiled:
        if field.method:
            inputs = field.method.inputs
            call = f"calculate_{field.name}({', '.join(f'record.{name}' for name in inputs)})"
            # Odoo also computes a record that is still being filled in, where an empty text or date is False.
            given = [f"record.{name}" for name in inputs if self._model.field(name).type not in (*NUMBERS, "bool")]
            return Compiled(field.name, " and ".join([*given, call]), inputs)
        node = parse(field.formula or "", self._model.name, self._schema)
        depends = formulas.dependencies(node, self._model.name, self._schema)
        return Compiled(field.name, formulas.formula(node, field), depends)

    def _check(self, rule: RuleSpec) -> Compiled:
        node = parse(rule.check or "", self._model.name, self._schema)
        # Odoo checks a rule only when a stored field that it names is written, so an unstored one gives its sources.
        names, fields = [], [each.path[0] for each in node.fields()]
        for field in fields:
            if self.is_stored(field):
                names.append(field.name)
            else:
                fields += [each.path[0] for each in parse(field.formula or "", self._model.name, self._schema).fields()]
        return Compiled(rule.name, formulas.violation(node), list(dict.fromkeys(names)))
