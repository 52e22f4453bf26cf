"""Every addon that can be found, and the scopes that can be made of them."""

import ast
import os
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from teliti_verifiers.environment.odoo import OdooSource, odoo_source
from teliti_verifiers.index.addon import MANIFEST, Addon, core_addons
from teliti_verifiers.index.classes import ModelClass, assignments, describe, statements
from teliti_verifiers.index.code import read_base_model
from teliti_verifiers.index.files import read_python
from teliti_verifiers.index.models import Model
from teliti_verifiers.index.scope import Scope
from teliti_verifiers.index.store import remembered


class Index:
    """Odoo's addons, and after them those in `addons_paths`."""

    def __init__(self, addons_paths: Iterable[Path] = ()) -> None:
        self._paths = tuple(addons_paths)
        self._others: dict[str, Addon | None] = {}
        self._facts: dict[str, list[str]] = {}

    @cached_property
    def source(self) -> OdooSource:
        return odoo_source()

    @cached_property
    def core(self) -> dict[str, Addon]:
        core: dict[str, Addon] = {}
        for folder in self.source.addons_paths:
            core = core_addons(folder) | core
        return core

    @cached_property
    def _orm(self) -> list[ModelClass]:
        return remembered(self.source.package, "orm", lambda: read_base_model(self.source.package))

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

    def constant(self, file: str, name: str) -> list[str]:
        """The strings of a collection that a file of Odoo assigns to `name`: its items, or a dictionary's keys."""

        def read() -> tuple[list[str], list[str]]:
            tree = read_python(self.source.package, file)
            value = next(value for bound, value, _ in assignments(tree.body) if bound == name)
            items = value.keys if isinstance(value, ast.Dict) else ast.walk(value)
            return [str(each.value) for each in items if isinstance(each, ast.Constant)], [file]

        return self._fact(name, read)

    def class_members(self, file: str, name: str) -> list[str]:
        """What a class in a file of Odoo defines."""

        def read() -> tuple[list[str], list[str]]:
            body = statements(read_python(self.source.package, file).body)
            node = next(each for each in body if isinstance(each, ast.ClassDef) and each.name == name)
            return list(describe(node, file, {}, {})["members"]), [file]

        return self._fact(name, read)

    @property
    def route_types(self) -> list[str]:
        def read() -> tuple[list[str], list[str]]:
            classes = (
                node for node in read_python(self.source.package, "http.py").body if isinstance(node, ast.ClassDef)
            )
            values = (value for node in classes for name, value, _ in assignments(node.body) if name == "routing_type")
            return list(map(ast.literal_eval, values)), ["http.py"]

        return self._fact("route-types", read)

    def _fact(self, name: str, read: Callable[[], tuple[list[str], list[str]]]) -> list[str]:
        if name not in self._facts:
            self._facts[name] = remembered(self.source.package, f"fact-{name}", read)
        return self._facts[name]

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
