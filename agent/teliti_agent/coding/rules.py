"""What a spec must respect before a file is written."""

import os
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from teliti_agent.coding.form import home_addon, main_form
from teliti_agent.coding.logic.expressions import BadExpression, fits, parse
from teliti_agent.coding.logic.methods import check_method
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.render import dependencies
from teliti_agent.coding.spec import FieldSpec, ModelSpec, ModuleSpec, RuleSpec
from teliti_agent.rules import Refusal
from teliti_verifiers import CannotJudge
from teliti_verifiers.index import Index


def never_overwrite(folder: Path) -> None:
    if os.path.lexists(folder):
        raise CannotJudge(f"{folder} already exists, and Teliti never overwrites it. Move it, or choose another --out.")


def keep_the_requirement(asked: ModuleSpec, repaired: ModuleSpec) -> None:
    """A repair may find a place or write a body anew. It may not drop a field, rule or example, and with it a test."""
    free = {"depends": True, "models": {"__all__": {"fields": {"__all__": {"place": True, "method": {"body"}}}}}}
    if asked.model_dump(exclude=free) != repaired.model_dump(exclude=free):  # type: ignore[arg-type]
        raise Refusal("The repair would change what was asked for.")


def leave_odoo_whole(spec: ModuleSpec, index: Index) -> None:
    """A name that Odoo already uses would silently replace Odoo's own module, model, field or method."""
    if spec.name in index.core:
        raise Refusal(f"Odoo already has a module {spec.name}. Choose another name.")
    for addon in spec.depends:
        if addon not in index.core:
            raise Refusal(f"Odoo has no module {addon} to depend on.")
    for model in spec.models:
        _check_model(model, index)
        taken = taken_names(index, model.name if model.extends else None, model.chatter)
        methods = [f"_{rule.name}" if rule.together else f"_check_{rule.name}" for rule in model.rules]
        methods += [f"_compute_{field.name}" for field in model.fields if field.formula or field.method]
        methods += [f"action_{button.name}" for button in (model.workflow.buttons if model.workflow else ())]
        if clashing := taken.intersection(methods):
            raise Refusal(f"Odoo already uses the name {min(clashing)} on {model.name}. Choose another.")
        for field in model.fields:
            if field.name in taken:
                raise Refusal(f"Odoo already uses the name {field.name} on {model.name}. Choose another.")
            if field.comodel and field.comodel not in spec.new_models and field.comodel not in index.models:
                raise Refusal(f"{field.name} links to {field.comodel}, which is no model of Odoo.")
            if field.required and field.comodel == model.name and not model.extends:
                raise Refusal(f"{field.name} cannot be required: the first record has no other to link to.")


def taken_names(index: Index, host: str | None, chatter: bool = False) -> set[str]:
    """The fields and methods that one of Odoo's models has, or else those that a new one starts with."""
    models = [index.models[name] for name in ([host] if host else ["mail.thread", "mail.activity.mixin"] * chatter)]
    models += [] if host else [index.scope([]).models["base"]]
    return {name for model in models for name in (*model.fields, *model.members)}


def make_sense(spec: ModuleSpec, index: Index) -> None:
    """Each expression is well typed, and no formula needs its own result."""
    schema = Schema(spec.models, index.scope(dependencies(spec, index)).models)
    needs: dict[tuple[str, str], set[tuple[str, str]]] = {}
    for model in spec.models:
        expressions: list[tuple[FieldSpec | RuleSpec, str]] = [(f, f.formula) for f in model.fields if f.formula]
        expressions += [(rule, rule.check) for rule in model.rules if rule.check]
        for part, text in expressions:
            try:
                node = parse(text, model.name, schema)
            except BadExpression as error:
                raise Refusal(f"“{text}” of {part.name} cannot be built: {error}.") from error
            if not node.fields() or not (fits(node, part) if isinstance(part, FieldSpec) else node.kind == "bool"):
                raise Refusal(f"“{text}” reads no field, or gives a {node.kind} where {part.name} needs another type.")
            if isinstance(part, FieldSpec):
                paths = (
                    zip([model.name, *(f.comodel or "" for f in n.path)], n.path, strict=False) for n in node.fields()
                )
                needs[model.name, part.name] = {(owner, field.name) for path in paths for owner, field in path}
        for field in (field for field in model.fields if field.method):
            try:
                check_method(field, model)
            except ValueError as error:
                raise Refusal(f"The method of {field.name} cannot be built: {error}.") from error
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        raise Refusal(f"The formula of {error.args[1][0][1]} needs its own result.") from error


def _check_model(model: ModelSpec, index: Index) -> None:
    if model.extends:
        if model.name not in index.models:
            raise Refusal(f"Odoo has no model {model.name} to extend.")
        if not main_form(index.scope([home_addon(index, model.name)]), model.name):
            raise Refusal(f"{model.name} has no form to put fields on.")
        return
    if model.table in {name.replace(".", "_") for name in index.models}:
        raise Refusal(f"Odoo already has a model {model.name}. Choose another name, or set `extends`.")
    if model.parent_menu and model.parent_menu not in index.everything.menus:
        raise Refusal(f"Odoo has no menu {model.parent_menu}.")
    for field in model.fields:
        if field.place.model_dump(exclude_none=True).keys() - {"new_tab", "new_section"}:
            raise Refusal(f"{field.name} is on a new form, where a place can only be a new_tab or a new_section.")
