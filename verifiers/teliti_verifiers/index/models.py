"""Models and fields as the ORM assembles them from every class that names them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from teliti_verifiers.index.classes import DYNAMIC, ModelClass
from teliti_verifiers.index.signatures import Signature, decode

RELATIONAL = ("many2one", "one2many", "many2many")
LOG_FIELDS = {
    "create_uid": ("many2one", {"string": "Created by", "comodel_name": "res.users"}),
    "create_date": ("datetime", {"string": "Created on"}),
    "write_uid": ("many2one", {"string": "Last Updated by", "comodel_name": "res.users"}),
    "write_date": ("datetime", {"string": "Last Updated on"}),
}
# A model that overrides one of these may add fields while the registry loads.
SETUP_HOOKS = ("_add_field", "_setup_base", "_setup_fields", "_add_magic_fields")


@dataclass(eq=False)
class Field:
    name: str
    type: str
    """As in `ir.model.fields`, such as `many2one`. Empty if unknown."""
    addon: str
    """The addon that first defines it."""
    model: Model = field(repr=False)
    args: dict[str, Any] = field(repr=False)
    """Its arguments by name, merged over all definitions. One that is no literal is `DYNAMIC`."""

    def text(self, argument: str) -> str:
        value = self.args.get(argument)
        return value if isinstance(value, str) else ""

    @cached_property
    def target(self) -> Field | None:
        """The field at the end of `related`."""
        self.target = None  # Ends a circle of related fields.
        path = list(self.model.follow(self.text("related"))) if self.text("related") else []
        return path[-1][2] if path and len(path) == self.text("related").count(".") + 1 else None

    def _through_related(self) -> list[Field]:
        chain = [self]
        while (target := chain[-1].target) and target not in chain:
            chain.append(target)
        return chain

    @property
    def label(self) -> str:
        if label := next(filter(None, (each.text("string") for each in self._through_related())), ""):
            return label
        name = self._through_related()[-1].name
        return (name[:-4] if name.endswith("_ids") else name.removesuffix("_id")).replace("_", " ").title()

    @property
    def comodel(self) -> str:
        if self.type not in RELATIONAL:
            return ""
        return self.text("comodel_name") or next(
            filter(None, (f.text("comodel_name") for f in self._through_related())), ""
        )

    @property
    def required(self) -> bool:
        return self.args.get("required") is True

    @property
    def selection(self) -> dict[Any, str] | None:
        """The label of each value, or None if the values are computed or this is no Selection."""
        source = self._through_related()[-1]
        choices = source.args.get("selection")
        if self.type != "selection" or not isinstance(choices, list):
            return None
        if not all(isinstance(pair, list) and pair and isinstance(pair[0], str | int) for pair in choices):
            return None
        labels = {pair[0]: pair[1] for pair in choices if len(pair) > 1 and isinstance(pair[1], str)}
        return {pair[0]: labels.get(pair[0], str(pair[0])) for pair in choices}

    @property
    def stored(self) -> bool:
        return bool(self.args.get("store", not (self.args.get("compute") or self.args.get("related"))))

    @property
    def searchable(self) -> bool:
        """False only when that is certain."""
        return any(f.stored or f.args.get("search") or "**" in f.args for f in self._through_related()) or bool(
            self._through_related()[-1].args.get("related")
        )


class Model:
    def __init__(self, name: str, registry: Mapping[str, Model], orm: list[ModelClass]) -> None:
        self.name, self._registry, self._orm = name, registry, orm
        self.classes: list[tuple[str, ModelClass]] = []
        """The classes that name this model, each with its addon, in load order."""

    def __repr__(self) -> str:
        return f"Model({self.name!r})"

    @cached_property
    def _definition(self) -> tuple[str, ModelClass]:
        return next((each for each in self.classes if self.name not in each[1]["parents"]), self.classes[0])

    @property
    def addon(self) -> str:
        return self._definition[0]

    @property
    def abstract(self) -> bool:
        return self._definition[1]["kind"] == "abstract"

    @property
    def transient(self) -> bool:
        return any(declared["kind"] == "transient" for _, declared in [self._definition, *self._parents_layers])

    @property
    def _parents_layers(self) -> list[tuple[str, ModelClass]]:
        return [layer for layer in self.layers if layer[1]["name"] != self.name]

    @property
    def description(self) -> str:
        texts = [declared["settings"].get("_description") for _, declared in reversed(self.classes)]
        return next((text for text in texts if isinstance(text, str)), self.name)

    @cached_property
    def layers(self) -> list[tuple[str, ModelClass]]:
        """Its classes and those of its parents, the one that Python looks at last coming first."""
        self.layers = []  # Ends a circle of parents.
        layers: list[tuple[str, ModelClass]] = []
        for addon, declared in self.classes:
            parents = declared["parents"] if self.name in declared["parents"] else [*declared["parents"], self.name]
            below = [
                layer
                for parent in reversed([*parents, "base"] if self.name != "base" else parents)
                if parent in self._registry
                for layer in (layers if parent == self.name else self._registry[parent].layers)
            ]
            layers = [*{id(layer[1]): layer for layer in below}.values(), (addon, declared)]
        return layers

    def setting(self, name: str, default: Any = None) -> Any:
        """A class attribute such as `_order`."""
        values = (declared["settings"][name] for _, declared in reversed(self.layers) if name in declared["settings"])
        return next(values, default)

    def inherits_from(self, name: str) -> bool:
        return any(declared["name"] == name for _, declared in self.layers)

    @cached_property
    def delegates(self) -> dict[str, str]:
        """The field that links to each model of `_inherits`."""
        links: dict[str, str] = {}
        for _, declared in self.layers:
            if isinstance(inherits := declared["settings"].get("_inherits"), dict):
                links |= {model: link for model, link in inherits.items() if isinstance(link, str)}
            for name, each in declared["fields"].items():
                if each["args"].get("delegate") is True and isinstance(each["args"].get("comodel_name"), str):
                    links[each["args"]["comodel_name"]] = name
        return links

    @cached_property
    def complete(self) -> bool:
        """Whether a name that is not among its fields and members is certain not to exist."""
        self.complete = True  # Ends a circle of delegates.
        return (
            self.name not in self._definition[1]["parents"]
            and all(name in self._registry and self._registry[name].complete for name in self.delegates)
            and not any(
                declared["opaque"]
                or not all(parent in self._registry for parent in declared["parents"])
                or declared["members"].keys() & SETUP_HOOKS
                for _, declared in self.layers
            )
        )

    @cached_property
    def members(self) -> frozenset[str]:
        """The names of its methods and other attributes, the ORM's included."""
        classes = [*self._orm, *(declared for _, declared in self.layers)]
        return frozenset(name for declared in classes for name in declared["members"]) | {"env", "pool", "_ids"}

    def signatures(self, name: str, without: ModelClass | None = None) -> list[Signature | None]:
        """One for each definition of a member, the ORM's first. None where it is no plain method."""
        classes = (*self._orm, *(declared for _, declared in self.layers if declared is not without))
        return [
            decode(each["methods"][name]) if name in each["methods"] else None
            for each in classes
            if name in each["members"]
        ]

    @property
    def sorts_by_own_sql(self) -> bool:
        return any(name.endswith("field_to_sql") for _, each in self.classes for name in each["members"])

    @cached_property
    def deprecated(self) -> dict[str, str]:
        classes = [*self._orm, *(declared for _, declared in self.layers)]
        return {name: reason for declared in classes for name, reason in declared["deprecated"].items()}

    @cached_property
    def offers(self) -> frozenset[str]:
        """The names that it gives to the code or templates that it evaluates."""
        return frozenset(name for _, declared in self.layers for name in declared["offers"])

    @cached_property
    def fields(self) -> dict[str, Field]:
        automatic: dict[str, tuple[str, dict[str, Any]]] = {
            "id": ("integer", {"string": "ID"}),
            "display_name": ("char", {"compute": "_compute_display_name", "search": "_search_display_name"}),
        }
        if self.abstract or any(
            declared["settings"].get("_log_access", declared["settings"].get("_auto", True))
            for _, declared in self.layers
            if declared["kind"] != "abstract" and declared["name"] not in declared["parents"]
        ):
            automatic |= LOG_FIELDS
        fields = self.fields = {name: Field(name, kind, "base", self, args) for name, (kind, args) in automatic.items()}
        for addon, declared in self.layers:
            for name, new in declared["fields"].items():
                old = fields.get(name)
                args = (old.args if old and old.type == new["type"] else {}) | new["args"]
                if added := new["args"].get("selection_add"):
                    choices = args.get("selection")
                    both_literal = isinstance(choices, list) and isinstance(added, list)
                    args["selection"] = choices + added if both_literal else DYNAMIC
                fields[name] = Field(name, new["type"], old.addon if old else addon, self, args)
        for parent, link in self.delegates.items():
            for name, each in list(self._registry[parent].fields.items()) if parent in self._registry else ():
                args = {"related": f"{link}.{name}", "required": each.required, "inherited": True}
                fields.setdefault(name, Field(name, each.type, each.addon, self, args))
        return fields

    def follow(self, path: str) -> Iterator[tuple[Model, str, Field | None]]:
        """Each step of a dotted path. It stops after a name that is no field, or that leads to no known model."""
        model: Model | None = self
        for name in path.split("."):
            if model is None:
                return
            found = model.fields.get(name)
            yield model, name, found
            model = self._registry.get(found.comodel) if found else None


def assemble(classes: list[tuple[str, ModelClass]], orm: list[ModelClass]) -> dict[str, Model]:
    registry: dict[str, Model] = {}
    for addon, declared in classes:
        name = declared["name"]
        if name not in registry:
            registry[name] = Model(name, registry, orm)
        registry[name].classes.append((addon, declared))
    return registry
