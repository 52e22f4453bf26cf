"""The module under verification, read once and shared by the stages."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

from teliti_verifiers.errors import CannotJudge

if TYPE_CHECKING:
    import ast

    from teliti_verifiers.findings import Finding
    from teliti_verifiers.index import Addon, Index, Scope
    from teliti_verifiers.index.code import Code
    from teliti_verifiers.index.records import DataFile
    from teliti_verifiers.sources import Sources
    from teliti_verifiers.suppression import Suppression

Need = Literal["series", "manifest", "depends", "python", "data"]
# Folders whose files Odoo finds by itself, or never reads.
NOT_LOADED = ("static", "tests", "migrations", "upgrades", "node_modules", "__pycache__")


@dataclass(frozen=True)
class Options:
    sandbox: bool = True
    timeout: float = 300
    """Seconds that the runtime stage may take."""
    ignore: tuple[tuple[str, str], ...] = ()
    """Findings to suppress: each a rule, and a pattern for the file within the module, such as `*`."""
    screenshots: Path | None = None
    """A folder. With one, the runtime stage ends in a browser, and saves its pictures under the module's name."""


def find_modules(path: Path | str) -> list[Path]:
    """The module at `path`, or else the modules directly inside it. Raises `CannotJudge` if there is none."""
    folder = Path(path)
    try:
        if not folder.exists():
            raise CannotJudge(f"{folder} does not exist. Name a module's folder, or a folder of modules.")
        if not folder.is_dir():
            raise CannotJudge(f"{folder} is a file. Name a module's folder, or a folder of modules.")
        modules = [folder] if _is_module(folder) else sorted(filter(_is_module, folder.iterdir()))
    except OSError as error:
        raise CannotJudge(f"{folder} cannot be read: {error.strerror}.") from error
    if not modules:
        raise CannotJudge(f"{folder} is no Odoo module and holds none: there is no __manifest__.py.")
    return modules


def one_module(path: Path, otherwise: str = "Name one of them") -> Path:
    """Its absolute path. Odoo names a linked module after the link, so links are not resolved."""
    if find_modules(path) != [path]:
        raise CannotJudge(f"{path} is a folder of modules. {otherwise}.")
    return Path(os.path.normpath(path.absolute()))


def module_of(file: Path) -> Path | None:
    """The module that holds this file, which need not exist any more."""
    return next(filter(_is_module, file.parents), None)


def search_path(module: Path, addons_paths: Iterable[Path]) -> tuple[Path, ...]:
    """Folders searched after Odoo's own. The first is the module's parent, for its siblings."""
    for folder in (addons_paths := tuple(addons_paths)):
        if not folder.is_dir():
            raise CannotJudge(f"The addons path {folder} is not a folder.")
    parent = Path(os.path.normpath(module.absolute())).parent
    return tuple(dict.fromkeys([parent, *(folder.resolve() for folder in addons_paths)]))


def _is_module(folder: Path) -> bool:
    # The old name counts, so that such a module gets a finding rather than being passed over.
    return any(os.path.lexists(folder / name) for name in ("__manifest__.py", "__openerp__.py"))


class Subject:
    """A module, and what it can see of Odoo and of other addons. Everything is read on first use."""

    def __init__(
        self,
        path: Path,
        addons_paths: tuple[Path, ...] = (),
        options: Options | None = None,
        index: Index | None = None,
    ) -> None:
        self.path = one_module(path, "Verify each of find_modules(path)")
        self.name = self.path.name
        self.addons_paths = search_path(path, addons_paths)
        self.options = options or Options()
        self._index = index
        self.notes: dict[tuple[str, str], Any] = {}
        """What one stage works out about a file and the next needs again, by its kind and the file."""

    @cached_property
    def index(self) -> Index:
        from teliti_verifiers.index import Index

        return self._index or Index(self.addons_paths)

    @cached_property
    def scope(self) -> Scope:
        """Odoo as it is once this module is installed."""
        return self.index.scope_of(self.addon)

    @cached_property
    def addon(self) -> Addon:
        from teliti_verifiers.index import Addon

        return Addon(self.path)

    @cached_property
    def sources(self) -> Sources:
        from teliti_verifiers.sources import Sources

        return Sources(self.path)

    @cached_property
    def suppression(self) -> Suppression:
        from teliti_verifiers.suppression import Suppression

        return Suppression(self)

    def parsed(self, file: str) -> ast.Module:
        """A Python file that the module imports."""
        from teliti_verifiers.index.files import read_python

        if (key := ("parsed", file)) not in self.notes:
            self.notes[key] = read_python(self.path, file)
        return cast("ast.Module", self.notes[key])

    @cached_property
    def other_series(self) -> str:
        """The Odoo series that the module's version names, unless that is the one in use."""
        found = re.fullmatch(r"((?:saas~)?(?:[6-9]|[1-9]\d)\.\d)(\.\d+){2,3}", str(self.addon.manifest.get("version")))
        return found[1] if found and found[1] != self.index.source.series else ""

    @cached_property
    def references(self) -> list[Finding]:
        """What is wrong with the models and XML ids that the module names. Each finding belongs to one stage."""
        from teliti_verifiers.stages.references import broken_references

        return broken_references(self)

    @cached_property
    def unloaded(self) -> list[str]:
        """The Python, XML and CSV files that neither an import nor the manifest reaches."""
        loaded = {*self.addon.code["files"], *(file.name for file in self.addon.data_files), "__manifest__.py"}
        files = []
        for folder, subfolders, names in os.walk(self.path):
            subfolders[:] = [name for name in subfolders if name not in NOT_LOADED and not name.startswith(".")]
            files += [os.path.relpath(f"{folder}/{name}", self.path) for name in names]
        return sorted(file for file in files if file.endswith((".py", ".xml", ".csv")) and file not in loaded)

    @cached_property
    def tests(self) -> Code:
        from teliti_verifiers.index.code import read_code

        return read_code(self.path, "tests/__init__.py")

    @cached_property
    def mentions(self) -> Counter[str]:
        """How often the module's code and data have each word, other than to define a method or to call its parent."""
        files = [*self.addon.code["files"], *(file.name for file in self.addon.data_files)]
        texts = (self.sources.text(file).content.decode(errors="replace") for file in files)
        return Counter(word for text in texts for word in re.findall(r"super\([^()]*\)\.\w+|def \w+|(\w+)", text))

    @cached_property
    def unlisted(self) -> list[DataFile]:
        from teliti_verifiers.index.records import DataFile

        return [DataFile(self.path, name) for name in self.unloaded if not name.endswith(".py")]

    @property
    def depends(self) -> tuple[str, ...]:
        return self.addon.depends

    def closure(self) -> dict[str, Path]:
        """The folder of every dependency, direct or not, in load order."""
        return {name: self.scope.addons[name].path for name in self.scope.declared if name != self.name}

    def obstacle(self, *needs: Need) -> str:
        """Why a stage with these needs cannot check, or the empty string."""
        if "series" in needs and self.other_series:
            return f"the module is for Odoo {self.other_series}"
        if "manifest" in needs and self.addon.manifest_fault:
            return "the manifest cannot be read"
        if "depends" in needs and (self.scope.missing or self.scope.cycle or set(self.scope.broken) - {self.name}):
            return "the dependencies cannot be loaded"
        if "python" in needs and self.addon.code["faults"]:
            return "the Python code cannot be loaded"
        if "data" in needs and any(file.fault for file in self.addon.data_files if not file.demo):
            return "a data file cannot be read"
        return ""
