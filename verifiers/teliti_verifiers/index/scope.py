"""What a database holds once a set of addons is installed."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from teliti_verifiers.index.addon import Addon
from teliti_verifiers.index.classes import ModelClass
from teliti_verifiers.index.models import Model, assemble
from teliti_verifiers.index.views import Views

# Ids that Odoo makes itself, and whose existence depends on more than the source shows.
GENERATED_IDS = {
    r"base\.module_category_\w+": "ir.module.category",
    r"base\.module_\w+": "ir.module.module",
    r"\w+\.field_\w+__\w+": "ir.model.fields",
    r"\w+\.selection__.+": "ir.model.fields.selection",
    r"\w+\.constraint_\w+": "ir.model.constraint",
    r"\w+\.model_inherit__\w+": "ir.model.inherit",
    r"account\.\d+_.+": "",
}


@dataclass(frozen=True)
class Menu:
    id: str
    name: str = ""
    """Empty if the menu takes its action's name."""
    parent: str = ""
    action: str = ""
    groups: tuple[str, ...] = ()


@dataclass(frozen=True)
class Access:
    """A row of `ir.model.access`. With no group, it applies to everyone."""

    id: str
    model: str = ""
    group: str = ""
    read: bool = False
    write: bool = False
    create: bool = False
    unlink: bool = False


@dataclass(eq=False)
class Scope:
    addons: dict[str, Addon]
    """In load order."""
    declared: tuple[str, ...]
    """The addons that `depends` reaches, in load order. The others install themselves."""
    missing: dict[str, str]
    """Each dependency that was not found, and the addon that asks for it."""
    cycle: tuple[str, ...]
    orm: list[ModelClass]

    @cached_property
    def models(self) -> dict[str, Model]:
        return assemble(
            [(name, each) for name, addon in self.addons.items() for each in addon.code["classes"]], self.orm
        )

    @property
    def all_models_known(self) -> bool:
        return not any(addon.code["computes_names"] for addon in self.addons.values())

    @cached_property
    def views(self) -> Views:
        views = Views()
        for name, addon in self.addons.items():
            views.load(name, addon.data["views"])
        return views

    @cached_property
    def menus(self) -> dict[str, Menu]:
        menus = (Menu(**entry) for entry in self._merged("menus").values())
        return {menu.id: replace(menu, groups=tuple(menu.groups)) for menu in menus}

    @cached_property
    def reports(self) -> list[tuple[str, str]]:
        """The template and the model of each report."""
        return [(each.get("report_name", ""), each.get("model", "")) for each in self._merged("reports").values()]

    @cached_property
    def broken(self) -> list[str]:
        """The declared addons whose manifest or Python cannot be read, so that what they hold is unknown."""
        addons = (self.addons[name] for name in self.declared)
        return [addon.name for addon in addons if addon.manifest_fault or addon.code["faults"]]

    def access(self, model: str) -> list[Access]:
        return [row for row in self._access if row.model == model]

    @cached_property
    def _access(self) -> list[Access]:
        rows = (Access(**entry) for entry in self._merged("access").values())
        return [replace(row, model=self.model_ids.get(row.model, row.model)) for row in rows]

    @cached_property
    def model_ids(self) -> dict[str, str]:
        """The model that each `model_*` id stands for. Every addon that defines or extends a model has one."""
        return {
            f"{addon}.model_{name.replace('.', '_')}": name
            for name, model in self.models.items()
            for addon, _ in model.classes
        }

    @cached_property
    def xml_ids(self) -> dict[str, str]:
        """The model of each XML id, demo data apart."""
        ids = dict.fromkeys(self.model_ids, "ir.model")
        for addon in self.addons.values():
            ids |= addon.data["ids"]
        return ids

    def model_of(self, xml_id: str) -> str | None:
        """The model of an XML id, the empty string if that is unknown, or None if there is no such id."""
        if xml_id in self.xml_ids:
            return self.xml_ids[xml_id]
        if xml_id.partition(".")[0] not in self.addons:
            return None
        # Creating a record gives ids to the parents that it delegates to.
        for parent in self._delegated:
            child = xml_id.removesuffix("_" + parent.replace(".", "_"))
            if child != xml_id and (child in self.xml_ids or self.is_demo(child)):
                return parent
        return next((model for pattern, model in GENERATED_IDS.items() if re.fullmatch(pattern, xml_id)), None)

    def is_demo(self, xml_id: str) -> bool:
        return any(xml_id in addon.data["demo_ids"] for addon in self.addons.values())

    @cached_property
    def _delegated(self) -> set[str]:
        return {parent for model in self.models.values() for parent in model.delegates}

    def _merged(self, kind: Literal["menus", "reports", "access"]) -> dict[str, dict[str, Any]]:
        merged: dict[str, dict[str, Any]] = {}
        for addon in self.addons.values():
            for entry in addon.data[kind]:
                merged.setdefault(entry["id"], {}).update(entry)
        return merged
