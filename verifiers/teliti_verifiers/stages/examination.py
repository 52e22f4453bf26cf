"""One stage's pass over a module: its findings, and the look-ups that all stages word alike."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from teliti_verifiers.findings import Edit, Finding, Outcome, Severity
from teliti_verifiers.index import Field, Model
from teliti_verifiers.index.addon import MANIFEST
from teliti_verifiers.index.classes import ModelClass
from teliti_verifiers.index.code import python_file, read_code
from teliti_verifiers.index.files import Fault
from teliti_verifiers.index.signatures import Signature
from teliti_verifiers.module import Subject
from teliti_verifiers.stages.hints import RENAMED, REPLACED, depend_on, nearest

Fix = Sequence[Edit]
MIXINS = ("mail.thread", "mail.activity.mixin", "portal.mixin")


class Place(NamedTuple):
    file: str
    line: int


class Examination:
    def __init__(self, subject: Subject, stage: str) -> None:
        self.subject, self.stage = subject, stage
        self.findings: list[Finding] = []
        self._reported: set[tuple[object, ...]] = set()
        self._latest: tuple[object, ...] = ()
        self._fixes: dict[object, list[Edit]] = {}

    def add(self, severity: Severity, rule: str, place: Place, message: str, hint: str = "", fix: Fix = ()) -> None:
        self.findings.append(Finding(self.stage, rule, severity, place.file, place.line, message, hint, fix))
        # A comment speaks for its own line, so the same cause is still to be told elsewhere.
        if self.subject.suppression.covers(self.findings[-1]):
            self._reported.discard(self._latest)
        self._latest = ()

    def error(self, rule: str, place: Place, message: str, hint: str = "", fix: Fix = ()) -> None:
        self.add("error", rule, place, message, hint, fix)

    def warning(self, rule: str, place: Place, message: str, hint: str = "", fix: Fix = ()) -> None:
        self.add("warning", rule, place, message, hint, fix)

    def fault(self, fault: Fault) -> None:
        source, fix = self.subject.sources.text(fault.file), list[Edit]()
        if fault.rule in ("csv-syntax", "manifest-syntax") or "<?xml." in fault.hint:
            fix = source.without_preamble() or (source.with_commas() if fault.rule == "csv-syntax" else [])
        self.error(fault.rule, Place(fault.file, fault.line), fault.message, fault.hint, fix)

    def too_deep(self, file: str) -> None:
        if self.subject.notes.setdefault(("too deep", file), self.stage) == self.stage and self.first("deep", file):
            message = "The code is nested too deeply for its names to be checked."
            self.warning("python-nesting", Place(file, 1), message, "Break the longest expression into steps.")

    def aside(self) -> "Examination":
        """One whose findings count for nothing."""
        return Examination(self.subject, self.stage)

    def shared(self, rule: str, cause: object, fix: Fix) -> Fix:
        """The fix of a cause that has one finding, however many places it is met in. It grows with each of them."""
        edits = self._fixes.setdefault(cause, [])
        for edit in fix:
            line = self.subject.sources.text(edit.file).line_at(edit.start)
            if not self.subject.suppression.covers(Finding(self.stage, rule, "warning", edit.file, line, "")):
                edits.append(edit)
        return edits

    def in_manifest(self, text: str) -> Place:
        return Place(MANIFEST, self.subject.sources.manifest.line_of(text))

    def depending_on(self, addon: str) -> Fix:
        """Nothing if that would close a circle."""
        needed = self.subject.index.scope([addon])
        usable = self.subject.name not in needed.addons and not needed.missing
        return self.subject.sources.manifest.add("depends", addon) if usable else ()

    def importing(self, file: str) -> Fix:
        """Import a file of the module, or the first package on the way to it that is not imported."""
        parts, loaded = file.removesuffix(".py").split("/"), self.subject.addon.code["files"]
        for depth, name in enumerate(parts):
            package, target = (
                "/".join([*parts[:depth], "__init__.py"]),
                python_file(self.subject.path, parts[: depth + 1]),
            )
            if target not in loaded:
                usable = package in loaded and target and name.isidentifier()
                return self.subject.sources.text(package).append_line(f"from . import {name}") if usable else ()
        return ()

    def soften(self, start: int) -> None:
        """Turn the findings from `start` on into warnings. Odoo installs a module whose demo data fails, for one."""
        self.findings[start:] = [replace(finding, severity="warning") for finding in self.findings[start:]]
        # The same cause may still be met where it is an error.
        self._reported = {cause for cause in self._reported if cause[-1] != "error"}

    def first(self, *cause: object) -> bool:
        """Whether this cause is met for the first time, so that one cause gives one finding."""
        new = cause not in self._reported
        self._reported.add(cause)
        self._latest = cause if new else ()
        return new

    def outcome(self, unchecked: str = "") -> Outcome:
        """The findings, with this stage's share of the broken references. `unchecked` says why some is left."""
        references = [finding for finding in self.subject.references if finding.stage == self.stage]
        return Outcome([*self.findings, *references], unchecked, complete=not unchecked)

    @cached_property
    def unloaded_classes(self) -> list[ModelClass]:
        files = (file for file in self.subject.unloaded if file.endswith(".py"))
        return [
            each for file in files for each in read_code(self.subject.path, file)["classes"] if each["file"] == file
        ]

    def provider(self, model: Model, name: str, besides: str = "") -> str:
        """The addon outside the scope that gives `model` this field or method, if there is one."""
        elsewhere = self.subject.index.models.get(model.name)
        if elsewhere and name in elsewhere.fields:
            return elsewhere.fields[name].addon
        layers = elsewhere.layers if elsewhere else ()
        return next((addon for addon, each in layers if name in each["members"] and addon != besides), "")

    def taken_by_override(self, model: Model, key: str) -> bool:
        """Whether an override of create or write may take a key that is no field out of the values."""
        pattern = re.compile(rb"""(?:pop\(|get\(|del \w+\[)\s*['"]%s['"]""" % re.escape(key.encode(errors="replace")))
        layers = ((addon, each) for addon, each in model.layers if each["members"].keys() & {"create", "write"})
        files = (self.subject.scope.addons[addon].path / each["file"] for addon, each in layers)
        return any(pattern.search(file.read_bytes()) for file in files)

    def unknown_field(
        self,
        model: Model,
        name: str,
        place: Place,
        use: str,
        severity: Severity = "error",
        rename: Callable[[str], Fix] | None = None,
        removal: Fix = (),
    ) -> None:
        """`rename` gives the edits that put another name here, and `removal` those that drop a name of no effect."""
        if not model.complete:
            return
        renamed = name in (*RENAMED[""], *RENAMED.get(model.name, ())) and model.addon in self.subject.index.core
        if rename and renamed and REPLACED[name] in model.fields:
            removal = rename(REPLACED[name])
        fix = self.shared("field-unknown", (model.name, name), removal)
        if not self.first(model.name, name, severity):
            return
        unloaded = [each for each in self.unloaded_classes if each["name"] == model.name and name in each["fields"]]
        if unloaded:
            hint = f"{unloaded[0]['file']} defines it, but is never imported: import it in __init__.py."
            fix = self.importing(unloaded[0]["file"])
            if not self.first("unloaded", unloaded[0]["file"], severity):
                return
        elif mixin := self._mixin(model, name):
            hint = f"Add {mixin!r} to _inherit."
            if not self.first(model.name, mixin, severity):
                return
        elif (addon := self.provider(model, name)) and addon not in self.subject.scope.addons:
            hint = depend_on(addon)
        else:
            hint = nearest(name, model.fields, f"Define it on {model.name}, or remove it here.")
        self.add(severity, "field-unknown", place, f"{model.name} has no field {name!r}, named in {use}.", hint, fix)

    def unknown_method(
        self, model: Model, name: str, place: Place, use: str, severity: Severity = "error", fix: Fix = ()
    ) -> None:
        if model.complete and name not in model.members and not self._is_patched_in(name):
            fix = self.shared("method-unknown", (model.name, name), fix)
            if self.first(model.name, name, severity):
                addon = self.provider(model, name)
                hint = depend_on(addon) if addon else nearest(name, model.members, f"Define it on {model.name}.")
                if mixin := self._mixin(model, name):
                    hint = f"Add {mixin!r} to _inherit."
                    if not self.first(model.name, mixin, severity):
                        return
                message = f"{model.name} has no method {name!r}, named in {use}."
                self.add(severity, "method-unknown", place, message, hint, fix)

    def _is_patched_in(self, name: str) -> bool:
        addons = (addon for addon in self.subject.scope.addons.values() if addon.name not in self.subject.index.core)
        return any(patch.endswith(f".{name}") for addon in addons for patch in addon.code["patches"])

    def _mixin(self, model: Model, name: str) -> str:
        """The usual mixin that would give one of the module's own models this name."""
        mixins = filter(None, map(self.subject.index.models.get, MIXINS)) if model.addon == self.subject.name else ()
        own = (mixin.name for mixin in mixins for _, each in mixin.classes[:1] if name in each["members"])
        return next(own, "")

    def takes(
        self, model: Model, name: str, count: int, place: Place, use: str, signatures: Sequence[Signature | None] = ()
    ) -> None:
        """Check that a method can be called with this many arguments."""
        signatures = signatures or model.signatures(name)
        refusals = [each.refusal(count) if each else "" for each in signatures]
        if refusals and all(refusals) and self.first(model.name, name, "signature"):
            message = f"{name} cannot be called as {use} calls it: {refusals[-1]}."
            hint = f"Give it self and {count} more parameter{'s' * (count > 1)}." if count else "Give it only self."
            self.error("method-signature", place, message, hint)

    def path(self, model: Model, path: str, place: Place, use: str, *, searched: bool = False) -> Field | None:
        """Check a dotted path of fields, and return the last if it is known."""
        remaining, found = path.count(".") + 1, None
        for owner, name, found in model.follow(path):
            remaining -= 1
            if found is None:
                self.unknown_field(owner, name, place, use)
            elif searched and not found.searchable:
                message = f"{owner.name}.{name} is computed and not stored, so {use} cannot search or sort on it."
                self.error("field-unsearchable", place, message, "Give the field store=True or a search method.")
                return None
            elif remaining and found.type in ("char", "text", "integer", "float", "monetary", "boolean", "selection"):
                message = f"{path!r} in {use} goes through {name!r}, which is not relational."
                self.error("field-not-relational", place, message, f"End the path at {name!r}.")
        return None if remaining else found

    def choice(self, field: Field, value: object, place: Place, use: str, severity: Severity = "error") -> None:
        choices = field.selection
        if not (choices and isinstance(value, str) and value and value not in choices and field.model.complete):
            return
        elsewhere = self.subject.index.models.get(field.model.name) if field.model.addon != self.subject.name else None
        wider = elsewhere.fields.get(field.name) if elsewhere else None
        # Code may well know of a choice that another addon adds, but data cannot use it.
        if wider and value in (wider.selection or [value]) and use not in ("the data", "the default", "the manifest"):
            return
        if field.args.get("validate", True) and self.first(field, value, severity):
            message = f"{value!r}, in {use}, is no choice of {field.model.name}.{field.name}."
            hint = nearest(value, map(str, choices), f"The choices are {', '.join(map(repr, list(choices)[:12]))}.")
            self.add(severity, "choice-unknown", place, message, hint)

    def view_mode(self, mode: str, place: Place, fix: Fix) -> None:
        models = self.subject.scope.models
        modes = models["ir.actions.act_window.view"].fields["view_mode"].selection or {}
        modes |= models["ir.ui.view"].fields["type"].selection or {}
        if mode.strip() not in modes:
            hint = nearest(mode, modes, f"Use {', '.join(modes)}.")
            self.error(
                "view-mode", place, f"Odoo has no {mode!r} view to open.", hint, fix if mode.strip() == "tree" else ()
            )

    def group(self, group: str, place: Place) -> None:
        if self.subject.scope.model_of(group) is None and not self.subject.obstacle("data") and self.first(group):
            groups = (key for key, model in self.subject.scope.xml_ids.items() if model == "res.groups")
            hint = nearest(group, groups, "Write the group's full XML id, and depend on its module.")
            self.warning("group-unknown", place, f"There is no group {group}.", hint)

    def template(self, name: str, place: Place) -> None:
        """Templates are looked up when they are rendered, so load order does not matter."""
        scope = self.subject.scope
        if (
            not re.fullmatch(r"\w+(\.\w+)?", name)
            or name.isdigit()
            or name in self._template_keys
            or not self.first(name)
        ):
            return
        known = self.subject.index.find(name.partition(".")[0])
        if known and known.name not in scope.addons and name in known.data["ids"]:
            self.warning("template-unknown", place, f"{name} is outside depends.", depend_on(known.name))
        elif not self.subject.obstacle("data"):
            hint, fix = self.unlisted(name)
            if (full := f"{self.subject.name}.{name}") in self._template_keys:
                hint = f"Write it with its module: {full}."
            hint = hint or nearest(name, self._template_keys, "Define it with <template>.")
            self.error("template-unknown", place, f"There is no template {name}.", hint, fix)

    @cached_property
    def _template_keys(self) -> set[str]:
        views = self.subject.scope.views
        return {*views, *(view.key for view in views.values()), *self.subject.addon.data["demo_ids"]}

    def unlisted(self, xml_id: str, before: str = "") -> tuple[str, Fix]:
        """The hint and the fix, if a file that the manifest does not list defines this id."""
        for file in self.subject.unlisted:
            if any(record.id == xml_id for record in file.records):
                fix = self.subject.sources.manifest.add("data", file.name, before) if "demo" not in file.name else []
                return f"{file.name} defines it: list that file in the manifest's data.", fix
        return "", ()

    def nearest_id(self, xml_id: str) -> str:
        ids, (addon, _, name) = self.subject.scope.xml_ids, xml_id.partition(".")
        if same_name := [each for each in ids if each.partition(".")[2] == name]:
            return f"Did you mean {same_name[0]!r}?"
        siblings = (each for each in ids if each.startswith(f"{addon}."))
        return self.unlisted(xml_id)[0] or nearest(xml_id, siblings, "Define it first.")

    def made_by_code(self, xml_id: str) -> bool:
        """Code can register ids, or load a file that the manifest does not list."""
        name, _, local = xml_id.partition(".")
        if not (addon := self.subject.scope.addons.get(name)):
            return False
        quoted = re.compile(
            rf"""(?<!ref\()['"](?:{re.escape(name)}\.)?{re.escape(local)}['"]""".encode(errors="replace")
        )
        files = [*(addon.path / file for file in addon.code["files"]), *addon.path.glob("data/*.sql")]
        texts = [file.read_bytes() for file in files if file.is_file()]
        if any(b"convert_file(" in text for text in texts):
            data = (file.read_bytes() for file in addon.path.glob("d*/**/*.xml") if file.is_file())
            if any(f'id="{local}"'.encode(errors="replace") in text for text in data):
                return True
        return any(re.search(rb"ir[._]model[._]data|_load_records", text) and quoted.search(text) for text in texts)
