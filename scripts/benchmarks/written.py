"""How a module that came with no spec falls short of a case, as far as its files tell."""

import re
from collections import defaultdict
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from cases import Case, shortcomings
from changing import Source
from lxml import etree

from teliti_agent.coding.spec import FIELD_CLASSES, FieldSpec, ModelSpec, ModuleSpec
from teliti_agent.history import Files
from teliti_verifiers.index import Index

TYPES = {name: kind for kind, name in FIELD_CLASSES.items()}
_RULE = re.compile(rb"raise (?:\w+\.)?(?:Validation|User)Error|Constraint\(\s*['\"](?i:check)")


def shortcomings_of_files(case: Case, files: Files, index: Index) -> list[str]:
    """It is lenient: it tries no formula or rule with values, and of places it checks only `after` and `before`."""
    fields = defaultdict(list)
    for (model, name), facts in Source(files).fields.items():
        if name != "currency_id":
            fields[model].append(_field(name, facts))
    rules = [SimpleNamespace(together=()) for content in files.values() for _ in _RULE.findall(content)]
    models = [
        ModelSpec.model_construct(name=model, title=model, fields=tuple(own), rules=() if at else tuple(rules))
        for at, (model, own) in enumerate(fields.items())
    ]
    spec = ModuleSpec.model_construct(models=tuple(models))
    return [*shortcomings({**case, "place": {}, "probes": ()}, spec, index), *_misplaced(case, files)]


def _field(name: str, facts: dict[str, Any]) -> FieldSpec:
    return FieldSpec.model_construct(
        name=name,
        label=facts["string"],
        type=TYPES.get(facts["class"], "char"),
        required=facts["required"] is True,
        unique=facts["unique"],
        choices=tuple(facts.get("choices", ())),
        comodel=facts.get("comodel_name"),
        inverse=facts.get("inverse_name"),
        formula=facts.get("compute") or facts.get("related"),
        numbering="next_by_code" in str(facts.get("default")) or None,
    )


def _misplaced(case: Case, files: Files) -> Iterator[str]:
    views = [etree.fromstring(content) for name, content in files.items() if name.endswith(".xml")]
    for side, target in case.get("place", {}).items():
        path = "//*[@position=$side][@name=$target or contains(@expr, $target)]//field"
        if side in ("after", "before") and not any(view.xpath(path, side=side, target=target) for view in views):
            yield f"not placed {side} {target}"
