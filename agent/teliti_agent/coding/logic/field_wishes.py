"""Formulas and rules: which model each is about, and what it makes of that model's fields."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from teliti_agent.coding import naming
from teliti_agent.coding.draft import Draft
from teliti_agent.coding.logic.arithmetic import AGGREGATES, PREFIXES, SYMBOLS
from teliti_agent.coding.logic.clauses import Clause, Token, Unreadable
from teliti_agent.coding.logic.computations import formula
from teliti_agent.coding.logic.conditions import PREDICATES, Conditions
from teliti_agent.coding.logic.expressions import KINDS, MOMENTS, UNITS, BadExpression, Node, fits, parse
from teliti_agent.coding.logic.operands import Operands
from teliti_agent.coding.logic.phrasing import apart, in_order, one_result
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.outline import Outline, Sketch
from teliti_agent.coding.spec import NUMBERS, FieldSpec, Overlap, RuleSpec
from teliti_agent.judge import Judge
from teliti_verifiers.index import Index

# A field times itself is more often two names that were taken for one.
_TWICE = re.compile(r"\b([a-z][\w.]*) [-+*/<>=!]+ \1(?![\w.])")
_BOTH = re.compile(r"(?i)\b(both|keduanya|dua(2|-dua)nya) (are |di)?(auto|otomatis|computed|calculated|hitung)")


class FieldWishes:
    def __init__(self, outline: Outline, draft: Draft, index: Index, judge: Judge, taken: set[str]) -> None:
        self._outline, self._draft, self._index, self._judge, self._taken = outline, draft, index, judge, taken
        self.methods: list[tuple[Clause, Sketch, str]] = []

    def computes(self, clause: Clause) -> bool:
        return clause.has("out") and not clause.has("bad") if clause.kind != "compute" else not clause.has("bad")

    def named(self, clause: Clause, sketch: Sketch) -> list[str]:
        operands = self._operands(sketch)
        words = [token.text for token in clause.only("var") if operands.score(token.text) >= 0.6]
        return [term.source for text in words for term in operands.find(text) if term.source in sketch.fields]

    def result_of(self, clause: Clause, plausible: Callable[[FieldSpec], bool]) -> tuple[Sketch, str]:
        """The field that a wish fills in. Its name is empty if the request has not named it as a field."""
        sketch, subject = self._subject(clause)
        out = next((token.text for token in clause.only("out")), "")
        if subject and (
            not out or clause.words.startswith(out) or naming.likeness(out, sketch.fields[subject].label) >= 0.6
        ):
            return sketch, subject
        near = self._outline.at(clause.span)
        fields = [
            (s, each)
            for s in self._outline.sketches
            for each in s.fields.values()
            if not each.derived and not each.inverse
        ]
        scores = [naming.likeness(out, each.label) + 0.05 * (s is near) if out else 0 for s, each in fields]
        if max(scores, default=0) >= 0.7:
            sketch, found = fields[scores.index(max(scores))]
            return sketch, found.name
        guesses = [each.name for each in self._outline.main.fields.values() if plausible(each) and not each.derived]
        return self._outline.main, guesses[0] if len(guesses) == 1 and not out else ""

    def formulas(self, clause: Clause) -> None:
        if _BOTH.search(clause.words) and not clause.has(*PREFIXES, *PREDICATES, "unit", "x"):
            # "Both automatic" is said of the last two fields, whose formulas may have been given already.
            for span in [span for span in self._draft.marked("f") if span.first < clause.span.first][-2:]:
                sketch, name = self._subject(each := replace(clause, tokens=(), subject=span))
                if not (name and sketch.fields[name].derived):
                    self._formula(each)
            return
        clause = replace(clause, tokens=one_result(clause))
        starts = [at for at, token in enumerate(clause.tokens) if token.role == "out"][1:]
        for position, (start, end) in enumerate(zip([0, *starts], [*starts, None], strict=True)):
            tokens = clause.tokens[start:end]
            self._formula(replace(clause, tokens=tokens, subject=None if position else clause.subject))

    def rules(self, clause: Clause) -> None:
        for part in apart(clause):
            self._rules(part)

    def _rules(self, clause: Clause) -> None:
        tokens = in_order(clause)
        sketch, subject = self._subject(clause)
        if not subject and (tokens[0].role not in ("var", "via") or naming.PRONOUN.fullmatch(tokens[0].text.lower())):
            sketch, subject = self.last_named(clause)
        if clause.has("var", "via"):
            sketch = self._about(tokens, sketch if subject else self._outline.at(clause.span))
        operands, source = self._operands(sketch, subject), clause.quoted
        if clause.has("overlap"):
            self._add(sketch, "no_overlap", overlap=self._overlap(clause, sketch), source=source)
        elif clause.has("together"):
            self._together(clause, sketch, operands, source)
        else:
            checks = [_tidy(check) for check in Conditions(tokens, operands).rules()]
            schema = self._schema()
            nodes = [parse(check, sketch.name, schema) for check in checks]
            if not all(node.kind == "bool" and node.fields() for node in nodes):
                raise Unreadable
            odd = any(map(_TWICE.search, checks)) or any(node.op == "field" for node in nodes)
            self.confirm(clause, "; ".join(checks), operands.guessed or odd)
            for check, node in zip(checks, nodes, strict=True):
                first = node.fields()[0].path[0]
                if node.op == "filled" and first.name in sketch.fields and KINDS[first.type] not in ("number", "many"):
                    sketch.change(first.name, required=True)
                else:
                    self._add(sketch, re.sub("_ids?$", "", first.name), check=check, source=source)

    def _formula(self, clause: Clause) -> None:
        tokens = [token for token in clause.tokens if token.role != "out"]
        sketch, name = self._filled(clause)
        if is_new := not name:
            sketch, name = self._new_result(clause, tokens)
        try:
            if clause.has("x"):
                raise Unreadable
            operands = self._operands(sketch, out=name)
            operands.gives_percent |= bool(re.search(r"(?i)\b(in|as an?|dalam|dlm) (%|per[cs]en)", clause.words))
            source = _tidy(formula(tokens, operands))
            node, field = parse(source, sketch.name, self._schema()), sketch.fields[name]
            if not node.fields() or field.unique:
                raise Unreadable
            doubts = clause.doubts - _settled(clause, node, field, is_new)
            doubtful = operands.guessed or _is_odd(clause, source, node, field, is_new)
            self.confirm(replace(clause, doubts=doubts), f"{name} = {source}", doubtful)
        except (Unreadable, BadExpression):
            self.methods.append((clause, sketch, name))
            return
        field = sketch.change(name, formula=source, required=False, default=None, **self._holding(node, sketch, name))
        if not fits(node, field):
            raise Unreadable

    def _filled(self, clause: Clause) -> tuple[Sketch, str]:
        """The field that a formula fills in. Its name is empty if it is a new one."""
        sketch, name = self.result_of(
            clause, lambda each: each.type in NUMBERS and bool(re.search("(?i)total", each.label))
        )
        adds_up_lines = clause.has(*AGGREGATES) and any(each.inverse for each in sketch.fields.values())
        return (sketch, name) if name or clause.has("out") or adds_up_lines else self.last_named(clause)

    def _new_result(self, clause: Clause, tokens: Sequence[Token]) -> tuple[Sketch, str]:
        words = next((token.text for token in clause.only("out", *AGGREGATES)), "")
        if not words:
            raise Unreadable
        sketch = self._about(tokens, self._outline.at(clause.span))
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

    def _together(self, clause: Clause, sketch: Sketch, operands: Operands, source: str) -> None:
        if clause.has("if", "num", "gt", "ge", "lt", "le", "unit") and not clause.has("bad", "not"):
            raise Unreadable
        found = (term.source for token in clause.only("var") for term in operands.find(token.text, countable=False))
        names = list(dict.fromkeys([*found] or [operands.subject.source] * bool(operands.subject)))  # type: ignore[union-attr]
        if sketch.parent and len(names) == 1:
            names.insert(0, sketch.settings["owner"])
        if not names or not set(names) <= sketch.fields.keys():
            raise Unreadable
        if len(names) == 1:
            sketch.change(names[0], unique=True)
        else:
            self.confirm(clause, f"unique({', '.join(names)})")
            self._add(sketch, "combination", together=tuple(names), source=source)

    def _overlap(self, clause: Clause, sketch: Sketch) -> Overlap:
        named = self.named(clause, sketch)
        times = [name for name, each in sketch.fields.items() if each.type in MOMENTS and not each.derived]
        times = [name for name in named if name in times] if len(set(named) & set(times)) == 2 else times
        kinds = [sketch.fields[name].type for name in times]
        times = [name for name, kind in zip(times, kinds, strict=True) if kinds.count(kind) > 1]
        per = [name for name in dict.fromkeys(named) if sketch.fields[name].type not in MOMENTS]
        if len(times) != 2:
            raise Unreadable
        if not per:
            options = {
                n: f.label for n, f in sketch.fields.items() if f.type in ("link", "choice", "char") and not f.derived
            }
            question = "Which field must two records share to overlap?", "Dua data bentrok bila field apa sama?"
            per = [self._judge.choose(*question, options | {"": self._judge.say("any two do", "tanpa syarat")})]
        start, end = sorted(times, key=list(sketch.fields).index)
        return Overlap(start=start, end=end, per=tuple(filter(None, per)))

    def _add(self, sketch: Sketch, stem: str, **rule: Any) -> None:
        rules = sketch.settings.get("rules", ())
        taken = {each.name for each in rules} | {name.removeprefix("_check_") for name in self._taken}
        if all(each.check != rule.get("check", "") for each in rules):
            sketch.settings["rules"] = (*rules, RuleSpec(name=naming.unused(stem[:40], taken), **rule))

    def confirm(self, clause: Clause, reading: str, guessed: bool = False) -> None:
        words = clause.quoted
        question = f"Does “{words}” mean {reading}?", f"Apakah “{words}” berarti {reading}?"
        if (guessed or clause.doubts) and not self._judge.confirm(*question):
            raise Unreadable

    def _subject(self, clause: Clause) -> tuple[Sketch, str]:
        wishes = self._draft.resolve(clause.subject) if clause.subject else []
        sketch = self._outline.of(wishes[0]) if wishes else self._outline.main
        name = sketch.wishes.get(wishes[0], "") if wishes else ""
        return sketch, name if name in sketch.fields else ""

    def last_named(self, clause: Clause) -> tuple[Sketch, str]:
        """A wish that names no field is about the one before it."""
        earlier = [span for span in self._draft.marked("f", "ref") if span.first < clause.span.first]
        return self._subject(replace(clause, subject=earlier[-1] if earlier else None))

    def _about(self, tokens: Sequence[Token], near: Sketch) -> Sketch:
        """The model that has most of the fields named. A total of lines belongs to their parent."""
        words = [token.text for token in tokens if token.role == "var"] or [t.text for t in tokens if t.role == "via"]
        adds_up = any(token.role in ("sum", "count", "avg") for token in tokens)
        operands = {sketch: self._operands(sketch) for sketch in self._outline.sketches}
        through = [token.text for token in tokens if token.role == "via"]

        def fit(sketch: Sketch) -> float:
            own = [operands[sketch].score(text) for text in words]
            lines = [operands[s].score(text) for s in operands if s.parent is sketch for text in words]
            named = any(
                naming.likeness(text, sketch.words) > 0.6
                or (sketch.parent and operands[sketch.parent].score(text) == 1)
                for text in through
            )
            total = sum(score for score in own if score >= 0.6) + 0.5 * (own[0] >= 0.6 if own else 0)
            return (
                total
                + 0.02 * (sketch is near)
                + 0.3 * (named and not adds_up)
                + 2 * (adds_up and max(lines, default=0) >= 0.6)
            )

        return max(self._outline.sketches, key=fit)

    def _schema(self) -> Schema:
        models = [sketch.spec(checked=False) for sketch in self._outline.sketches]
        named = {model.name for model in models} | {each.comodel for model in models for each in model.fields}
        addons = sorted({self._index.models[name].addon for name in named if name and name in self._index.models})
        return Schema(models, self._index.scope(addons).models)

    def _operands(self, sketch: Sketch, subject: str = "", out: str = "") -> Operands:
        return Operands(sketch.name, self._schema(), self._index, self._judge, subject, out)


def _is_odd(clause: Clause, source: str, node: Node, field: FieldSpec, is_new: bool) -> bool:
    """Whether a formula is worth a question, however sure its marks are."""
    squared = any(a.text == b.text for a, b in pairwise(clause.only("var")))
    twice = _TWICE.search(source) and not squared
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


def _tidy(source: str) -> str:
    """Without needless brackets."""
    return ast.unparse(ast.parse(source))
