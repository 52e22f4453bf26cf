"""Follow an addon's imports, as Python would, to the classes that Odoo will see."""

import ast
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

from teliti_verifiers.index.classes import ModelClass, describe, last_name, model_classes, statements
from teliti_verifiers.index.files import Fault, Unreadable, read_python


class Code(TypedDict):
    files: list[str]
    """The files that importing the addon runs."""
    classes: list[ModelClass]
    computes_names: bool
    """Whether it has models that are not among `classes`, because their names are computed."""
    faults: list[Fault]
    patches: list[str]
    """What it puts on other Python modules, such as `fields.Serialized`."""
    imports: list[tuple[str, str, int]]
    """The dotted name, file and line of each absolute import that is sure to run."""


def read_code(folder: Path, start: str = "__init__.py") -> Code:
    code = Code(files=[], classes=[], computes_names=False, faults=[], patches=[], imports=[])
    seen: set[str] = set()

    def load(file: str) -> None:
        # A link to a folder above would give the same file endless names.
        if (real := os.path.realpath(f"{folder}/{file}")) in seen:
            return
        seen.add(real)
        code["files"].append(file)
        try:
            tree = read_python(folder, file)
            for node in statements(tree.body):
                for imported in _imported_files(folder, file, node):
                    load(imported)
                match node:
                    case ast.Assign(targets=[ast.Attribute(value=owner, attr=name)]):
                        code["patches"].append(f"{last_name(owner)}.{name}")
            code["imports"] += ((name, file, node.lineno) for node in tree.body for name in _absolute_imports(node))
            classes = list(model_classes(tree, file))
            code["classes"] += (each for each in classes if each["name"])
            code["computes_names"] |= not all(each["name"] for each in classes)
        except Unreadable as error:
            code["faults"].append(error.fault)
        except RecursionError:
            code["faults"].append(Fault("python-syntax", file, 1, "The code is nested too deeply."))

    if os.path.lexists(folder / start):
        load(start)
    return code


def read_base_model(package: Path) -> tuple[list[ModelClass], list[str]]:
    """The ORM's own classes, whose methods every model has."""
    files = ["orm/models.py", "orm/models_transient.py"]
    classes = [
        describe(node, file, {}, {})
        for file in files
        for node in read_python(package, file).body
        if isinstance(node, ast.ClassDef) and node.name in ("BaseModel", "Model", "TransientModel")
    ]
    return classes, files


def python_file(folder: Path, parts: list[str]) -> str | None:
    """The file, relative to `folder`, of the module or package with this dotted path."""
    candidates = ["/".join([*parts, "__init__.py"]), *(["/".join(parts) + ".py"] if parts else [])]
    return next((file for file in candidates if os.path.isfile(f"{folder}/{file}")), None)  # noqa: PTH113


def _absolute_imports(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.ImportFrom) and not node.level:
        return [f"{node.module}.{alias.name}" for alias in node.names]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def _imported_files(folder: Path, file: str, node: ast.stmt) -> Iterator[str]:
    own = ["odoo", "addons", folder.name]
    paths = []
    if isinstance(node, ast.Import):
        paths = [alias.name.split(".") for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        package = [*own, *file.split("/")][: -node.level] if node.level else []
        paths = [[*package, *filter(None, (node.module or "").split(".")), alias.name] for alias in node.names]
    for path in paths:
        if path[:3] == own:
            yield from filter(None, (python_file(folder, path[3:end]) for end in range(4, len(path) + 1)))
