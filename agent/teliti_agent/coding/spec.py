"""What is to be built. It is saved beside the module, and a developer may edit it and build again."""

import json
import keyword
from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat, ValidationError, model_validator

from teliti_verifiers import CannotJudge

FORMAT = 1
SPEC_FILE = "teliti-spec.json"
MAX_SPEC_BYTES = 1_000_000

FieldType = Literal[
    "char", "text", "html", "int", "float", "money", "bool", "date", "datetime",
    "choice", "image", "file", "link", "links",
]  # fmt: skip
FIELD_CLASSES: dict[FieldType, str] = {
    "char": "Char",
    "text": "Text",
    "html": "Html",
    "int": "Integer",
    "float": "Float",
    "money": "Monetary",
    "bool": "Boolean",
    "date": "Date",
    "datetime": "Datetime",
    "choice": "Selection",
    "image": "Image",
    "file": "Binary",
    "link": "Many2one",
    "links": "Many2many",
}
# Odoo keeps these outside the model's table, where no constraint reaches.
WITHOUT_COLUMN = ("image", "file", "links")
LINK_DEFAULTS = {"res.users": "user", "res.company": "company", "hr.employee": "employee", "res.currency": "currency"}


def _no_keyword(name: str) -> str:
    if keyword.iskeyword(name):
        raise ValueError(f"{name} is a Python keyword")
    return name


Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=50), AfterValidator(_no_keyword)]
Dotted = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*(\.[a-zA-Z0-9_]+)*$", max_length=120)]
# XML cannot hold the other control characters.
Text = Annotated[str, Field(pattern=r"^[^\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]*$", max_length=10_000)]
Label = Annotated[Text, Field(min_length=1, max_length=200)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Choice(Part):
    key: Annotated[str, Field(pattern=r"^[a-z0-9_]+$", max_length=50)]
    label: Label


class Place(Part):
    """Where a field goes on a form. `xpath` is where Teliti found that place; the rest is what was asked."""

    after: Label | None = None
    before: Label | None = None
    tab: Label | None = None
    section: Label | None = None
    new_tab: Label | None = None
    new_section: Label | None = None
    xpath: Annotated[Label, Field(max_length=500)] | None = None

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if self.after and self.before:
            raise ValueError("a place is either after or before")
        if self.new_tab and (self.tab or self.section):
            raise ValueError("a new tab cannot lie in an existing tab or section")
        return self


class FieldSpec(Part):
    name: Name
    label: Label
    type: FieldType
    required: bool = False
    unique: bool = False
    choices: Annotated[tuple[Choice, ...], Field(max_length=500)] = ()
    comodel: Dotted | None = None
    default: bool | int | FiniteFloat | Label | None = None
    place: Place = Place()
    in_list: bool = False
    in_search: bool = False
    source: Text = ""

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        if (self.type == "choice") != bool(self.choices):
            raise ValueError("a field of type choice has choices, and no other has")
        if (self.type in ("link", "links")) != bool(self.comodel):
            raise ValueError("a field of type link or links has a comodel, and no other has")
        if self.unique and self.type in (*WITHOUT_COLUMN, "bool"):
            raise ValueError(f"a field of type {self.type} cannot be unique")
        if self.required and self.type == "bool":
            raise ValueError("a checkbox always has a value, so it cannot be required")
        if self.default is not None and not self._default_fits():
            raise ValueError(f"{self.default!r} is no default for this field")
        _each_once("choice", (choice.key for choice in self.choices))
        return self

    def _default_fits(self) -> bool:
        match self.type, self.default:
            case ("char" | "text" | "html", str()) | ("bool", bool()) | ("date", "today") | ("datetime", "now"):
                return True
            case "int", int(number):
                return not isinstance(number, bool) and abs(number) < 2**31
            case "float" | "money", int() | float():
                return not isinstance(self.default, bool)
            case "date", str(day):
                return date.fromisoformat(day).isoformat() == day
            case "datetime", str(moment):
                return str(datetime.strptime(moment, "%Y-%m-%d %H:%M:%S")) == moment
            case "choice", key:
                return any(choice.key == key for choice in self.choices)
            case "link", current:
                return LINK_DEFAULTS.get(self.comodel or "") == current
        return False


class ModelSpec(Part):
    """A new model or, with `extends`, more fields for one of Odoo's."""

    name: Annotated[Dotted, Field(pattern=r"^[a-z][a-z0-9_]*(\.[a-z0-9_]+)*$", max_length=50)]
    title: Label
    extends: bool = False
    parent_menu: Dotted | None = None
    document: Literal["out_invoice", "in_invoice", "entry"] | None = None
    """Which face of `account.move` the places are on. One form shows all three."""
    fields: Annotated[tuple[FieldSpec, ...], Field(min_length=1, max_length=200)]

    @property
    def table(self) -> str:
        return self.name.replace(".", "_")

    @model_validator(mode="after")
    def _distinct_fields(self) -> Self:
        _each_once("field", (field.name for field in self.fields))
        if self.extends and self.parent_menu:
            raise ValueError("only a new model gets a menu")
        return self


class ModuleSpec(Part):
    format: Literal[1] = 1
    name: Name
    title: Label
    request: Text = ""
    depends: tuple[Name, ...] = ()
    """Addons that the places need. Those of the models and links are added when the module is written."""
    models: Annotated[tuple[ModelSpec, ...], Field(min_length=1, max_length=20)]

    @model_validator(mode="after")
    def _distinct_models(self) -> Self:
        _each_once("model", (model.table for model in self.models))
        return self

    def dump(self) -> str:
        content = {"format": FORMAT, **self.model_dump(mode="json", exclude_defaults=True)}
        return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def _each_once(what: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"the {what} {name} is there {count} times")


def load_spec(file: Path) -> ModuleSpec:
    with file.open("rb") as opened:
        content = opened.read(MAX_SPEC_BYTES + 1)
    if len(content) > MAX_SPEC_BYTES:
        raise CannotJudge(f"{file} is larger than the 1 MB that a spec may be.")
    try:
        return ModuleSpec.model_validate(json.loads(content))
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc'])) or 'spec'}: {fault['msg']}" for fault in error.errors()]
        raise CannotJudge(f"{file} is no valid spec of format {FORMAT}. {faults[0]}") from error
    except (ValueError, RecursionError) as error:
        raise CannotJudge(f"{file} is not JSON: {error}") from error
