"""Check a written module against what was asked. It reads the files back, and trusts nothing of their writer."""

from collections.abc import Iterator
from pathlib import Path

from teliti_agent.coding.render.declarations import adds_company, adds_currency, field_class
from teliti_agent.coding.spec import SPEC_FILE, FieldSpec, ModelSpec, ModuleSpec
from teliti_verifiers import Finding
from teliti_verifiers.index import Addon, Index, Scope

STAGE = "requirement"


def check(spec: ModuleSpec, folder: Path, index: Index, request: str | None) -> list[Finding]:
    """With a `request`, each field and rule must also come from its words. Without one, the spec is what was asked."""
    scope = index.scope_of(Addon(folder))
    findings = [
        Finding(STAGE, rule, "error", f"models/{model.table}.py", 1, message)
        for model in spec.models
        for rule, message in _differences(model, folder.name, scope, index.scope(Addon(folder).depends))
    ]
    sources = [(field.name, field.source) for model in spec.models for field in model.fields]
    sources += [(rule.name, rule.source) for model in spec.models for rule in model.rules]
    for name, source in sources:
        if request is not None and not _quotes(source, request):
            message = f"No words of the request ask for {name}."
            findings.append(Finding(STAGE, "field-not-asked", "error", SPEC_FILE, 1, message))
    return findings


def _quotes(source: str, request: str) -> bool:
    said = " ".join(request.split())
    return bool(source) and all(words.removesuffix(")") in said for words in source.split(" … "))


def _differences(model: ModelSpec, module: str, scope: Scope, below: Scope) -> Iterator[tuple[str, str]]:
    built = scope.models.get(model.name)
    classes = [declared for addon, declared in built.classes if addon == module] if built else []
    names = {name for declared in classes for name in declared["fields"]}
    added = {"currency_id": adds_currency(model), "company_id": adds_company(model)}
    wanted = {field.name for field in model.fields} | {name for name in added if added[name]}
    for name in sorted(names - wanted):
        yield "field-not-asked", f"{model.name} has a field {name} that nobody asked for."
    for field in model.fields:
        if not built or field.name not in names:
            yield "field-not-built", f"{model.name} lacks {field.name} ({field.label})."
            continue
        found = built.fields[field.name]
        kind = field_class(model, field, below).lower()
        facts = {
            "type": (found.type, "binary" if kind == "image" and found.type == "binary" else kind),
            "label": (found.label, field.label),
            "required": (found.required, field.required),
            "unique": (f"_{field.name}_unique" in built.members, field.unique),
            "comodel": (found.comodel, field.comodel or ""),
            "choices": (found.selection or {}, _choices(field)),
            "computed": ("compute" in found.args, bool(field.formula or field.method)),
        }
        if not (field.numbering or model.rules):
            facts["default"] = ("default" in found.args, field.default is not None)
        for fact, (have, want) in facts.items():
            if have != want:
                yield "field-differs", f"{field.name} has {fact} {have!r}, and the request is for {want!r}."
    members = [f"_{rule.name}" if rule.together else f"_check_{rule.name}" for rule in model.rules]
    members += [f"action_{button.name}" for button in (model.workflow.buttons if model.workflow else ())]
    for member in members:
        if not built or member not in built.members:
            yield "logic-not-built", f"{model.name} lacks {member}."


def _choices(field: FieldSpec) -> dict[str, str]:
    return {choice.key: choice.label for choice in field.choices}
