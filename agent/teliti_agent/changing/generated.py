"""Keep what describes one of Teliti's own modules true of it: its spec, its README and its generated tests."""

import ast
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from lxml import etree
from pydantic import ValidationError

from teliti_agent.changing.changes import VIEW_KINDS, Change
from teliti_agent.changing.editing.code import Code
from teliti_agent.changing.outline import Outline
from teliti_agent.coding.form import Form
from teliti_agent.coding.render import render
from teliti_agent.coding.render.module import dependencies
from teliti_agent.coding.spec import SPEC_FILE, ModelSpec, ModuleSpec, load_spec
from teliti_agent.history.files import put
from teliti_agent.history.git import merge
from teliti_verifiers.findings import Edit
from teliti_verifiers.index import Index

_FLAGS = {
    "required": ("required", True),
    "optional": ("required", False),
    "unique": ("unique", True),
    "repeatable": ("unique", False),
}


def update(changes: Sequence[Change], old: Outline, new: Outline) -> tuple[list[str], list[str]]:
    """Returns the files that it wrote, and what the spec has no way to say."""
    if not (old.folder / SPEC_FILE).is_file():
        return [], []
    index = Index()
    before = after = load_spec(old.folder / SPEC_FILE)
    unsaid = []
    for change in changes:
        try:
            after = _changed(after, change, index)
        except (LookupError, ValidationError):
            unsaid.append(change.summary())
    written = {SPEC_FILE: after.dump().encode()} if after != before else {}
    with tempfile.TemporaryDirectory() as scratch:
        base, theirs = (
            _rendered(spec, outline, index, Path(scratch, name))
            for name, spec, outline in (("base", before, old), ("theirs", after, new))
        )
        for file in (file for file in base.keys() & theirs.keys() if (new.folder / file).is_file()):
            # Where the developer's edits clash with these, theirs stay, and the tests then say whether they hold.
            ours = (new.folder / file).read_bytes()
            if (merged := merge(ours, base[file].read_bytes(), theirs[file].read_bytes())) is None:
                unsaid.append(file)
            elif merged != ours:
                written[file] = merged
    for file, content in written.items():
        put(new.folder, file, content)
    return list(written), unsaid


def _changed(spec: ModuleSpec, change: Change, index: Index) -> ModuleSpec:
    """Raises `LookupError` or `ValidationError` for a change that a spec cannot hold."""
    content = spec.model_dump()
    model = {model["name"]: model for model in content["models"]}[change.model]
    model["fields"] = [*model["fields"], *([change.new.model_dump()] if change.new and change.kind == "add" else [])]
    fields = {field["name"]: field for field in model["fields"]}
    field = fields[change.field]
    if change.kind in _FLAGS:
        field.update([_FLAGS[change.kind]])
    elif change.kind in ("label", "default"):
        field[change.kind] = change.text or change.default
    elif change.choice:
        choices = {each["key"]: each for each in field["choices"]} | {change.choice.key: change.choice.model_dump()}
        field["choices"] = listed = list(choices.values())
        if anchor := change.place.after or change.place.before:
            listed.insert(list(choices).index(anchor) + bool(change.place.after), listed.pop())
    elif change.view in ("list", "search") and change.kind != "move" and (model["extends"] or change.kind == "show"):
        field[f"in_{change.view}"] = model["extends"] and change.kind == "show"
    elif change.view == "form" and change.kind != "hide":
        _place(spec, change, model, index)
    elif change.kind != "add":
        raise LookupError(change.kind)
    return ModuleSpec.model_validate(content)


def _place(spec: ModuleSpec, change: Change, model: dict[str, Any], index: Index) -> None:
    """A spec has the fields of one place in their order, so a field beside another shares its place."""
    place, fields = change.place, {field["name"]: field for field in model["fields"]}
    field, anchor = fields[change.field], fields.get(place.after or place.before or "")
    unplaced = not place.model_dump(exclude_none=True)
    if anchor or (unplaced and model["extends"] and len(fields) > 1):
        anchor = anchor or next(each for each in fields.values() if each is not field)
        field["place"] = anchor["place"]
        if not unplaced:
            model["fields"].remove(field)
            model["fields"].insert(model["fields"].index(anchor) + bool(place.after), field)
    elif model["extends"]:
        form = Form(index.scope(dependencies(spec, index)), model["name"], model["document"])
        field["place"] = place.model_dump() | {"xpath": form.locate(place)}
    else:
        field["place"] = {"new_tab": place.tab or place.new_tab, "new_section": place.section or place.new_section}


def _rendered(spec: ModuleSpec, outline: Outline, index: Index, folder: Path) -> dict[str, Path]:
    files = [file for file in render(spec, index, folder) if file == "README.rst" or file.startswith("tests/")]
    for model in (model for model in spec.models if model.name in outline.models):
        code = Code(folder, f"tests/test_{model.table}.py")
        content = code.content
        for edit in sorted(_fitted(code, model, outline), key=lambda edit: -edit.start):
            content = content[: edit.start] + edit.text + content[edit.end :]
        (folder / code.file).write_bytes(content)
    return {file: folder / file for file in files}


def _fitted(code: Code, model: ModelSpec, outline: Outline) -> Iterator[Edit]:
    """Generated tests expect each field in the list, the search view and the report. They get those that are there."""
    tests = {node.name: node for node in ast.walk(code.tree) if isinstance(node, ast.FunctionDef)}
    for kind in VIEW_KINDS:
        if test := tests.get(f"test_{kind}_view"):
            screens = outline.screens(model.name, kind)
            shown = {field.name for field in model.fields if any(each.showing(field.name) for each in screens)}
            yield from _narrowed(code, test, ast.Set, shown)
    if (test := tests.get("test_report")) and (file := outline.folder / f"report/{model.table}_report.xml").is_file():
        report = etree.fromstring(file.read_bytes(), etree.XMLParser(resolve_entities=False))
        loop = next(node for node in test.body if isinstance(node, ast.For))
        yield from _narrowed(code, loop, ast.List, {str(text).replace("%%", "%") for text in report.itertext()})
        printed = {node.get("t-field") for node in report.iter(etree.Element)}
        for check in test.body[test.body.index(loop) + 1 :]:
            if (read := re.search(r"record\.(\w+)", ast.unparse(check))) and f"doc.{read[1]}" not in printed:
                yield from code.remove(*code.span(check))


def _narrowed(code: Code, within: ast.AST, kind: type[ast.Set | ast.List], kept: set[str]) -> Iterator[Edit]:
    for node in (node for node in ast.walk(within) if isinstance(node, kind)):
        start, end = code.span(node)
        if texts := [text for text in map(ast.literal_eval, node.elts) if text in kept]:
            gap = re.search(rb",\s+(?=\")", code.content[start:end])
            listed = (gap[0].decode() if gap else ", ").join(map(code.literal, texts))
            yield from code.edit(code.span(node.elts[0])[0], code.span(node.elts[-1])[1], listed)
        else:
            yield from code.edit(start, end, "set()")
