"""Mend a spec whose places do not fit the form, or whose methods fail their examples."""

from teliti_agent.coding.placing import AppPlacer
from teliti_agent.coding.render import dependencies
from teliti_agent.coding.spec import FieldSpec, Method, ModelSpec, ModuleSpec
from teliti_agent.judge import Judge
from teliti_verifiers import Finding
from teliti_verifiers.index import Index


def is_about_a_place(finding: Finding) -> bool:
    return finding.file.startswith("views/") or "test_placement" in finding.message


def relocate(spec: ModuleSpec, index: Index, judge: Judge, *, anew: bool) -> ModuleSpec:
    """Look up the places that have no XPath or, with `anew`, all of them."""
    models, depends = [], list(spec.depends)
    for model in spec.models:
        fields = list(model.fields)
        if model.extends and model.name in index.models:
            placer = AppPlacer(index, model.name, model.document, [*dependencies(spec, index), *depends], judge)
            known = len(placer.depends)
            for position, field in enumerate(fields):
                if anew or not field.place.xpath:
                    said = field.place.model_dump(exclude={"xpath"}, exclude_none=True)
                    place = placer.place({key: [words] for key, words in said.items()})
                    fields[position] = field.model_copy(update={"place": place})
            depends += placer.depends[known:]
        models.append(model.model_copy(update={"fields": tuple(fields)}))
    return spec.model_copy(update={"models": tuple(models), "depends": tuple(dict.fromkeys(depends))})


def with_method(spec: ModuleSpec, model: ModelSpec, field: FieldSpec, method: Method | None) -> ModuleSpec:
    """Without a method, the field is typed in, and the spec says what was left out."""
    models = []
    for each in spec.models:
        meant = (old.model_copy(update={"method": method}) if old.name == field.name else old for old in each.fields)
        models.append(each.model_copy(update={"fields": tuple(meant)}) if each.name == model.name else each)
    left_out = spec.left_out + ((field.method.wording,) if field.method and not method else ())
    return spec.model_copy(update={"models": tuple(models), "left_out": left_out})
