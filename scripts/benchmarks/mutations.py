"""Small seeded edits of a module, made without regard to whether they break it or how a check could tell."""

import ast
import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from teliti_verifiers.index import Addon
from teliti_verifiers.sources import MarkupSource, PythonSource


class Mutation(NamedTuple):
    file: str
    start: int
    end: int
    text: bytes


Sites = Callable[[Addon], Iterator[Mutation]]


def _python(addon: Addon) -> list[PythonSource]:
    return [PythonSource(addon.path, file) for file in addon.code["files"]]


def _data(addon: Addon, suffix: str) -> list[str]:
    return [file.name for file in addon.data_files if not file.demo and file.name.endswith(suffix)]


def in_text(suffix: str, pattern: str, text: str | None = None) -> Sites:
    """The pattern's first group becomes `text`, or else is misspelt."""

    def sites(addon: Addon) -> Iterator[Mutation]:
        files = {".py": addon.code["files"], "manifest": ["__manifest__.py"]}.get(suffix) or _data(addon, suffix)
        for file in files:
            for found in re.finditer(pattern.encode(), (addon.path / file).read_bytes()):
                yield Mutation(file, *found.span(1), found[1] + b"x" if text is None else text.encode())

    return sites


def statements(wanted: Callable[[ast.stmt], bool]) -> Sites:
    def sites(addon: Addon) -> Iterator[Mutation]:
        for source in _python(addon):
            classes = (node for node in source.tree.body if isinstance(node, ast.ClassDef))
            for node in filter(wanted, (each for owner in (source.tree, *classes) for each in owner.body)):
                start, end = source.span(node)
                if decorators := getattr(node, "decorator_list", None):
                    start = source.span(decorators[0])[0] - 1
                yield Mutation(source.file, start, end, b"pass")

    return sites


def elements(*names: str) -> Sites:
    def sites(addon: Addon) -> Iterator[Mutation]:
        for source in (MarkupSource(addon.path, file) for file in _data(addon, ".xml")):
            for tag in (tag for line in range(len(source.lines) + 1) for tag in source.tags_at(line)):
                if tag.name in names:
                    yield Mutation(source.file, tag.start, tag.end, b"")

    return sites


def data_first(addon: Addon) -> Iterator[Mutation]:
    manifest = (addon.path / "__manifest__.py").read_bytes()
    for found in re.finditer(rb"""["']data["']:\s*\[""", manifest):
        for file in _data(addon, "")[1:]:
            yield Mutation("__manifest__.py", found.end(), found.end(), f"{file!r},".encode())


OPERATORS: dict[str, Sites] = {
    "misspell a field in XML": in_text(".xml", r'<field\s+name="(\w+)"'),
    "misspell a reference": in_text(".xml", r'\b(?:ref|parent|action|inherit_id)="([\w.]+)"'),
    "misspell an XML id": in_text(".xml", r'<(?:record|menuitem|template)\s+id="(\w+)"'),
    "misspell a model in XML": in_text(".xml", r'(?:\bmodel="|name="(?:res_)?model">)([\w.]+)'),
    "misspell a locator or button": in_text(".xml", r"""(?:@name='|<button\s+name=")(\w+)"""),
    "misspell a name in a domain or modifier": in_text(
        ".xml", r"""(?:\(\s*'|(?:invisible|readonly|required)="(?:not )?)([a-z]\w+)"""
    ),
    "misspell an attribute": in_text(".xml", r'\s([a-z_]+)="'),
    "misspell a label": in_text(".xml", r'\bstring="([^"]+)"'),
    "remove a field from XML": elements("field"),
    "remove a record or menu": elements("record", "menuitem"),
    "remove an end tag": in_text(".xml", r"(</\w+>)", ""),
    "misspell an access row": in_text(".csv", r',"?((?:\w+\.)?(?:model|group)_\w+)'),
    "remove an access row": in_text(".csv", r"\n([^\n]+\n)", ""),
    "misspell a field's argument": in_text(
        ".py", r'(?:comodel_name=|inverse_name=|related=|compute=|inverse=|2one\(\s*|2many\(\s*)"([\w.]+)"'
    ),
    "misspell a decorator's field": in_text(".py", r'@api\.(?:depends|constrains|onchange)\(\s*"([\w.]+)"'),
    "misspell a model in Python": in_text(".py", r'(?:\b_inherit = \[?|\b_name = |env\[)"([\w.]+)"'),
    "misspell a member of self": in_text(".py", r"\bself\.(\w+)"),
    "remove an import": statements(lambda node: isinstance(node, ast.Import | ast.ImportFrom)),
    "remove a field": statements(lambda node: isinstance(node, ast.Assign) and "= fields." in ast.unparse(node)),
    "remove a compute or button method": statements(
        lambda node: isinstance(node, ast.FunctionDef) and node.name.startswith(("_compute_", "action_", "button_"))
    ),
    "remove a data file": in_text("manifest", r'("[\w/.]+\.(?:xml|csv)",)', ""),
    "load a data file first": data_first,
}


def mutations(addons: list[Path], count: int, seed: int) -> list[tuple[str, Path, Mutation]]:
    """The operators take turns, and each draws from all its sites in all the addons."""
    chance = random.Random(seed)
    pools = {
        name: [(path, each) for path in addons for each in sites(Addon(path))] for name, sites in OPERATORS.items()
    }
    for pool in pools.values():
        chance.shuffle(pool)
    turns = ((name, *pool[turn]) for turn in range(count) for name, pool in pools.items() if turn < len(pool))
    return list(turns)[:count]
