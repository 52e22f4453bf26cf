"""A wish that computes: which field it fills in, with what formula, and the type that this needs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from teliti_agent.coding import naming
from teliti_agent.coding.draft import Draft
from teliti_agent.coding.logic.arithmetic import AGGREGATES, PREFIXES, SYMBOLS
from teliti_agent.coding.logic.clauses import Clause, Token, Unreadable
from teliti_agent.coding.logic.computations import formula
from teliti_agent.coding.logic.conditions import PREDICATES
from teliti_agent.coding.logic.expressions import MOMENTS, UNITS, BadExpression, Node, fits, parse
from teliti_agent.coding.logic.phrasing import one_result
from teliti_agent.coding.logic.wish_fields import TWICE, WishFields, tidy
from teliti_agent.coding.outline import Outline, Sketch
from teliti_agent.coding.spec import NUMBERS, FieldSpec

_BOTH = re.compile(r"(?i)\b(both|keduanya|dua(2|-dua)nya) (are |di)?(auto|otomatis|computed|calculated|hitung)")


def computes(clause: Clause) -> bool:
    return clause.has("out") and not clause.has("bad") if clause.kind != "compute" else not clause.has("bad")


class FormulaWishes:
    def __init__(self, fields: WishFields, outline: Outline, draft: Draft, taken: set[str]) -> None:
        self._fields, self._outline, self._draft, self._taken = fields, outline, draft, taken
        self.methods: list[tuple[Clause, Sketch, str]] = []

    def read(self, clause: Clause) -> None:
        if _BOTH.search(clause.words) and not clause.has(*PREFIXES, *PREDICATES, "unit", "x"):
            # "Both automatic" is said of the last two fields, whose formulas may have been given already.
            for span in [span for span in self._draft.marked("f") if span.first < clause.span.first][-2:]:
                sketch, name = self._fields.subject(each := replace(clause, tokens=(), subject=span))
                if not (name and sketch.fields[name].derived):
                    self._formula(each)
            return
        clause = replace(clause, tokens=one_result(clause))
        starts = [at for at, token in enumerate(clause.tokens) if token.role == "out"][1:]
        for position, (start, end) in enumerate(zip([0, *starts], [*starts, None], strict=True)):
            tokens = clause.tokens[start:end]
            self._formula(replace(clause, tokens=tokens, subject=None if position else clause.subject))

    def _formula(self, clause: Clause) -> None:
        tokens = [token for token in clause.tokens if token.role != "out"]
        sketch, name = self._filled(clause)
        if is_new := not name:
            sketch, name = self._new_result(clause, tokens)
        try:
            if clause.has("x"):
                raise Unreadable
            operands = self._fields.operands(sketch, out=name)
            operands.gives_percent |= bool(re.search(r"(?i)\b(in|as an?|dalam|dlm) (%|per[cs]en)", clause.words))
            source = tidy(formula(tokens, operands))
            node, field = parse(source, sketch.name, self._fields.schema()), sketch.fields[name]
            if not node.fields() or field.unique:
                raise Unreadable
            doubts = clause.doubts - _settled(clause, node, field, is_new)
            doubtful = operands.guessed or _is_odd(clause, source, node, field, is_new)
            self._fields.confirm(replace(clause, doubts=doubts), f"{name} = {source}", doubtful)
        except (Unreadable, BadExpression):
            self.methods.append((clause, sketch, name))
            return
        field = sketch.change(name, formula=source, required=False, default=None, **self._holding(node, sketch, name))
        if not fits(node, field):
            raise Unreadable

    def _filled(self, clause: Clause) -> tuple[Sketch, str]:
        """The field that a formula fills in. Its name is empty if it is a new one."""
        sketch, name = self._fields.result_of(
            clause, lambda each: each.type in NUMBERS and bool(re.search("(?i)total", each.label))
        )
        adds_up_lines = clause.has(*AGGREGATES) and any(each.inverse for each in sketch.fields.values())
        return (sketch, name) if name or clause.has("out") or adds_up_lines else self._fields.last_named(clause)

    def _new_result(self, clause: Clause, tokens: Sequence[Token]) -> tuple[Sketch, str]:
        words = next((token.text for token in clause.only("out", *AGGREGATES)), "")
        if not words:
            raise Unreadable
        sketch = self._fields.about(tokens, self._outline.at(clause.span))
        sketch = (sketch.parent or sketch) if len(clause.only("var")) < 2 and clause.has(*AGGREGATES) else sketch
        name = naming.unused(naming.python_name(naming.label(words), "field"), {*sketch.fields, *self._taken})
        sketch.add(FieldSpec(name=name, label=naming.label(words)[:200], type="float", source=" ".join(words.split())))
        return sketch, name

    def _holding(self, node: Node, sketch: Sketch, name: str) -> dict[str, Any]:
        """The type that a computed field needs, where its name alone suggested another."""
        field, ends = sketch.fields[name], [each.path[-1] for each in node.fields()]
        stated = any(wish.said("type") for wish, own in sketch.wishes.items() if own == name)
        priced = any(each.type == "money" for each in ends) or any(
            isinstance(each.constant, Fraction) and each.constant > 100 for each in node.walk()
        )
        if node.kind == "number" and field.type == "money" and not stated and (not priced or node.op == "count"):
            return {"type": "int" if node.is_whole else "float"}
        if node.kind == "number":
            is_new = name not in sketch.wishes.values()
            if is_new and node.is_whole:
                return {"type": "int"}
            money = is_new and any(each.type == "money" for each in ends)
            if field.type in NUMBERS and not money and (field.type != "int" or node.is_whole or stated):
                return {}
            return {"type": "money" if money else "float", "choices": (), "comodel": None}
        if fits(node, field):
            return {}
        return {"type": {"text": "char"}.get(node.kind, node.kind), "comodel": ends[0].comodel, "choices": ()}


def _is_odd(clause: Clause, source: str, node: Node, field: FieldSpec, is_new: bool) -> bool:
    """Whether a formula is worth a question, however sure its marks are."""
    squared = any(a.text == b.text for a, b in pairwise(clause.only("var")))
    twice = TWICE.search(source) and not squared
    misplaced = node.kind == "number" and (field.choices or field.type in ("bool", "image", "file", *MOMENTS))
    misplaced = misplaced or (node.kind in MOMENTS and field.type in NUMBERS)
    vague = is_new and re.search(r"(?i)\b(these|those|this|that|it|them|up|by|itu|ini|tadi)\b", field.label)
    return bool(twice or misplaced or vague)


def _settled(clause: Clause, node: Node, field: FieldSpec, is_new: bool) -> set[str]:
    """Its names were all found among the fields, and two dates or a table leave little else to mean."""
    if is_new and not clause.words.lower().startswith(field.label.lower()):
        return set()
    return {"var", "op"} if _is_plain(node) and not clause.has(*SYMBOLS) else {"var"}


def _is_plain(node: Node) -> bool:
    return node.op in (*UNITS, "sum") and all(operand.path for operand in node.operands)
