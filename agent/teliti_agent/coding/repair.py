"""Mend a spec whose places do not fit the form."""

from teliti_agent.coding.placing import Placer
from teliti_agent.coding.render import dependencies
from teliti_agent.coding.spec import ModuleSpec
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
            placer = Placer(index, model.name, model.document, [*dependencies(spec, index), *depends], judge)
            known = len(placer.depends)
            for position, field in enumerate(fields):
                if anew or not field.place.xpath:
                    said = field.place.model_dump(exclude={"xpath"}, exclude_none=True)
                    place = placer.place({key: [words] for key, words in said.items()})
                    fields[position] = field.model_copy(update={"place": place})
            depends += placer.depends[known:]
        models.append(model.model_copy(update={"fields": tuple(fields)}))
    return spec.model_copy(update={"models": tuple(models), "depends": tuple(dict.fromkeys(depends))})
