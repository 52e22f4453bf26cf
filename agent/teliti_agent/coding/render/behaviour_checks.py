"""What the generated tests try of a model's behaviour. Expected values come from the spec, never from the module."""

from dataclasses import dataclass, replace
from typing import Any

from teliti_agent.coding.logic.evaluation import NOW, Record
from teliti_agent.coding.logic.methods import typed
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.logic.search import rules_of
from teliti_agent.coding.logic.trials import Trial, Trials
from teliti_agent.coding.render.data import PLACEHOLDER
from teliti_agent.coding.render.scenes import Scene, Stager, literal
from teliti_agent.coding.spec import Button, Example, FieldSpec, ModelSpec, Numbering
from teliti_verifiers.index import Scope

_STAMPS = {"year": "%Y", "y": "%y", "month": "%m", "day": "%d"}


@dataclass(frozen=True)
class Case:
    scene: Scene
    expected: Any
    unsaved: bool = False


class BehaviourChecks:
    def __init__(self, model: ModelSpec, schema: Schema, scope: Scope) -> None:
        self._model, self._schema, self._scope = model, schema, scope
        self._trials = trials = Trials(model, schema)
        self._least = trials.valid()
        self.least, self.whole = self._scene(self._least), self._scene(trials.valid(whole=True))
        self.formulas = [(field, self._results(field)) for field in model.fields if field.formula or field.method]
        self.rules = [
            (rule, [self._case(trial) for trial in (trials.of_check if rule.check else trials.of_pair)(rule)])
            for rule in rules_of(model)
        ]
        self.numbers = {field.name: _first_number(field.numbering) for field in model.fields if field.numbering}

    def without(self, field: FieldSpec) -> Scene:
        """A record that lacks a required field."""
        given = self._least.values[field.name]
        self._least.values[field.name] = None
        if field.default is None:
            del self._least.values[field.name]
        scene = self._scene(self._least)
        self._least.values[field.name] = given
        return scene

    def in_state(self, *states: str) -> Scene:
        """A record in the first state, which may move to the others."""
        return self._scene(self._trials.valid(states=states))

    def wrong_state(self, button: Button) -> str | None:
        assert self._model.workflow
        states = [choice.key for choice in self._model.field(self._model.workflow.field).choices]
        return next((state for state in states if state not in button.sources), None)

    def _results(self, field: FieldSpec) -> list[Case]:
        trials = [self._example(field, each) for each in field.method.examples] if field.method else []
        trials = trials or self._trials.of_formula(field)
        if field.comodel:
            return [
                replace(self._case(trial), expected=f"record.{field.formula}") for trial in trials if trial.expected
            ]
        return [replace(self._case(trial), expected=literal(trial.expected, field)) for trial in trials]

    def _example(self, field: FieldSpec, example: Example) -> Trial:
        values = {name: typed(value, self._model.field(name)) for name, value in example.given.items()}
        return Trial(Record(self._model.name, values), typed(example.result, field), unsaved=True)

    def _case(self, trial: Trial) -> Case:
        scene = Stager(self._schema, self._scope, trial.unsaved).stage(trial.record, trial.beside)
        return Case(scene, trial.expected, trial.unsaved)

    def _scene(self, record: Record) -> Scene:
        return self._case(Trial(record, None)).scene


def _first_number(numbering: Numbering) -> str:
    prefix, suffix = (
        PLACEHOLDER.sub(lambda found: NOW.strftime(_STAMPS[found[1]]), text)
        for text in (numbering.prefix, numbering.suffix)
    )
    return f"{prefix}{1:0{numbering.digits}}{suffix}"
