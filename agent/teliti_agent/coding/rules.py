"""What a spec must respect before a file is written."""

import os
from pathlib import Path

from teliti_agent.coding.form import home_addon, main_form
from teliti_agent.coding.spec import ModelSpec, ModuleSpec
from teliti_agent.rules import Refusal
from teliti_verifiers import CannotJudge
from teliti_verifiers.index import Index


def never_overwrite(folder: Path) -> None:
    if os.path.lexists(folder):
        raise CannotJudge(f"{folder} already exists, and Teliti never overwrites it. Move it, or choose another --out.")


def keep_the_requirement(asked: ModuleSpec, repaired: ModuleSpec) -> None:
    """A repair may find a place anew. It may not drop a field or a constraint, and with it the test that failed."""
    free = {"depends": True, "models": {"__all__": {"fields": {"__all__": {"place"}}}}}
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
        existing = index.models[model.name if model.extends else "base"]
        for field in model.fields:
            if field.name in existing.fields or field.name in existing.members:
                raise Refusal(f"Odoo already uses the name {field.name} on {model.name}. Choose another.")
            if field.comodel and field.comodel != model.name and field.comodel not in index.models:
                raise Refusal(f"{field.name} links to {field.comodel}, which is no model of Odoo.")
            if field.required and field.comodel == model.name and not model.extends:
                raise Refusal(f"{field.name} cannot be required: the first record has no other to link to.")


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
