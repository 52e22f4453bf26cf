"""A wish that forbids: a condition to keep, a combination that is unique, or periods that may not overlap."""

import re
from typing import Any

from teliti_agent.coding import naming
from teliti_agent.coding.logic.clauses import Clause, Unreadable
from teliti_agent.coding.logic.conditions import Conditions
from teliti_agent.coding.logic.expressions import KINDS, MOMENTS, parse
from teliti_agent.coding.logic.operands import Operands
from teliti_agent.coding.logic.phrasing import apart, in_order
from teliti_agent.coding.logic.wish_fields import TWICE, WishFields, tidy
from teliti_agent.coding.outline import Outline, Sketch
from teliti_agent.coding.spec import Overlap, RuleSpec
from teliti_agent.judge import Judge


class RuleWishes:
    def __init__(self, fields: WishFields, outline: Outline, judge: Judge, taken: set[str]) -> None:
        self._fields, self._outline, self._judge, self._taken = fields, outline, judge, taken

    def read(self, clause: Clause) -> None:
        for part in apart(clause):
            self._rules(part)

    def _rules(self, clause: Clause) -> None:
        tokens = in_order(clause)
        sketch, subject = self._fields.subject(clause)
        if not subject and (tokens[0].role not in ("var", "via") or naming.PRONOUN.fullmatch(tokens[0].text.lower())):
            sketch, subject = self._fields.last_named(clause)
        if clause.has("var", "via"):
            sketch = self._fields.about(tokens, sketch if subject else self._outline.at(clause.span))
        operands, source = self._fields.operands(sketch, subject), clause.quoted
        if clause.has("overlap"):
            self._add(sketch, "no_overlap", overlap=self._overlap(clause, sketch), source=source)
        elif clause.has("together"):
            self._together(clause, sketch, operands, source)
        else:
            checks = [tidy(check) for check in Conditions(tokens, operands).rules()]
            schema = self._fields.schema()
            nodes = [parse(check, sketch.name, schema) for check in checks]
            if not all(node.kind == "bool" and node.fields() for node in nodes):
                raise Unreadable
            odd = any(map(TWICE.search, checks)) or any(node.op == "field" for node in nodes)
            self._fields.confirm(clause, "; ".join(checks), operands.guessed or odd)
            for check, node in zip(checks, nodes, strict=True):
                first = node.fields()[0].path[0]
                if node.op == "filled" and first.name in sketch.fields and KINDS[first.type] not in ("number", "many"):
                    sketch.change(first.name, required=True)
                else:
                    self._add(sketch, re.sub("_ids?$", "", first.name), check=check, source=source)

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
            self._fields.confirm(clause, f"unique({', '.join(names)})")
            self._add(sketch, "combination", together=tuple(names), source=source)

    def _overlap(self, clause: Clause, sketch: Sketch) -> Overlap:
        named = self._fields.named(clause, sketch)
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
