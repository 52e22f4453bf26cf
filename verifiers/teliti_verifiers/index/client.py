"""An addon's files for the web client: what is under `static`, and the OWL templates among it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TypedDict

from lxml import etree

from teliti_verifiers.index.files import Element, Unreadable, read_text, read_xml

STYLE_NAME = re.compile(r"\$([\w-]+)|@(?:include|mixin)\s+([\w-]+)")


class OwlTemplate(TypedDict):
    name: str
    parent: str
    extends: bool
    """Whether it changes its parent, rather than a copy."""
    file: str
    position: int


def static_files(folder: Path) -> list[str]:
    """Links to folders are not followed, so a loop of them ends."""
    files: list[str] = []
    for parent, subfolders, names in os.walk(folder / "static"):
        subfolders[:] = set(subfolders) - {"node_modules"}
        files += (f"{parent[len(str(folder)) + 1 :]}/{name}" for name in names if not name.startswith("."))
    return sorted(files)


def matching(files: list[str], pattern: str) -> Iterator[str]:
    """As `glob` with `recursive=True` would."""
    steps = pattern.split("/")
    prefix = pattern[: min((pattern.index(sign) for sign in "*?[" if sign in pattern), default=len(pattern))]
    for file in files:
        if file.startswith(prefix):
            parts, reached = file.split("/"), {0}
            for step in steps:
                if step == "**":
                    reached = set(range(min(reached, default=len(parts) + 1), len(parts) + 1))
                else:
                    reached = {at + 1 for at in reached if at < len(parts) and fnmatchcase(parts[at], step)}
            if len(parts) in reached:
                yield file


def templates_in(root: Element) -> list[Element]:
    return list(root.iterchildren(etree.Element)) if root.tag in ("templates", "template", "odoo") else [root]


def read_templates(folder: Path) -> tuple[list[OwlTemplate], list[str]]:
    """With the files and folders that they depend on."""
    files = [file for file in static_files(folder) if file.endswith(".xml") and not file.startswith("static/tests/")]
    templates = []
    for file in files:
        with suppress(Unreadable):
            for position, node in enumerate(templates_in(read_xml(folder, file))):
                parent, extends = node.get("t-inherit", ""), node.get("t-inherit-mode") == "extension"
                name = node.get("t-name", "")
                templates.append(OwlTemplate(name=name, parent=parent, extends=extends, file=file, position=position))
    return templates, [*files, *{"static", *(file.rpartition("/")[0] for file in files)}]


def style_names(text: str) -> set[str]:
    """The variables and mixins that some SCSS defines or uses. To Sass, `_` and `-` are one."""
    return {(f"${variable}" if variable else mixin).replace("_", "-") for variable, mixin in STYLE_NAME.findall(text)}


def read_style_names(folder: Path) -> tuple[list[str], list[str]]:
    files, names = [file for file in static_files(folder) if file.endswith(".scss")], set[str]()
    for file in files:
        with suppress(Unreadable):
            names |= style_names(read_text(folder, file))
    return sorted(names), [*files, *{"static", *(file.rpartition("/")[0] for file in files)}]
