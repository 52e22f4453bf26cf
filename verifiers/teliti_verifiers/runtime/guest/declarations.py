"""From the variables of one of Odoo's frames to the line that declares what it was working on."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from odoo import fields, models
from odoo.tools import file_path

Place = tuple[str, int]


def locate(function: str, names: dict[str, Any]) -> Iterator[Place]:
    if function == "convert_csv_import":
        rows = [message["rows"]["from"] for message in names["result"]["messages"] if "rows" in message]
        yield file_path(names["fname"]), rows[0] + 2 if rows else 1
    elif function == "convert_xml_import":
        yield from ((names["xmlfile"].name, max(entry.line, 1)) for entry in names["relaxng"].error_log)
    elif function == "convert_file":
        yield file_path(names["pathname"]), 1
    elif isinstance(field := names.get("self"), fields.Field):
        yield from declarations(field.model_name, field.name)
    elif model := names.get("model_def") or names.get("model_cls"):
        yield from declarations(model._name, None)


def declarations(model: str, attribute: str | None, folder: str = "") -> Iterator[Place]:
    """Each costs the parsing of a file, so a caller that wants only those in one `folder` says so."""
    for definitions in reversed(models.MetaModel._module_to_models__.values()):
        for definition in definitions:
            if definition._name == model and (attribute is None or attribute in vars(definition)):
                file = sys.modules[definition.__module__].__file__ or ""
                if file.startswith(folder):
                    yield file, _line(file, definition.__name__, attribute)


def _line(file: str, name: str, attribute: str | None) -> int:
    for node in ast.walk(ast.parse(Path(file).read_bytes())):
        if isinstance(node, ast.ClassDef) and node.name == name:
            names = (child for child in ast.walk(node) if isinstance(child, ast.Name) and child.id == attribute)
            return next((child.lineno for child in names if isinstance(child.ctx, ast.Store)), node.lineno)
    return 1
