"""A module as it stands: its models, their fields and screens, and the words that people have for them."""

from functools import cached_property
from pathlib import Path

from teliti_agent.changing.changes import ViewKind
from teliti_agent.changing.screens import Screen, screens
from teliti_agent.coding import lookup
from teliti_agent.coding.placing import OFFICE_WORDS
from teliti_verifiers.index import Addon, Field, Index, Model
from teliti_verifiers.index.classes import ModelClass

Names = dict[str, list[str]]
SOME_CONTACTS = ("customer", "vendor", "pelanggan")
_EVERYDAY = {"res.partner": (*SOME_CONTACTS, "kontak"), "product.template": ("produk",)}


class Outline:
    """It reads the files once, so each edit calls for a new one."""

    def __init__(self, folder: Path, index: Index) -> None:
        self.folder, self.index, self.addon = folder, index, Addon(folder)
        self.name = folder.name
        self.scope = index.scope_of(self.addon)
        self._screens: dict[tuple[str, ViewKind], list[Screen]] = {}

    @cached_property
    def models(self) -> dict[str, Model]:
        """Those that the module defines or extends, in code or only in a view."""
        names = [declared["name"] for declared in self.addon.code["classes"]]
        names += [view.model for view in self.scope.views.values() if view.addon == self.name]
        return {name: self.scope.models[name] for name in names if name in self.scope.models}

    @cached_property
    def main_model(self) -> str | None:
        """The only one of its sort, or the one that the module is named after."""
        lasting = [name for name, model in self.models.items() if not model.abstract and not model.transient]
        defined = [name for name in lasting if self.defines(name)]
        records = (record for file in self.addon.data_files for record in file.records)
        opened = {record.text("res_model") for record in records if record.model == "ir.actions.act_window"}
        named = [name for name in defined if name.replace(".", "_") == self.name]
        sorts = [named, [name for name in defined if name in opened], defined, lasting]
        return next((sort[0] for sort in sorts if len(sort) == 1), None)

    def defines(self, model: str) -> bool:
        return self.scope.models[model].addon == self.name

    def classes(self, model: str) -> list[ModelClass]:
        return [declared for addon, declared in self.scope.models[model].classes if addon == self.name]

    def declares(self, model: str, name: str) -> bool:
        return any(name in declared["fields"] for declared in self.classes(model))

    def field(self, model: str, name: str) -> Field:
        return self.scope.models[model].fields[name]

    def screens(self, model: str, kind: ViewKind) -> list[Screen]:
        if (model, kind) not in self._screens:
            self._screens[model, kind] = screens(self.scope, self.addon, model, kind)
        return self._screens[model, kind]

    def model_names(self) -> Names:
        names: Names = {}
        records = [record for file in self.addon.data_files for record in file.records]
        for name, model in self.models.items():
            titles = [model.description, *(r.text("name") for r in records if r.text("res_model") == name)]
            # "ID number" will do for "Partner ID Number", and "role" for res.users.role.
            tails = [words.split()[start:] for words in (titles[0], name.replace(".", " ")) for start in range(3)]
            said = [*filter(None, titles), *(" ".join(tail) for tail in tails if tail)]
            names[name] = [name, *self._spellings(said, model), *_EVERYDAY.get(name, ())]
        return names

    def field_names(self, model: str) -> Names:
        """Of the fields that the module declares or that the screens show. The label comes first."""
        found = self.scope.models[model]
        labels: Names = {name: [] for declared in self.classes(model) for name in declared["fields"]}
        for screen in (*self.screens(model, "form"), *self.screens(model, "list")):
            for node in screen.nodes():
                labels.setdefault(node.get("name", ""), []).extend(screen.labels(node))
        names: Names = {}
        for name in (name for name in labels if name in found.fields):
            said = [found.fields[name].label, *labels[name]]
            office = [word for label in said for word in OFFICE_WORDS.get(label, ())]
            names[name] = [*self._spellings(said, found), *office, name, *["status"] * (name == "state")]
        return names

    def choice_names(self, model: str, name: str) -> Names:
        choices = self.field(model, name).selection or {}
        return {str(key): [*self._spellings([text], self.models[model]), str(key)] for key, text in choices.items()}

    def _spellings(self, texts: list[str], model: Model) -> list[str]:
        addons = dict.fromkeys([self.name, *(addon for addon, _ in model.classes), "base"])
        paths = [self.scope.addons[name].path for name in addons]
        return list(dict.fromkeys(each for text in texts for each in lookup.spellings(text, paths)))
