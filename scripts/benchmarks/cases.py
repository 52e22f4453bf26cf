"""Requests with their right outcomes, and how a spec falls short of one."""

import json
import re
from pathlib import Path
from typing import Any

from teliti_agent.coding.spec import FIELD_CLASSES, FieldSpec, ModuleSpec

Case = dict[str, Any]
BUILDABLE = ("basic", "extend", "decline")


def read_cases(file: Path) -> list[Case]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def shortcomings(case: Case, spec: ModuleSpec) -> list[str]:
    """Each wanted field needs a field of its own, in the wanted place, and no field may be left over."""
    if case["level"] not in ("basic", "extend"):
        return ["built what cannot be built"]
    model, wanted = spec.models[0], case["fields"]
    fits = [[field for field in model.fields if _fits(field, want, model.name)] for want in wanted]
    faults = [
        f"missing /{want['match']}/ {want['types']}" for want, found in zip(wanted, fits, strict=True) if not found
    ]
    if not faults and not _distinct(fits, ()):
        faults.append("one field stands for two")
    if len(model.fields) > len(wanted):
        faults.append(f"{len(model.fields) - len(wanted)} not asked for")
    for key, target in case.get("place", {}).items():
        if any((getattr(field.place, key) or "").casefold() != target.casefold() for field in model.fields):
            faults.append(f"not placed {key} {target}")
    return faults


def _distinct(fits: list[list[FieldSpec]], taken: tuple[FieldSpec, ...]) -> bool:
    return not fits or any(_distinct(fits[1:], (*taken, field)) for field in fits[0] if field not in taken)


def _fits(field: FieldSpec, want: Case, model: str) -> bool:
    return bool(
        re.search(want["match"], f"{field.name} {field.label}", re.IGNORECASE)
        and FIELD_CLASSES[field.type] in want["types"]
        and (not field.comodel or re.search(want.get("comodel", ""), field.comodel))
        and (not field.choices or len(field.choices) == want.get("choices", len(field.choices)))
        and want.get("on", model) == model
        and (field.required, field.unique) == (want.get("required", False), want.get("unique", False))
    )
