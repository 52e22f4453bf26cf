"""Work each wish that goes beyond fields into the models that it is about, or set it aside as not built."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from teliti_agent.coding import naming
from teliti_agent.coding.draft import Draft
from teliti_agent.coding.logic import statuses
from teliti_agent.coding.logic.arithmetic import SYMBOLS
from teliti_agent.coding.logic.clauses import Clause, Unreadable
from teliti_agent.coding.logic.expressions import BadExpression
from teliti_agent.coding.logic.formula_wishes import FormulaWishes, computes
from teliti_agent.coding.logic.numbering import read_numbering
from teliti_agent.coding.logic.rights import read_access
from teliti_agent.coding.logic.rule_wishes import RuleWishes
from teliti_agent.coding.logic.wish_fields import WishFields
from teliti_agent.coding.logic.workflow import WorkflowReader
from teliti_agent.coding.outline import Outline, Sketch
from teliti_agent.coding.spec import WITHOUT_COLUMN, FieldSpec
from teliti_agent.judge import Judge
from teliti_verifiers.index import Index

BUILDABLE = ("compute", "rule", "workflow", "sequence", "access", "report", "chatter", "translation")
_FLOW = ("flow", "button", "lock", *statuses.STATES)
_RIGHTS = ("role", "do", "groups")
_SWITCHES = {"chatter": "chatter", "track": "chatter", "print": "report", "company": "multi_company"}
_ASKED_AS = {
    "chatter": ("chatter", "a chatter on the form", "chatter di form"),
    "track": ("chatter", "a log of changes", "catatan perubahan"),
    "print": ("report", "a PDF of the record", "cetakan PDF data itu"),
    "number": ("sequence", "automatic numbering", "penomoran otomatis"),
}
_NUMBER = re.compile(r"(no|nomor|nomer|number|ref|reference|referensi|name)( (urut|dokumen|no|number))?")
_FEATURES = (*_FLOW, *_RIGHTS, *_SWITCHES, "number", "pattern", "translate")


def is_beyond_templates(clause: Clause) -> bool:
    """What shows before any field is read. A computation may still be written as a method."""
    familiar = sum(clause.kinds.get(kind, 0) for kind in BUILDABLE) > 0.3 or clause.has("lock", "translate", "company")
    return not familiar or (clause.kind != "compute" and (clause.has("x") or not clause.tokens))


class Wishes:
    def __init__(self, outline: Outline, draft: Draft, index: Index, judge: Judge, taken: set[str]) -> None:
        self._outline, self._judge, self._taken = outline, judge, taken
        self._fields = WishFields(outline, draft, index, judge)
        self._formulas = FormulaWishes(self._fields, outline, draft, taken)
        self._rules = RuleWishes(self._fields, outline, judge, taken)
        self.settings: dict[str, Any] = {}
        """What the wishes add to the `ModuleSpec` itself."""
        self.unbuilt: list[Clause] = []

    @property
    def methods(self) -> list[tuple[Clause, Sketch, str]]:
        """The computations that no formula can say, each with its model and field."""
        return self._formulas.methods

    def read(self, clauses: Sequence[Clause]) -> None:
        clauses = [_as_condition(_without_bystanders(statuses.evened(clause))) for clause in clauses]
        features = [clause for clause in clauses if clause.has(*_FEATURES)]
        flows = [
            clause for clause in features if clause.has(*_FLOW) or (clause.kind == "workflow" and clause.has("role"))
        ]
        rights = [clause for clause in features if clause.has(*_RIGHTS)]
        for clause in features:
            self._attempt([clause], lambda: self._switch(clause))  # noqa: B023
        self._attempt(flows, lambda: self._workflow(flows))
        self._attempt(rights, lambda: self._access(rights))
        others = [clause for clause in clauses if clause not in features]
        computations = [clause for clause in others if computes(clause)]
        for clause in [*computations, *(clause for clause in others if clause not in computations)]:
            read = self._formulas.read if clause in computations else self._rules.read
            self._attempt([clause], lambda: read(clause))  # noqa: B023
        for sketch in self._outline.sketches:
            flow = sketch.settings.get("workflow")
            if flow and sketch.settings.get("chatter"):
                sketch.change(flow.field, tracked=True)
            if flow and "access" not in self.settings and any(button.managers_only for button in flow.buttons):
                self.unbuilt += [clause for clause in flows if clause not in self.unbuilt]
                del sketch.settings["workflow"]

    def _attempt(self, clauses: Sequence[Clause], read: Callable[[], None]) -> None:
        """A wish is built whole or not at all."""
        kept = [(sketch, dict(sketch.fields), dict(sketch.settings)) for sketch in self._outline.sketches]
        try:
            if clauses:
                read()
                for sketch in self._outline.sketches:
                    sketch.spec()
        except (Unreadable, BadExpression, ValidationError):
            for sketch, fields, settings in kept:
                sketch.fields, sketch.settings = fields, settings
            self.unbuilt += [clause for clause in clauses if clause not in self.unbuilt]

    def _switch(self, clause: Clause) -> None:
        main = self._outline.main
        # A condition on a button or a right, such as "above five million", is more than the templates have.
        if clause.has("if", "gt", "ge", "lt", "le", "x") and clause.has("var", "x"):
            raise Unreadable
        # Nor may a rule or a formula in the same words be passed over.
        if clause.has("gt", "ge", "lt", "le", "between", "neg", "pos", *SYMBOLS) and clause.has("var", "out"):
            raise Unreadable
        # The two taggers must agree on what kind of wish it is.
        for role in {token.role for token in clause.only(*_ASKED_AS)}:
            kind, *reading = _ASKED_AS[role]
            if clause.kinds[kind] < 0.1 and clause.kind in ("compute", "rule", "view", "auto", "external", "other"):
                self._fields.confirm(clause, self._judge.say(*reading), guessed=True)
        for token in clause.only(*_SWITCHES):
            documents = [sketch for sketch in self._outline.sketches if sketch.wishes and not sketch.parent]
            for sketch in documents if token.role == "company" else [main]:
                sketch.settings[_SWITCHES[token.role]] = True
        if clause.has("track"):
            named = self._fields.named(clause, main)
            everything = [name for name, each in main.fields.items() if each.type not in (*WITHOUT_COLUMN, "html")]
            for name in named or ([] if clause.has("var") and clause.has(*_FLOW) else everything):
                main.change(name, tracked=not (main.fields[name].formula or "").count("today()"))
        if clause.has("translate"):
            self.settings["translations"] = {}
        if clause.has("number", "pattern"):
            self._number(clause)

    def _number(self, clause: Clause) -> None:
        topic = set(naming.plain(self._outline.main.words).split())

        def numbers_the_record(each: FieldSpec) -> bool:
            return bool(_NUMBER.fullmatch(" ".join(w for w in naming.plain(each.label).split() if w not in topic)))

        sketch, name = self._fields.result_of(clause, numbers_the_record)
        samples = [token.text for token in clause.only("pattern")]
        if not name:
            name = naming.unused("name", {*sketch.fields, *self._taken})
            label = self._judge.say("Number", "Nomor")
            new = FieldSpec(name=name, label=label, type="char", source=clause.quoted)
            sketch.fields = {name: new, **sketch.fields}
        numbering = read_numbering(samples[0] if samples else "")
        sketch.change(name, type="char", numbering=numbering, default=None, choices=(), comodel=None)

    def _workflow(self, clauses: Sequence[Clause]) -> None:
        sketches = [sketch for sketch in self._outline.sketches if not sketch.parent]
        status = statuses.status_field([each for sketch in sketches for each in sketch.fields.values()], clauses)
        if not status and not any(clause.has(*statuses.STATES) for clause in clauses):
            # "..., with buttons" is said of the choices just before it.
            holder, name = self._fields.last_named(clauses[0])
            status = holder.fields[name] if name and holder.fields[name].choices and not holder.parent else None
            status = status if not any(clause.has("button", "role") for clause in clauses) else None
        sketch = next((sketch for sketch in sketches if status in sketch.fields.values()), self._outline.main)
        if sketch.settings.get("extends"):
            raise Unreadable
        if not status:
            choices, source = statuses.listed_states(clauses, self._judge), clauses[0].quoted
            # The request may have named the field, and left its statuses to the wish.
            named = (each for each in sketch.fields.values() if statuses.STATUS.match(each.label) and not each.choices)
            status = next((each for each in named if each.type in ("char", "text")), None) or sketch.add(
                FieldSpec(name=naming.unused("state", sketch.fields), label="Status", type="char", source=source)
            )
            status = sketch.change(status.name, type="choice", choices=choices, default=None)
        status = sketch.change(status.name, default=status.default or status.choices[0].key)
        flow = sketch.settings["workflow"] = WorkflowReader(status, clauses, self._judge).read(self._taken)
        reading = "; ".join(f"{button.label}: {'/'.join(button.sources)} → {button.target}" for button in flow.buttons)
        for clause in (clause for clause in clauses if clause.has("button", *statuses.STATES)):
            # Where statuses are written with capitals, one that was lost would show among the unmarked words.
            capitals = set(re.findall(r"(?<=.)\b[A-Z]\w+", clause.words))
            marked = {word for token in clause.only("button", *statuses.STATES) for word in token.text.split()}
            settled = {"state", "var"} if capitals == marked else set()
            self._fields.confirm(replace(clause, doubts=clause.doubts - settled), reading)

    def _access(self, clauses: Sequence[Clause]) -> None:
        managed = any(token.value == "manager" for clause in clauses for token in clause.only("role"))
        if managed or any(clause.has("do", "groups") for clause in clauses):
            # Rights to one field, or to one of Odoo's models, are not a matter of these two groups.
            if self._outline.main.settings.get("extends") or any(c.has("var") and c.has("do") for c in clauses):
                raise Unreadable
            access = read_access(clauses, self._judge)
            for clause in (clause for clause in clauses if clause.has("do")):
                self._fields.confirm(
                    clause, f"{access.user}: {', '.join(access.user_may) or '-'}{' (own)' * access.own_only}"
                )
            self.settings["access"] = access


def _without_bystanders(clause: Clause) -> Clause:
    """Somebody who is only mentioned, as in "print it for the boss", asks for no group."""
    if clause.has("do", "groups", "only", *_FLOW) or clause.kinds["access"] + clause.kinds["workflow"] > 0.1:
        return clause
    return replace(clause, tokens=tuple(token for token in clause.tokens if token.role != "role"))


def _as_condition(clause: Clause) -> Clause:
    """In a rule or a formula, a status is a value like any other."""
    if clause.kind not in ("rule", "compute") or clause.has("flow", "button", "lock"):
        return clause
    tokens = (replace(token, role="text") if token.role in statuses.STATES else token for token in clause.tokens)
    return replace(clause, tokens=tuple(tokens))
