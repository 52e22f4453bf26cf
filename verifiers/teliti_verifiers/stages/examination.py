"""One stage's pass over a module: its findings, and the look-ups that all stages word alike."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from teliti_verifiers.findings import Finding, Outcome, Severity
from teliti_verifiers.index import Field, Model
from teliti_verifiers.index.classes import ModelClass
from teliti_verifiers.index.code import read_code
from teliti_verifiers.index.files import Fault
from teliti_verifiers.module import Subject
from teliti_verifiers.stages.hints import depend_on, nearest


class Place(NamedTuple):
    file: str
    line: int


class Examination:
    def __init__(self, subject: Subject, stage: str) -> None:
        self.subject, self.stage = subject, stage
        self.findings: list[Finding] = []
        self._reported: set[tuple[object, ...]] = set()

    def add(self, severity: Severity, rule: str, place: Place, message: str, hint: str = "") -> None:
        self.findings.append(Finding(self.stage, rule, severity, place.file, place.line, message, hint))

    def error(self, rule: str, place: Place, message: str, hint: str = "") -> None:
        self.add("error", rule, place, message, hint)

    def warning(self, rule: str, place: Place, message: str, hint: str = "") -> None:
        self.add("warning", rule, place, message, hint)

    def fault(self, fault: Fault) -> None:
        self.error(fault.rule, Place(fault.file, fault.line), fault.message, fault.hint)

    def soften(self, start: int) -> None:
        """Turn the findings from `start` on into warnings. Odoo installs a module whose demo data fails, for one."""
        self.findings[start:] = [replace(finding, severity="warning") for finding in self.findings[start:]]
        # The same cause may still be met where it is an error.
        self._reported = {cause for cause in self._reported if cause[-1] != "error"}

    def first(self, *cause: object) -> bool:
        """Whether this cause is met for the first time, so that one cause gives one finding."""
        new = cause not in self._reported
        self._reported.add(cause)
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

    def provider(self, model: Model, name: str) -> str:
        """The addon outside the scope that gives `model` this field or method, if there is one."""
        elsewhere = self.subject.index.models.get(model.name)
        if elsewhere and name in elsewhere.fields:
            return elsewhere.fields[name].addon
        return next((addon for addon, each in elsewhere.layers if name in each["members"]), "") if elsewhere else ""

    def unknown_field(self, model: Model, name: str, place: Place, use: str, severity: Severity = "error") -> None:
        if not model.complete or not self.first(model.name, name, severity):
            return
        unloaded = [each for each in self.unloaded_classes if each["name"] == model.name and name in each["fields"]]
        if unloaded:
            hint = f"{unloaded[0]['file']} defines it, but is never imported: import it in __init__.py."
        elif (addon := self.provider(model, name)) and addon not in self.subject.scope.addons:
            hint = depend_on(addon)
        else:
            hint = nearest(name, model.fields, f"Define it on {model.name}, or remove it here.")
        self.add(severity, "field-unknown", place, f"{model.name} has no field {name!r}, named in {use}.", hint)

    def unknown_method(self, model: Model, name: str, place: Place, use: str, severity: Severity = "error") -> None:
        if model.complete and name not in model.members and self.first(model.name, name, severity):
            addon = self.provider(model, name)
            hint = depend_on(addon) if addon else nearest(name, model.members, f"Define it on {model.name}.")
            self.add(severity, "method-unknown", place, f"{model.name} has no method {name!r}, named in {use}.", hint)

    def path(self, model: Model, path: str, place: Place, use: str, *, searched: bool = False) -> Field | None:
        """Check a dotted path of fields, and return the last if it is known."""
        remaining, found = path.count(".") + 1, None
        for owner, name, found in model.follow(path):
            remaining -= 1
            if found is None:
                self.unknown_field(owner, name, place, use)
            elif searched and not found.searchable:
                message = f"{owner.name}.{name} is computed and not stored, so {use} cannot search on it."
                self.error("field-unsearchable", place, message, "Give the field store=True or a search method.")
                return None
            elif remaining and found.type in ("char", "text", "integer", "float", "monetary", "boolean", "selection"):
                message = f"{path!r} in {use} goes through {name!r}, which is not relational."
                self.error("field-not-relational", place, message, f"End the path at {name!r}.")
        return None if remaining else found

    def choice(self, field: Field, value: object, place: Place, use: str) -> None:
        choices = field.selection
        if choices and isinstance(value, str) and value and value not in choices and field.args.get("validate", True):
            message = f"{value!r}, in {use}, is no choice of {field.model.name}.{field.name}."
            hint = nearest(value, map(str, choices), f"The choices are {', '.join(map(repr, list(choices)[:12]))}.")
            if field.model.complete:
                self.error("choice-unknown", place, message, hint)
