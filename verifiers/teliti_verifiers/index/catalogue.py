"""Every addon that can be found, and the scopes that can be made of them."""

import ast
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from teliti_verifiers.environment.odoo import odoo_source
from teliti_verifiers.index.addon import MANIFEST, Addon, core_addons
from teliti_verifiers.index.classes import assignments
from teliti_verifiers.index.code import read_base_model
from teliti_verifiers.index.files import read_python
from teliti_verifiers.index.models import Model
from teliti_verifiers.index.scope import Scope
from teliti_verifiers.index.store import remembered


class Index:
    """Odoo's addons, and after them those in `addons_paths`."""

    def __init__(self, addons_paths: Iterable[Path] = ()) -> None:
        self.source = odoo_source()
        self._paths = tuple(addons_paths)
        self._others: dict[str, Addon | None] = {}
        self._orm = remembered(self.source.package, "orm", lambda: read_base_model(self.source.package))
        self.core: dict[str, Addon] = {}
        for folder in self.source.addons_paths:
            self.core = core_addons(folder) | self.core

    def find(self, name: str) -> Addon | None:
        if name not in self.core and name not in self._others:
            folders = (folder / name for folder in self._paths if name and "/" not in name)
            self._others[name] = next((Addon(f) for f in folders if os.path.exists(f / MANIFEST)), None)  # noqa: PTH110
        return self.core.get(name) or self._others[name]

    @cached_property
    def addons(self) -> dict[str, Addon]:
        others = sorted(path.parent.name for folder in self._paths for path in folder.glob(f"*/{MANIFEST}"))
        return {name: addon for name in [*self.core, *others] if (addon := self.find(name))}

    @cached_property
    def everything(self) -> Scope:
        """All addons at once, apart from Odoo's own test addons. The first use ever reads all their code."""
        return self.scope(name for name in self.addons if not (name.startswith("test_") and name in self.core))

    @property
    def models(self) -> dict[str, Model]:
        return self.everything.models

    @cached_property
    def view_rules(self) -> dict[str, list[str]]:
        """The sets of names that Odoo's own validation of views goes by."""

        def read() -> tuple[dict[str, list[str]], list[str]]:
            files = {"IGNORED_IN_EXPRESSION": "tools/view_validation.py", "TRANSLATED_ATTRS": "tools/translate.py"}
            return {
                name: sorted(ast.literal_eval(value))
                for wanted, file in files.items()
                for name, value, _ in assignments(read_python(self.source.package, file).body)
                if name == wanted
            }, list(files.values())

        return remembered(self.source.package, "view-rules", read)

    def scope(self, depends: Iterable[str]) -> Scope:
        """Just these addons and their dependencies."""
        return self._resolve(["base", *depends], {})

    def scope_of(self, addon: Addon) -> Scope:
        """An addon on top of its dependencies, and of what Odoo installs by itself along with those."""
        own = {addon.name: addon}
        scope = self._resolve(["base", addon.name], own)
        present = set(scope.addons) - {addon.name}
        candidates = [each for each in self.core.values() if _installs_itself(each) and each.name != addon.name]
        while ready := [each for each in candidates if _triggers(each) <= present]:
            for each in ready:
                candidates.remove(each)
                if addon.name not in (needed := self._resolve([each.name], own).addons):
                    present.update(needed)
        scope.addons = self._resolve([*sorted(present), addon.name], own).addons
        return scope

    def _resolve(self, names: Iterable[str], own: dict[str, Addon]) -> Scope:
        scope = Scope({}, (), {}, (), self._orm)
        depths: dict[str, int] = {}

        def visit(name: str, trail: tuple[str, ...]) -> int:
            if name in trail:
                scope.cycle = (*trail[trail.index(name) :], name)
            elif name not in depths:
                if addon := own.get(name) or self.find(name):
                    depths[name] = 1 + max((visit(each, (*trail, name)) for each in addon.depends), default=0)
                    scope.addons[name] = addon
                else:
                    scope.missing.setdefault(name, trail[-1] if trail else "")
            return depths.get(name, 0)

        for name in names:
            visit(name, ())
        scope.declared = tuple(sorted(depths, key=lambda name: (name in own, depths[name], name)))
        scope.addons = {name: scope.addons[name] for name in scope.declared}
        return scope


def _installs_itself(addon: Addon) -> bool:
    wanted = addon.manifest.get("auto_install", False)
    return wanted is not False and addon.manifest.get("installable", True) and not addon.manifest.get("countries")


def _triggers(addon: Addon) -> set[str]:
    wanted = addon.manifest["auto_install"]
    return set(wanted if isinstance(wanted, list) else addon.depends)
