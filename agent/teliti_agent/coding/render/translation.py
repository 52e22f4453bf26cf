"""A module's `id.po`. Odoo takes a translation only for the places that its entry names."""

from collections.abc import Iterator, Mapping

import polib

from teliti_agent.coding.render.wording import Wording
from teliti_agent.coding.spec import ModuleSpec

Term = tuple[str, str]
"""A text, and the place where it occurs."""


def labels(spec: ModuleSpec) -> list[str]:
    """All that is in the user's words, and so needs a translation."""
    found = [spec.title] * bool(spec.new_models) + ([spec.access.user, spec.access.manager] if spec.access else [])
    for model in spec.models:
        found += [model.title] * (not model.extends) + [b.label for b in getattr(model.workflow, "buttons", ())]
        for field in model.fields:
            found += filter(None, [field.label, field.place.new_tab, field.place.new_section])
            found += [choice.label for choice in field.choices]
    return list(dict.fromkeys(found))


def catalogue(spec: ModuleSpec, source: Wording, target: Wording, in_views: Mapping[str, set[str]]) -> str:
    """`in_views` holds the texts of each view, by its XML id."""
    entries: dict[str, polib.POEntry] = {}
    shown = [
        (text, f"model_terms:ir.ui.view,arch_db:{spec.name}.{v}") for v in in_views for text in sorted(in_views[v])
    ]
    pairs = [*zip(_terms(spec, source), _terms(spec, target), strict=True)]
    for (text, place), (translated, _) in [*pairs, *((term, (target.label(term[0]), "")) for term in shown)]:
        entry = entries.setdefault(text, polib.POEntry(msgid=text, msgstr=translated, comment=f"module: {spec.name}"))
        entry.occurrences = list(dict.fromkeys([*entry.occurrences, (place, "")]))
        entry.comment += "\nodoo-python" * (place.startswith("code:") and "odoo-python" not in entry.comment)
    file = polib.POFile(wrapwidth=0)
    file.metadata = {"Language": "id", "Content-Type": "text/plain; charset=UTF-8", "MIME-Version": "1.0"}
    file.extend(entries.values())
    return str(file)


def _terms(spec: ModuleSpec, words: Wording) -> Iterator[Term]:
    def at(text: str, column: str, xml_id: str) -> Term:
        return words.label(text), f"model:{column}:{spec.name}.{xml_id}"

    yield at(spec.title, "ir.ui.menu,name", "root_menu")
    if spec.access:
        yield at(spec.title, "res.groups.privilege,name", "privilege")
        yield at(spec.access.user, "res.groups,name", "group_user")
        yield at(spec.access.manager, "res.groups,name", "group_manager")
    for model in spec.models:
        table, code = model.table, f"code:addons/{spec.name}/models/{model.table}.py:0"
        if not model.extends:
            yield at(model.title, "ir.model,name", f"model_{table}")
            yield at(model.title, "ir.actions.act_window,name", f"{table}_action")
            yield at(model.title, "ir.ui.menu,name", f"{table}_menu")
            yield at(model.title, "ir.actions.report,name", f"{table}_report")
        for field in model.fields:
            yield at(field.label, "ir.model.fields,field_description", f"field_{table}__{field.name}")
            for choice in field.choices:
                yield at(
                    choice.label, "ir.model.fields.selection,name", f"selection__{table}__{field.name}__{choice.key}"
                )
            if field.unique:
                yield at(
                    words.unique(field.label), "ir.model.constraint,message", f"constraint_{table}_{field.name}_unique"
                )
        for rule in model.rules:
            constraint = at(words.rule(model, rule), "ir.model.constraint,message", f"constraint_{table}_{rule.name}")
            yield constraint if rule.together else (constraint[0], code)
        for button in model.workflow.buttons if model.workflow else ():
            yield words.wrong_state(model, button), code
            if spec.access and button.managers_only:
                yield words.not_a_manager(spec.access.manager, button), code
                yield words.reserved(spec.access.manager), code
        if model.workflow and model.workflow.locked:
            yield words.locked(), code
