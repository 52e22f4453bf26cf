"""The manifest: its files, dependencies, version and hooks."""

import ast
import posixpath
import re
from collections.abc import Iterator

from teliti_agent.fixing import code
from teliti_agent.fixing.likeness import SAME, likeness, nearest, respellings, shortlist
from teliti_agent.fixing.repair import CERTAIN, POSSIBLE, SURE, Repair, mends, repair, respelling
from teliti_agent.fixing.site import Site
from teliti_verifiers.findings import Edit
from teliti_verifiers.stages.hints import REPLACED


def _value(site: Site, key: str) -> ast.expr | None:
    tables = (node for node in ast.walk(site.python.tree) if isinstance(node, ast.Dict))
    pairs = (pair for table in tables for pair in zip(table.keys, table.values, strict=True))
    return next((value for name, value in pairs if getattr(name, "value", None) == key), None)


def _unlist(site: Site, text: str) -> list[Edit]:
    for each in site.around(ast.List):
        for item in each.elts:
            if getattr(item, "value", None) == text:
                return code.remove_item(site.python, each.elts, item)
    return []


@mends("file-missing dependency-unknown", r"(?:lists|depends on) '([^']+)'")
def missing_comma(site: Site, name: str) -> Iterator[Repair]:
    """Python joins two strings that have no comma between them."""
    for node in (each for each in site.around(ast.Constant) if each.value == name):
        ends = re.compile(rb"""(?<=\w['"])(?=\s*(?:#.*\s*)*['"]\w)""").finditer(
            site.text.content, *site.python.span(node)
        )
        yield repair("Put a comma between the two names", CERTAIN, *(site.text.edit(*end.span(), ",") for end in ends))


@mends("file-missing", r"The manifest lists '([^']+)'")
def misnamed_file(site: Site, name: str) -> Iterator[Repair]:
    unlisted = [each.name for each in site.subject.unlisted]

    def odds(file: str) -> float:
        ours, theirs = (posixpath.splitext(posixpath.basename(each))[0] for each in (name, file))
        is_the_one = len(unlisted) == 1 and posixpath.dirname(file) == posixpath.dirname(name)
        return max(likeness(ours, theirs, ["view", "data", site.subject.name]), SURE * is_the_one)

    yield from respellings(site, name, {file: odds(file) for file in unlisted})
    yield repair(f"Drop {name} from the list", POSSIBLE, _unlist(site, name))


@mends("dependency-unknown", r"depends on '([^']+)'")
def misnamed_dependency(site: Site, name: str) -> Iterator[Repair]:
    addons = site.subject.index.addons
    odds = {each: likeness(name, each) for each in shortlist(name, addons)}
    odds |= {each: SAME for each, addon in addons.items() if addon.application and addon.title.lower() == name.lower()}
    odds |= {
        each: CERTAIN for each in (REPLACED.get(name), {"sales": "sale"}.get(name.lower())) if each and each in addons
    }
    if any(each in site.subject.depends for each in odds if odds[each] == CERTAIN):
        yield repair(f"Drop {name}, which is now part of {REPLACED.get(name)}", CERTAIN, _unlist(site, name))
    else:
        yield from respellings(site, name, odds)
        yield repair(f"Do without {name}", POSSIBLE, _unlist(site, name))


@mends("dependency-cycle")
def depends_on_itself(site: Site) -> Iterator[Repair]:
    if isinstance(value := _value(site, "depends"), ast.List):
        for item in (each for each in value.elts if getattr(each, "value", None) == site.subject.name):
            yield repair(
                "Drop the module from its own depends", CERTAIN, code.remove_item(site.python, value.elts, item)
            )


@mends("manifest-type", r"'(\w+)' is not a list")
def not_a_list(site: Site, key: str) -> Iterator[Repair]:
    if isinstance(value := _value(site, key), ast.Constant) and isinstance(value.value, str):
        items = ", ".join(code.quoted(site.python, each) for each in re.findall(r"[\w./-]+", value.value))
        yield repair(f"Make {key} a list", CERTAIN, code.replace(site.python, value, f"[{items}]"))


@mends("manifest-key-ignored", r"files of '(\w+)'\. List them in '(\w+)'")
def old_key(site: Site, old: str, new: str) -> Iterator[Repair]:
    if new not in site.subject.addon.manifest:
        yield respelling(site, old, new, CERTAIN)


@mends("version")
def version(site: Site) -> Iterator[Repair]:
    if value := _value(site, "version"):
        series = site.subject.index.source.series
        numbers = re.findall(r"\d+", str(site.subject.addon.manifest["version"]).removeprefix(series))
        new = ".".join([series, *(numbers[-3:] or ["1"]), "0", "0"][:4])
        yield repair(
            f"Write the version as {new}", SURE, code.replace(site.python, value, code.quoted(site.python, new))
        )


@mends("not-installable")
def installable(site: Site) -> Iterator[Repair]:
    if value := _value(site, "installable"):
        yield repair("Mark the module as installable", SURE, code.replace(site.python, value, "True"))


@mends("hook-unknown", r"no function '(\w+)'")
def hook(site: Site, name: str) -> Iterator[Repair]:
    def functions(file: str) -> list[str]:
        return [node.name for node in site.subject.sources.python(file).tree.body if isinstance(node, ast.FunctionDef)]

    for file in (each.name for each in site.subject.path.glob("*.py") if each.stem.isidentifier()):
        if name in functions(file):
            edits = site.subject.sources.text("__init__.py").append_line(f"from .{file[:-3]} import {name}")
            yield repair(f"Import {name} in __init__.py", CERTAIN, edits)
    imported = [
        node.asname or node.name
        for node in ast.walk(site.subject.sources.python("__init__.py").tree)
        if isinstance(node, ast.alias)
    ]
    yield from nearest(site, name, [*functions("__init__.py"), *imported], ["hook"])
