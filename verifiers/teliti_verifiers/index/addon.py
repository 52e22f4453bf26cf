"""One addon: its manifest, code and data, each read on first use."""

import ast
import os
from functools import cached_property
from pathlib import Path
from typing import Any

from teliti_verifiers.index.client import OwlTemplate, read_style_names, read_templates
from teliti_verifiers.index.code import Code, read_code
from teliti_verifiers.index.data import Data, read_data
from teliti_verifiers.index.files import MAX_PYTHON_BYTES, Fault, Unreadable, read_text
from teliti_verifiers.index.records import DataFile
from teliti_verifiers.index.store import remembered

MANIFEST = "__manifest__.py"
LISTS = ("depends", "data", "demo")


class Addon:
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.name

    def __repr__(self) -> str:
        return f"Addon({self.name!r})"

    @cached_property
    def _loaded(self) -> tuple[dict[str, Any], Fault | None]:
        try:
            return read_manifest(self.path), None
        except Unreadable as error:
            return {}, error.fault

    @property
    def manifest(self) -> dict[str, Any]:
        return self._loaded[0]

    @property
    def manifest_fault(self) -> Fault | None:
        return self._loaded[1]

    @property
    def title(self) -> str:
        return str(self.manifest.get("name") or self.name)

    @property
    def application(self) -> bool:
        return bool(self.manifest.get("application"))

    @property
    def depends(self) -> tuple[str, ...]:
        return () if self.name == "base" else tuple(self.manifest.get("depends") or ["base"])

    @cached_property
    def code(self) -> Code:
        return read_code(self.path)

    @cached_property
    def data_files(self) -> list[DataFile]:
        """In load order. A file that lies outside the addon is not read."""
        files = []
        for key in ("init_xml", "data", "demo"):
            for name in dict.fromkeys(map(os.path.normpath, self.manifest.get(key) or ())):
                if not name.startswith(("/", "../")) and "\0" not in name:
                    files.append(DataFile(self.path, name, demo=key == "demo"))
        return files

    @cached_property
    def data(self) -> Data:
        return read_data(self.data_files)

    @cached_property
    def templates(self) -> list[OwlTemplate]:
        return read_templates(self.path)[0]

    @cached_property
    def style_names(self) -> frozenset[str]:
        return frozenset(read_style_names(self.path)[0])


class CoreAddon(Addon):
    """An addon of Odoo's own, whose code and data come from the cache."""

    def __init__(self, path: Path, manifest: dict[str, Any]) -> None:
        super().__init__(path)
        self._loaded = manifest, None

    @cached_property
    def code(self) -> Code:
        def read() -> tuple[Code, list[str]]:
            code = read_code(self.path)
            return code, code["files"]

        return remembered(self.path, "code", read)

    @cached_property
    def data(self) -> Data:
        def read() -> tuple[Data, list[str]]:
            # Read through another object, so that the XML trees are not kept.
            plain = Addon(self.path)
            return plain.data, [MANIFEST, *(file.name for file in plain.data_files)]

        return remembered(self.path, "data", read)

    @cached_property
    def templates(self) -> list[OwlTemplate]:
        return remembered(self.path, "templates", lambda: read_templates(self.path))

    @cached_property
    def style_names(self) -> frozenset[str]:
        return frozenset(remembered(self.path, "styles", lambda: read_style_names(self.path)))


def core_addons(folder: Path) -> dict[str, Addon]:
    def read() -> tuple[dict[str, dict[str, Any]], list[str]]:
        addons = [Addon(path.parent) for path in sorted(folder.glob(f"*/{MANIFEST}"))]
        manifests = {
            addon.name: {
                key: list(value) if isinstance(value, set) else value
                for key, value in addon.manifest.items()
                if key not in ("description", "assets")
            }
            for addon in addons
            if not addon.manifest_fault
        }
        return manifests, [".", *(f"{addon.name}/{MANIFEST}" for addon in addons)]

    manifests = remembered(folder, "manifests", read)
    return {name: CoreAddon(folder / name, manifest) for name, manifest in manifests.items()}


def read_manifest(folder: Path) -> dict[str, Any]:
    if not os.path.lexists(folder / MANIFEST):
        message = "Odoo 19 does not recognise __openerp__.py."
        raise Unreadable("manifest-name", "__openerp__.py", 1, message, f"Rename it to {MANIFEST}.")
    hint = "Write one dictionary of plain values, with no names or calls, as UTF-8 without a byte-order mark."
    try:
        manifest = ast.literal_eval(read_text(folder, MANIFEST, MAX_PYTHON_BYTES))
    except SyntaxError as error:
        message = f"The manifest cannot be parsed: {error.msg}."
        if "FEFF" in error.msg:
            message = "The manifest starts with a byte-order mark, which Odoo cannot read past."
        raise Unreadable("manifest-syntax", MANIFEST, error.lineno, message, hint) from error
    except (ValueError, TypeError, RecursionError, MemoryError) as error:
        raise Unreadable("manifest-syntax", MANIFEST, 1, "The manifest is not a Python literal.", hint) from error
    if not isinstance(manifest, dict):
        raise Unreadable("manifest-syntax", MANIFEST, 1, "The manifest is not a dictionary.", hint)
    for key in (*LISTS, "init_xml"):
        value = manifest.get(key) or []
        if not isinstance(value, list | tuple | set) or not all(isinstance(item, str) for item in value):
            raise Unreadable(
                "manifest-type", MANIFEST, 1, f"{key!r} is not a list of strings.", f'Write "{key}": ["..."].'
            )
    return manifest
