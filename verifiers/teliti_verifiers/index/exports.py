"""The names that can be imported from Odoo and from addons."""

import ast
import os
from pathlib import Path
from typing import TypedDict

from teliti_verifiers.index.addon import Addon
from teliti_verifiers.index.catalogue import Index
from teliti_verifiers.index.classes import statements
from teliti_verifiers.index.code import python_file
from teliti_verifiers.index.files import Unreadable, read_python
from teliti_verifiers.index.store import remembered


class Bindings(TypedDict):
    names: list[str]
    stars: list[str]
    """The modules of its `import *` statements."""


class Exports:
    def __init__(self, index: Index, addon: Addon) -> None:
        self._index, self._addon = index, addon
        self._names: dict[str, frozenset[str] | None] = {}

    def is_module(self, dotted: str) -> bool | None:
        """None for a name outside Odoo and the addons that can be found."""
        if not (place := self._place(dotted)):
            return None
        return bool(python_file(*place)) or place[0].joinpath(*place[1]).is_dir()

    def names(self, dotted: str) -> frozenset[str] | None:
        """All that `from dotted import ...` can name, or None if that cannot be known."""
        if dotted not in self._names:
            self._names[dotted] = None  # Ends a circle of star imports.
            self._names[dotted] = self._read(dotted)
        return self._names[dotted]

    def date_members(self, name: str) -> list[str]:
        """What `fields.Date` or `fields.Datetime` offers, such as `today`."""
        classes = (("orm/fields.py", "Field"), ("orm/fields_temporal.py", "BaseDate"), ("orm/fields_temporal.py", name))
        return [member for each in classes for member in self._index.class_members(*each)]

    def _place(self, dotted: str) -> tuple[Path, list[str]] | None:
        match dotted.split("."):
            case ["odoo", "addons", name, *parts]:
                addon = self._addon if name == self._addon.name else self._index.find(name)
                return (addon.path, parts) if addon else None
            case ["odoo", *parts] if parts[:1] not in (["addons"], ["upgrade"]):
                return self._index.source.package, parts
        return None

    def _read(self, dotted: str) -> frozenset[str] | None:
        if not (place := self._place(dotted)) or not self.is_module(dotted):
            return None
        folder, parts = place
        # `odoo` is a namespace package, and init.py puts names on it.
        file = "init.py" if dotted == "odoo" else python_file(folder, parts)
        names: set[str] = set()
        if (package := folder.joinpath(*parts)).is_dir():
            names = {name.partition(".")[0] for name in os.listdir(package)}  # noqa: PTH208
        if file:
            try:
                if folder == self._index.source.package:
                    found = remembered(folder, dotted, lambda: (_bindings(folder, file, dotted), [file]))
                else:
                    found = _bindings(folder, file, dotted)
            except (Unreadable, RecursionError):
                return None
            for starred in map(self.names, found["stars"]):
                if starred is None:
                    return None
                names |= starred
            names.update(found["names"])
        return None if "__getattr__" in names else frozenset(names)


def absolute(module: str | None, level: int | None, importer: str, is_package: bool) -> str:
    """The dotted name that `from ...module import` means inside the module `importer`."""
    package = [*importer.split("."), *([""] if is_package else [])][:-level] if level else []
    return ".".join([*package, *filter(None, [module])])


def _bindings(folder: Path, file: str, dotted: str) -> Bindings:
    found = Bindings(names=[], stars=[])
    for node in statements(read_python(folder, file).body):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            found["names"].append(node.name)
        elif isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            found["stars"].append(absolute(node.module, node.level, dotted, file.endswith("__init__.py")))
        elif isinstance(node, ast.Import | ast.ImportFrom):
            found["names"] += (alias.asname or alias.name.partition(".")[0] for alias in node.names)
        else:
            for part in ast.walk(node):
                match part:
                    case ast.Name(id=name, ctx=ast.Store()) | ast.Attribute(attr=name, ctx=ast.Store()):
                        found["names"].append(name)
                    case ast.Name(id="globals"):
                        found["names"].append("__getattr__")
    return found
