"""Look up XML ids, and find what a module has but forgot to import, list or depend on."""

import re
from functools import cached_property

from teliti_verifiers.index.classes import ModelClass
from teliti_verifiers.index.code import python_file, read_code
from teliti_verifiers.stages.hints import depend_on, nearest
from teliti_verifiers.stages.notebook import Fix, Notebook, Place


class Omissions(Notebook):
    def depending_on(self, addon: str) -> Fix:
        """Nothing if that would close a circle."""
        needed = self.subject.index.scope([addon])
        usable = self.subject.name not in needed.addons and not needed.missing
        return self.subject.sources.manifest.add("depends", addon) if usable else ()

    def importing(self, file: str) -> Fix:
        """Import a file of the module, or the first package on the way to it that is not imported."""
        parts, loaded = file.removesuffix(".py").split("/"), self.subject.addon.code["files"]
        for depth, name in enumerate(parts):
            package, target = (
                "/".join([*parts[:depth], "__init__.py"]),
                python_file(self.subject.path, parts[: depth + 1]),
            )
            if target not in loaded:
                usable = package in loaded and target and name.isidentifier()
                return self.subject.sources.text(package).append_line(f"from . import {name}") if usable else ()
        return ()

    @cached_property
    def unloaded_classes(self) -> list[ModelClass]:
        files = (file for file in self.subject.unloaded if file.endswith(".py"))
        return [
            each for file in files for each in read_code(self.subject.path, file)["classes"] if each["file"] == file
        ]

    def unlisted(self, xml_id: str, before: str = "") -> tuple[str, Fix]:
        """The hint and the fix, if a file that the manifest does not list defines this id."""
        for file in self.subject.unlisted:
            if any(record.id == xml_id for record in file.records):
                fix = self.subject.sources.manifest.add("data", file.name, before) if "demo" not in file.name else []
                return f"{file.name} defines it: list that file in the manifest's data.", fix
        return "", ()

    def nearest_id(self, xml_id: str) -> str:
        ids, (addon, _, name) = self.subject.scope.xml_ids, xml_id.partition(".")
        if same_name := [each for addon in self.subject.scope.addons if (each := f"{addon}.{name}") in ids]:
            return f"Did you mean {same_name[0]!r}?"
        owner = self.subject.scope.addons.get(addon)
        siblings = [*owner.data["ids"], *self.subject.scope.model_ids] if owner else ()
        return self.unlisted(xml_id)[0] or nearest(xml_id, siblings, "Define it first.")

    def is_custom(self, name: str) -> bool:
        """Whether a record of the module's data makes a model or a field of this name."""
        records = (each for file in self.subject.addon.data_files for each in file.records) if name[:2] == "x_" else ()
        made = (each for each in records if each.model in ("ir.model", "ir.model.fields"))
        return any(name in (each.text("name"), each.text("model")) for each in made)

    def made_by_code(self, xml_id: str) -> bool:
        """Code can register ids, or load a file that the manifest does not list."""
        name, _, local = xml_id.partition(".")
        if not (addon := self.subject.scope.addons.get(name)):
            return False
        quoted = re.compile(
            rf"""(?<!ref\()['"](?:{re.escape(name)}\.)?{re.escape(local)}['"]""".encode(errors="replace")
        )
        files = [*(addon.path / file for file in addon.code["files"]), *addon.path.glob("data/*.sql")]
        texts = [file.read_bytes() for file in files if file.is_file()]
        if any(b"convert_file(" in text for text in texts):
            data = (file.read_bytes() for file in addon.path.glob("d*/**/*.xml") if file.is_file())
            if any(f'id="{local}"'.encode(errors="replace") in text for text in data):
                return True
        return any(re.search(rb"ir[._]model[._]data|_load_records", text) and quoted.search(text) for text in texts)

    def group(self, group: str, place: Place) -> None:
        if self.subject.scope.model_of(group) is None and not self.subject.obstacle("data") and self.first(group):
            groups = (key for key, model in self.subject.scope.xml_ids.items() if model == "res.groups")
            hint = nearest(group, groups, "Write the group's full XML id, and depend on its module.")
            self.warning("group-unknown", place, f"There is no group {group}.", hint)

    def template(self, name: str, place: Place) -> None:
        """Templates are looked up when they are rendered, so load order does not matter."""
        scope = self.subject.scope
        if (
            not re.fullmatch(r"\w+(\.\w+)?", name)
            or name.isdigit()
            or name in self._template_keys
            or not self.first(name)
        ):
            return
        known = self.subject.index.find(name.partition(".")[0])
        if known and known.name not in scope.addons and name in known.data["ids"]:
            self.warning("template-unknown", place, f"{name} is outside depends.", depend_on(known.name))
        elif not self.subject.obstacle("data"):
            hint, fix = self.unlisted(name)
            if (full := f"{self.subject.name}.{name}") in self._template_keys:
                hint = f"Write it with its module: {full}."
            hint = hint or nearest(name, self._template_keys, "Define it with <template>.")
            self.error("template-unknown", place, f"There is no template {name}.", hint, fix)

    @cached_property
    def _template_keys(self) -> set[str]:
        views = self.subject.scope.views
        return {*views, *(view.key for view in views.values()), *self.subject.addon.data["demo_ids"]}
