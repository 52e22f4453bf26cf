"""Which model a wish is about, and which of its fields the wish names."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from teliti_agent.coding import naming
from teliti_agent.coding.draft import Draft
from teliti_agent.coding.logic.clauses import Clause, Token, Unreadable
from teliti_agent.coding.logic.operands import Operands
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.outline import Outline, Sketch
from teliti_agent.coding.spec import FieldSpec
from teliti_agent.judge import Judge
from teliti_verifiers.index import Index

# A field times itself is more often two names that were taken for one.
TWICE = re.compile(r"\b([a-z][\w.]*) [-+*/<>=!]+ \1(?![\w.])")


class WishFields:
    def __init__(self, outline: Outline, draft: Draft, index: Index, judge: Judge) -> None:
        self._outline, self._draft, self._index, self._judge = outline, draft, index, judge

    def named(self, clause: Clause, sketch: Sketch) -> list[str]:
        operands = self.operands(sketch)
        words = [token.text for token in clause.only("var") if operands.score(token.text) >= 0.6]
        return [term.source for text in words for term in operands.find(text) if term.source in sketch.fields]

    def result_of(self, clause: Clause, plausible: Callable[[FieldSpec], bool]) -> tuple[Sketch, str]:
        """The field that a wish fills in. Its name is empty if the request has not named it as a field."""
        sketch, subject = self.subject(clause)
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

    def confirm(self, clause: Clause, reading: str, guessed: bool = False) -> None:
        words = clause.quoted
        question = f"Does “{words}” mean {reading}?", f"Apakah “{words}” berarti {reading}?"
        if (guessed or clause.doubts) and not self._judge.confirm(*question):
            raise Unreadable

    def subject(self, clause: Clause) -> tuple[Sketch, str]:
        wishes = self._draft.resolve(clause.subject) if clause.subject else []
        sketch = self._outline.of(wishes[0]) if wishes else self._outline.main
        name = sketch.wishes.get(wishes[0], "") if wishes else ""
        return sketch, name if name in sketch.fields else ""

    def last_named(self, clause: Clause) -> tuple[Sketch, str]:
        """A wish that names no field is about the one before it."""
        earlier = [span for span in self._draft.marked("f", "ref") if span.first < clause.span.first]
        return self.subject(replace(clause, subject=earlier[-1] if earlier else None))

    def about(self, tokens: Sequence[Token], near: Sketch) -> Sketch:
        """The model that has most of the fields named. A total of lines belongs to their parent."""
        words = [token.text for token in tokens if token.role == "var"] or [t.text for t in tokens if t.role == "via"]
        adds_up = any(token.role in ("sum", "count", "avg") for token in tokens)
        operands = {sketch: self.operands(sketch) for sketch in self._outline.sketches}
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

    def schema(self) -> Schema:
        models = [sketch.spec(checked=False) for sketch in self._outline.sketches]
        named = {model.name for model in models} | {each.comodel for model in models for each in model.fields}
        addons = sorted({self._index.models[name].addon for name in named if name and name in self._index.models})
        return Schema(models, self._index.scope(addons).models)

    def operands(self, sketch: Sketch, subject: str = "", out: str = "") -> Operands:
        return Operands(sketch.name, self.schema(), self._index, self._judge, subject, out)


def tidy(source: str) -> str:
    """Without needless brackets."""
    return ast.unparse(ast.parse(source))
