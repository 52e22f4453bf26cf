"""Apply changes to a module's folder, one after another."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from teliti_agent.changing.changes import SWITCHES, Change
from teliti_agent.changing.editing.code import Code
from teliti_agent.changing.editing.declarations import Declarations, is_unique
from teliti_agent.changing.editing.views import Nowhere, ViewEditor
from teliti_agent.changing.outline import Outline
from teliti_agent.changing.screens import TRUE, Screen
from teliti_agent.coding.spec import Place
from teliti_agent.history.files import put
from teliti_agent.judge import Judge
from teliti_agent.rules import Refusal
from teliti_verifiers.findings import Edit
from teliti_verifiers.index import Index
from teliti_verifiers.index.addon import MANIFEST
from teliti_verifiers.index.files import Element
from teliti_verifiers.sources import ManifestSource


class Editor:
    def __init__(self, folder: Path, index: Index, judge: Judge) -> None:
        self._folder, self._index, self._judge = folder, index, judge
        self.outline = Outline(folder, index)

    def apply(self, change: Change) -> bool:
        """Says whether that took any edit. Offsets hold for one reading of a file, so the edits come in rounds."""
        edited = False
        try:
            for edits in self._in_views(change) if change.view else self._in_code(change):
                if not edits:
                    raise Nowhere
                self._write(edits)
                edited = True
        except Nowhere:
            raise Refusal(
                self._judge.say(
                    f"I find no safe edit for this in the way that the module is written: {change.summary()}.",
                    f"Saya tidak menemukan suntingan yang aman untuk ini di modul tersebut: {change.summary()}.",
                )
            ) from None
        return edited

    def bump_version(self) -> None:
        """A feature, as the OCA counts: 19.0.1.2.3 becomes 19.0.1.3.0. In a shorter version the last part grows."""
        manifest, old = ManifestSource(self._folder, MANIFEST), str(self.outline.addon.manifest.get("version", ""))
        if re.fullmatch(r"\d+(\.\d+)*", old):
            parts = [int(part) for part in old.split(".")]
            at = len(parts) - 1 - (len(parts) == 5 or (len(parts) == 3 and parts[0] != 19))
            new = ".".join(map(str, [*parts[:at], parts[at] + 1, *[0] * (len(parts) - at - 1)]))
            self._write(manifest.in_value("version", re.escape(old), new))
        else:
            self._set_in_manifest("version", "19.0.1.1.0")

    def _in_code(self, change: Change) -> Iterator[list[Edit]]:
        model, name = change.model, change.field
        if change.new and change.new.comodel and change.new.comodel not in self._declared_models():
            addon = self._index.models[change.new.comodel].addon
            if not self.outline.addon.manifest.get("depends"):
                self._set_in_manifest("depends", [])
            yield ManifestSource(self._folder, MANIFEST).add("depends", addon)
        if not self.outline.classes(model):
            raise Nowhere
        if not self._holds(change):
            yield Declarations(self.outline, model, name, self._judge).edits(change)
        # What a view says of a field comes before what Python says.
        for _ in range(100):
            if not (found := next(self._overrides(change), None)):
                return
            yield ViewEditor(self.outline, change).set(*found)

    def _holds(self, change: Change) -> bool:
        if change.kind in SWITCHES:
            name, wanted = SWITCHES[change.kind]
            return bool(self.outline.field(change.model, change.field).args.get(name)) == wanted
        layers = self.outline.scope.models[change.model].layers
        unique = any(is_unique(sql, change.field) for _, each in layers for sql in each["constraints"].values())
        return change.kind == ("unique" if unique else "repeatable")

    def _overrides(self, change: Change) -> Iterator[tuple[Screen, Element, str, str | None]]:
        name, wanted = SWITCHES.get(change.kind) or ({"label": "string", "help": "help"}.get(change.kind, ""), None)
        for screen in (*self.outline.screens(change.model, "form"), *self.outline.screens(change.model, "list")):
            labels = screen.arch.xpath("//label[@for=$name][not(ancestor::field)]", name=change.field)
            for node in (*screen.nodes(change.field), *labels) if name else ():
                said = node.get(name)
                # A condition that only sometimes requires or locks the field is the developer's, and stays.
                if said and (said in TRUE if wanted is False else said not in TRUE if wanted else True):
                    yield screen, node, name, None

    def _in_views(self, change: Change) -> Iterator[list[Edit]]:
        kind, name = change.view, change.field
        assert kind
        if not (count := len(self.outline.screens(change.model, kind))) and change.kind == "show":
            if kind == "form" or change.place != Place() or not self.outline.defines(change.model):
                raise Nowhere
            yield ViewEditor(self.outline, change).create()
        for number in range(1 if change.kind == "show" and kind == "form" else count) if count else ():

            def now(number: int = number) -> tuple[ViewEditor, Screen]:
                return ViewEditor(self.outline, change), self.outline.screens(change.model, kind)[number]

            if change.kind == "hide":
                for _ in now()[1].showing(name):
                    yield ViewEditor.hide(*now())
                continue
            shown = [
                node
                for node in now()[1].showing(name)
                if node.get("optional") != "hide" and not _is_mere_filter(node, self.outline, change)
            ]
            was_there = bool(now()[1].nodes(name))
            if change.kind == "show" and not shown:
                yield ViewEditor.show(*now())
            if change.place != Place() and was_there and now()[1].showing(name):
                yield ViewEditor.move(*now())

    def _declared_models(self) -> set[str]:
        scope = self.outline.scope
        return {name for name, model in scope.models.items() if model.addon in scope.declared}

    def _set_in_manifest(self, key: str, value: object) -> None:
        code = Code(self._folder, MANIFEST)
        match code.tree.body:
            case [ast.Expr(value=ast.Dict(keys=[ast.Constant() as first, *_] as keys))]:
                if key not in (getattr(each, "value", None) for each in keys):
                    start = code.span(first)[0]
                    gap = f"\n{code.indent(start)}" if code.line(first.lineno).lstrip()[0] != "{" else " "
                    self._write(code.edit(start, start, f"{code.literal(key)}: {code.literal(value)},{gap}"))

    def _write(self, edits: Sequence[Edit]) -> None:
        for file, group in groupby(sorted(edits, key=lambda edit: edit[:3]), lambda edit: edit.file):
            if (path := self._folder / file).is_symlink():
                raise Refusal(
                    self._judge.say(f"{file} is a link, and is left alone.", f"{file} berupa link, jadi tidak diubah.")
                )
            content = path.read_bytes() if path.exists() else b""
            for edit in reversed(list(group)):
                content = content[: edit.start] + edit.text + content[edit.end :]
            put(self._folder, file, content)
        self.outline = Outline(self._folder, self._index)


def _is_mere_filter(node: Element, outline: Outline, change: Change) -> bool:
    """A filter on one value does not let a user search the field, unless it is a checkbox or a file."""
    return node.tag == "filter" and outline.field(change.model, change.field).type not in ("boolean", "binary")
