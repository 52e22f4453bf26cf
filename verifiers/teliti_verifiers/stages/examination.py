"""One stage's pass over a module, with the look-ups of fields and methods that all stages word alike."""

import re
from collections.abc import Callable, Sequence

from teliti_verifiers.findings import Severity
from teliti_verifiers.index import Field, Model
from teliti_verifiers.index.signatures import Signature
from teliti_verifiers.stages.hints import RENAMED, REPLACED, depend_on, is_mistaken, nearest
from teliti_verifiers.stages.notebook import Fix, Place
from teliti_verifiers.stages.omissions import Omissions

__all__ = ["Examination", "Fix", "Place"]

MIXINS = ("mail.thread", "mail.activity.mixin", "portal.mixin")


class Examination(Omissions):
    def aside(self) -> "Examination":
        """One whose findings count for nothing."""
        return Examination(self.subject, self.stage)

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
        if not model.complete or self.is_custom(name):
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

    def is_slip(self, mixin: Model, name: str) -> bool:
        """A mixin may count on its heirs for any name. But not for one that is nearly its own, and that none has."""
        if name in mixin.fields or name in mixin.members or self.subject.mentions[name] > 1:
            return False
        if not is_mistaken(name, {*mixin.fields, *mixin.members}):
            return False
        heirs = (each for each in self.subject.index.models.values() if each.inherits_from(mixin.name))
        return not any(name in each.fields or name in each.members for each in heirs)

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
