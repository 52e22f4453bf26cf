"""The sentences that a module shows its users, in either language."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from teliti_agent.accounting.amounts import figure
from teliti_agent.coding.logic.expressions import MOMENTS, UNITS, Node, parse
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.spec import Button, ModelSpec, RuleSpec
from teliti_agent.language import Language, say

# What each operator asks of its first operand.
_PREDICATES = {
    "<": ("be less than {}", "kurang dari {}"),
    "<=": ("be at most {}", "paling banyak {}"),
    ">": ("be more than {}", "lebih dari {}"),
    ">=": ("be at least {}", "paling sedikit {}"),
    "==": ("be {}", "sama dengan {}"),
    "!=": ("differ from {}", "berbeda dari {}"),
    "filled": ("be filled in", "diisi"),
    "digits": ("be all digits", "berisi angka saja"),
    "contains": ("contain {}", "mengandung {}"),
    "starts": ("start with {}", "diawali {}"),
}
_IN_TIME = {
    "<": ("be before {}", "sebelum {}"),
    "<=": ("be on or before {}", "paling lambat {}"),
    ">": ("be after {}", "setelah {}"),
    ">=": ("be on or after {}", "paling awal {}"),
}
_TERMS = {
    "sum": ("the total of {}", "total {}"),
    "avg": ("the average of {}", "rata-rata {}"),
    "count": ("the number of {}", "banyaknya {}"),
    "len": ("the length of {}", "panjang {}"),
    "today": ("today", "hari ini"),
    "now": ("now", "saat ini"),
}
_UNITS = dict(zip(UNITS, ("menit", "jam", "hari", "minggu", "bulan", "tahun"), strict=True))


class Wording:
    def __init__(self, schema: Schema, language: Language, translations: Mapping[str, str] | None = None) -> None:
        self._schema, self._translations = schema, translations or {}
        self.language: Language = language

    def say(self, english: str, indonesian: str) -> str:
        return say(self.language, english, indonesian)

    def label(self, text: str) -> str:
        return self._translations.get(text, text)

    def unique(self, label: str) -> str:
        return self.label(label) + self.say(" must be unique.", " harus unik.")

    def rule(self, model: ModelSpec, rule: RuleSpec) -> str:
        named = rule.overlap.per if rule.overlap else rule.together
        labels = self.say(" and ", " dan ").join(self.label(model.field(name).label) for name in named)
        if rule.check:
            sentence = self._demand(parse(rule.check, model.name, self._schema), True)
            return f"{sentence[0].upper()}{sentence[1:]}."
        if rule.together:
            return self.say(f"Another record has the same {labels}.", f"Sudah ada data dengan {labels} yang sama.")
        same = self.say(f" with the same {labels}", f" dengan {labels} yang sama") if labels else ""
        return self.say(f"The period overlaps another record{same}.", f"Waktunya bentrok dengan data lain{same}.")

    def wrong_state(self, model: ModelSpec, button: Button) -> str:
        assert model.workflow
        states = (self.label(c.label) for c in model.field(model.workflow.field).choices if c.key in button.sources)
        label, listed = self.label(button.label), self.say(" or ", " atau ").join(states)
        return self.say(f"{label} is only possible in {listed}.", f"{label} hanya bisa pada status {listed}.")

    def not_a_manager(self, manager: str, button: Button) -> str:
        manager, label = self.label(manager), self.label(button.label)
        return self.say(f"{label} is only for the group {manager}.", f"{label} hanya untuk grup {manager}.")

    def reserved(self, manager: str) -> str:
        manager = self.label(manager)
        return self.say(f"Only the group {manager} may set this status.", f"Status ini hanya untuk grup {manager}.")

    def locked(self) -> str:
        return self.say("A record in this state cannot be edited.", "Data dengan status ini tidak bisa diubah.")

    def _demand(self, node: Node, wanted: bool) -> str:
        if node.op == "not":
            return self._demand(node.operands[0], not wanted)
        if node.op in ("and", "or"):
            word = self.say(", and ", ", dan ") if (node.op == "and") == wanted else self.say(", or ", ", atau ")
            return word.join(self._demand(operand, wanted) for operand in node.operands)
        must = self.say("must", "harus") if wanted else self.say("must not", "tidak boleh")
        if not node.operands:
            return f"{self._term(node)} {must} {self.say('be ticked', 'dicentang')}"
        subject, *rest = node.operands
        predicates = _PREDICATES | _IN_TIME if subject.kind in MOMENTS else _PREDICATES
        choices = {choice.key: choice.label for field in subject.path[-1:] for choice in field.choices}
        objects = [self.label(choices.get(str(each.constant), "")) or self._term(each) for each in rest]
        return f"{self._term(subject)} {must} {self.say(*predicates[node.op]).format(*objects)}"

    def _term(self, node: Node, nested: bool = False) -> str:
        if node.path:
            return " / ".join(self.label(field.label) for field in node.path)
        if isinstance(node.constant, Fraction):
            return figure(Decimal(str(float(node.constant))), self.language)
        if node.op == "constant":
            return f"“{node.constant}”"
        parts = [self._term(operand, True) for operand in node.operands]
        if node.op in _TERMS:
            return self.say(*_TERMS[node.op]).format(*parts)
        if node.op in UNITS:
            return self.say(f"the {node.op} from {{}} to {{}}", f"{_UNITS[node.op]} dari {{}} sampai {{}}").format(
                *parts
            )
        if node.op.startswith("add_"):
            return f"{parts[0]} + {parts[1]} {self.say(node.op[4:], _UNITS[node.op[4:]])}"
        if node.op.isalpha():
            return f"{node.op}({', '.join(parts)})"
        text = f" {node.op.replace('*', '×')} ".join(parts)
        return f"({text})" if nested else text
