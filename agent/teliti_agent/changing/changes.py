"""What is to be changed. A step of the module's history keeps these in its notes."""

from typing import Literal

from teliti_agent.coding.spec import Choice, Constant, Dotted, FieldSpec, Label, Part, Place, Text

FORMAT = 1

ViewKind = Literal["form", "list", "search"]
VIEW_KINDS: tuple[ViewKind, ...] = ("form", "list", "search")
Kind = Literal[
    "add", "required", "optional", "unique", "repeatable", "readonly", "editable",
    "label", "help", "default", "choice", "relabel", "show", "hide", "move",
]  # fmt: skip
SWITCHES: dict[Kind, tuple[str, bool]] = {
    "required": ("required", True),
    "optional": ("required", False),
    "readonly": ("readonly", True),
    "editable": ("readonly", False),
}


class Change(Part):
    """One change to one field. A new field is an `add`, and a `show` for each of its views."""

    kind: Kind
    model: Dotted
    field: Label
    new: FieldSpec | None = None
    text: Text = ""
    """The label or the help."""
    default: Constant | None = None
    """As in a `FieldSpec`. With None, the default goes."""
    choice: Choice | None = None
    view: ViewKind | None = None
    place: Place = Place()

    def summary(self) -> str:
        """A line of the log, which is in English whatever the request's language."""
        field = f"{self.model}.{self.field}"
        where = self.place.model_dump(exclude_none=True, exclude={"xpath"})
        place = "".join(f", {key.replace('_', ' ')} {name}" for key, name in where.items())
        if self.kind == "add" and (new := self.new):
            facts = [new.type, new.comodel, "/".join(choice.label for choice in new.choices)]
            facts += ["required" * new.required, "unique" * new.unique]
            facts += [f"default {new.default}" * (new.default is not None)]
            return f"Add {field} ({', '.join(filter(None, facts))})"
        if self.choice:
            verb = "Add the choice" if self.kind == "choice" else f"Relabel {self.choice.key} as"
            return f"{verb} “{self.choice.label}” in {field}{place}"
        if self.view:
            return f"{self.kind.title()} {field} in the {self.view} view{place}"
        if self.text:
            return f"Set the {self.kind} of {field} to “{self.text}”"
        if self.kind == "default":
            return f"Set the default of {field} to {'none' if self.default is None else self.default}"
        return f"Make {field} {self.kind}"
