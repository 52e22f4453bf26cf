"""Requests with their right outcomes, and how a spec falls short of one."""

import json
import random
import re
from collections import defaultdict
from fractions import Fraction
from pathlib import Path
from typing import Any

from teliti_agent.coding.logic.evaluation import Evaluator, Record, Trace
from teliti_agent.coding.logic.expressions import parse
from teliti_agent.coding.logic.methods import typed
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.spec import FIELD_CLASSES, FieldSpec, ModelSpec, ModuleSpec
from teliti_verifiers.index import Index

CASES = Path(__file__).parents[2] / "fixtures/cases"
Case = dict[str, Any]
Owned = tuple[ModelSpec, FieldSpec]
COMPANY = FieldSpec(name="company_id", label="Company", type="link", comodel="res.company")


def read_cases(file: Path) -> list[Case]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def sample_of(cases: list[Case], stratum: str, size: int | None, seed: int) -> list[Case]:
    """Each value of `stratum` gets its share of the sample. A smaller sample is the start of a larger one."""
    groups, draw = defaultdict(list), random.Random(seed)
    for case in draw.sample(cases, len(cases)):
        groups[case.get(stratum)].append(case)
    ranked = [((at + 0.5) / len(group), case) for group in groups.values() for at, case in enumerate(group)]
    return [case for _, case in sorted(ranked, key=lambda each: each[0])][:size]


def shortcomings(case: Case, spec: ModuleSpec, index: Index) -> list[str]:
    """Each wanted field needs a field of its own, in the wanted place, and no field may be left over."""
    if case["expect"] != "PASS":
        return ["built what cannot be built"]
    built, wanted = [(model, field) for model in spec.models for field in model.fields], case["fields"]
    built += [(model, COMPANY) for model in spec.models if model.multi_company]
    fits = [[each for each in built if _fits(*each, want)] for want in wanted]
    faults = [f"missing /{w['match']}/ {w['types']}" for w, found in zip(wanted, fits, strict=True) if not found]
    if not faults and not (chosen := _distinct(fits, ())):
        faults.append("one field stands for two")
    if faults:
        return faults
    inverses = {(field.comodel, field.inverse) for _, field in built}
    # What joins two models, names a list's entries or numbers a record needs no words of its own.
    extra = [
        field.name
        for model, field in built
        if (model, field) not in chosen
        and not (
            (model.name, field.name) in inverses
            or field.numbering
            or field is COMPANY
            or len(model.fields) == 1 < len(spec.models)
        )
    ]
    faults += [f"not asked for: {', '.join(extra)}"] * bool(extra)
    if (rules := sum(not rule.together for model in spec.models for rule in model.rules)) < case.get("constraints", 0):
        faults.append(f"{rules} of {case['constraints']} rules")
    for key, target in case.get("place", {}).items():
        if any((getattr(field.place, key) or "").casefold() != target.casefold() for _, field in built):
            faults.append(f"not placed {key} {target}")
    schema = Schema(spec.models, index.models)
    return faults + [f"fails {probe}" for probe in case.get("probes", ()) if not _bears_out(probe, chosen, schema)]


def _bears_out(probe: Case, fields: tuple[Owned, ...], schema: Schema) -> bool:
    """Whether the spec computes, accepts and refuses what the case's author worked out."""
    given = {fields[int(at)][1].name: typed(value, fields[int(at)][1]) for at, value in probe["given"].items()}
    model, evaluator = fields[int(next(iter(probe["given"])))][0], Evaluator(schema)
    record = Record(model.name, given)
    checks = [parse(rule.check, model.name, schema) for rule in model.rules if rule.check]
    # A probe has no lines and no links.
    checks = [check for check in checks if not any(node.path[0].comodel for node in check.fields())]
    if "saves" in probe and probe["saves"] != all(evaluator.holds(check, record, Trace()) for check in checks):
        return False
    for at, value in probe.get("computes", {}).items():
        have, want = evaluator.read(record, fields[int(at)][1], Trace()), typed(value, fields[int(at)][1])
        if abs(have - want) > 0.011 if isinstance(want, Fraction) else have != want:
            return False
    return True


def _distinct(fits: list[list[Owned]], taken: tuple[Owned, ...]) -> tuple[Owned, ...]:
    if not fits:
        return taken
    return next(filter(None, (_distinct(fits[1:], (*taken, each)) for each in fits[0] if each not in taken)), ())


def _fits(model: ModelSpec, field: FieldSpec, want: Case) -> bool:
    return bool(
        re.search(want["match"], f"{field.name} {field.label}", re.IGNORECASE)
        and FIELD_CLASSES[field.type] in want["types"]
        and (not field.comodel or re.search(want.get("comodel", ""), field.comodel))
        and (not field.choices or len(field.choices) == want.get("choices", len(field.choices)))
        and want.get("on", model.name) == model.name
        and (field.required == want.get("required", False) or field.name == model.owner)
        and (field.unique, bool(field.formula or field.method))
        == (want.get("unique", False), want.get("computed", False))
    )
