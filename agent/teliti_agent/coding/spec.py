"""What is to be built. It is saved beside the module, and a developer may edit it and build again."""

import json
import keyword
from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat, ValidationError, model_validator

from teliti_agent.releases import is_newer_format
from teliti_verifiers import CannotJudge

FORMAT = 1
SPEC_FILE = "teliti-spec.json"
MAX_SPEC_BYTES = 1_000_000

FieldType = Literal[
    "char", "text", "html", "int", "float", "money", "bool", "date", "datetime",
    "choice", "image", "file", "link", "links", "lines",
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
    "lines": "One2many",
}
# Odoo keeps these outside the model's table, where no constraint reaches.
WITHOUT_COLUMN = ("image", "file", "links", "lines")
NUMBERS = ("int", "float", "money")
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
Expression = Annotated[Text, Field(min_length=1, max_length=1000)]
Key = Annotated[str, Field(pattern=r"^[a-z0-9_]+$", max_length=50)]
Constant = bool | int | FiniteFloat | Text
Right = Literal["read", "create", "write", "delete"]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Choice(Part):
    key: Key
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


class Numbering(Part):
    """The prefix and the suffix may hold `{year}`, `{y}`, `{month}` and `{day}`."""

    prefix: Annotated[Text, Field(max_length=50)] = ""
    suffix: Annotated[Text, Field(max_length=50)] = ""
    digits: Annotated[int, Field(ge=1, le=12)] = 4


class Example(Part):
    given: Annotated[dict[Name, Constant], Field(min_length=1, max_length=10)]
    result: Constant


class Method(Part):
    """A computation that no formula can say. Its `body` is the model's, and its examples are the user's."""

    wording: Annotated[Text, Field(min_length=1)]
    examples: Annotated[tuple[Example, ...], Field(min_length=3, max_length=20)]
    body: Text = ""

    @property
    def inputs(self) -> list[str]:
        return list(self.examples[0].given)

    @model_validator(mode="after")
    def _telling_examples(self) -> Self:
        if any(example.given.keys() != set(self.inputs) for example in self.examples):
            raise ValueError("each example must give the same fields")
        if len({example.result for example in self.examples}) < 3 - isinstance(self.examples[0].result, bool | str):
            raise ValueError("the examples must have different results")
        return self


class FieldSpec(Part):
    name: Name
    label: Label
    type: FieldType
    required: bool = False
    unique: bool = False
    choices: Annotated[tuple[Choice, ...], Field(max_length=500)] = ()
    comodel: Dotted | None = None
    inverse: Name | None = None
    """For lines: their link back to this model."""
    default: bool | int | FiniteFloat | Label | None = None
    formula: Expression | None = None
    method: Method | None = None
    numbering: Numbering | None = None
    tracked: bool = False
    place: Place = Place()
    in_list: bool = False
    in_search: bool = False
    source: Text = ""

    @property
    def derived(self) -> bool:
        """Whether Odoo fills it in, and nobody types it."""
        return bool(self.formula or self.method or self.numbering)

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if sum(each is not None for each in (self.default, self.formula, self.method, self.numbering)) > 1:
            raise ValueError("a field has only one of default, formula, method and numbering")
        if (self.formula or self.method) and (self.required or self.unique or self.type in WITHOUT_COLUMN):
            raise ValueError("a computed field is neither required nor unique, and holds a single value")
        if self.numbering and self.type != "char":
            raise ValueError("a numbered field is of type char")
        if (self.type == "lines") != bool(self.inverse) or (self.inverse and self.required):
            raise ValueError("a field of type lines has an inverse, and a rule rather than required")
        return self

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        if (self.type == "choice") != bool(self.choices):
            raise ValueError("a field of type choice has choices, and no other has")
        if (self.type in ("link", "links", "lines")) != bool(self.comodel):
            raise ValueError("a field of type link, links or lines has a comodel, and no other has")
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


class Overlap(Part):
    """A period of dates includes its last day. One of times may begin as another ends."""

    start: Name
    end: Name
    per: tuple[Name, ...] = ()


class RuleSpec(Part):
    """A condition that must hold, fields whose combination is unique, or periods that may not overlap."""

    name: Name
    check: Expression | None = None
    together: Annotated[tuple[Name, ...], Field(max_length=10)] = ()
    overlap: Overlap | None = None
    source: Text = ""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(map(bool, (self.check, self.together, self.overlap))) != 1:
            raise ValueError("a rule has one of check, together and overlap")
        return self


class Button(Part):
    name: Name
    label: Label
    sources: Annotated[tuple[Key, ...], Field(min_length=1)]
    target: Key
    managers_only: bool = False


class Workflow(Part):
    field: Name
    buttons: Annotated[tuple[Button, ...], Field(min_length=1, max_length=20)]
    locked: tuple[Key, ...] = ()
    """The states in which a record cannot be edited."""
    void: tuple[Key, ...] = ()
    """The states, such as cancelled, in which a record overlaps no other."""
    source: Text = ""


class Access(Part):
    """Two groups. Managers may do everything."""

    user: Label = "User"
    manager: Label = "Manager"
    user_may: tuple[Right, ...] = ("read", "create", "write")
    own_only: bool = False
    source: Text = ""


class ModelSpec(Part):
    """A new model or, with `extends`, more fields for one of Odoo's."""

    name: Annotated[Dotted, Field(pattern=r"^[a-z][a-z0-9_]*(\.[a-z0-9_]+)*$", max_length=50)]
    title: Label
    extends: bool = False
    parent_menu: Dotted | None = None
    document: Literal["out_invoice", "in_invoice", "entry"] | None = None
    """Which face of `account.move` the places are on. One form shows all three."""
    fields: Annotated[tuple[FieldSpec, ...], Field(min_length=1, max_length=200)]
    owner: Name | None = None
    """For lines that exist only within another record: the link to it. They get no menu, and go when it goes."""
    rules: Annotated[tuple[RuleSpec, ...], Field(max_length=30)] = ()
    workflow: Workflow | None = None
    chatter: bool = False
    report: bool = False
    multi_company: bool = False
    records: Annotated[tuple[Label, ...], Field(max_length=500)] = ()
    """Records to start with, each as the value of the first field."""

    @property
    def table(self) -> str:
        return self.name.replace(".", "_")

    def field(self, name: str) -> FieldSpec:
        found = next((field for field in self.fields if field.name == name), None)
        if not found:
            raise ValueError(f"{self.name} has no field {name}")
        return found

    @model_validator(mode="after")
    def _parts_fit_the_fields(self) -> Self:
        _each_once("rule", (rule.name for rule in self.rules))
        for rule in self.rules:
            periods = (rule.overlap.start, rule.overlap.end) if rule.overlap else ()
            named = [self.field(name) for name in (*rule.together, *periods, *getattr(rule.overlap, "per", ()))]
            if any(field.type in WITHOUT_COLUMN or field.derived for field in named):
                raise ValueError(f"the rule {rule.name} can only name single values that are typed in")
            if periods and {self.field(name).type for name in periods} not in ({"date"}, {"datetime"}):
                raise ValueError(f"the rule {rule.name} needs two dates, or two dates with a time")
        if flow := self.workflow:
            _each_once("button", (button.name for button in flow.buttons))
            states = {choice.key for choice in self.field(flow.field).choices}
            named_states = {key for button in flow.buttons for key in (*button.sources, button.target)}
            if unknown := {*flow.locked, *flow.void, *named_states} - states:
                raise ValueError(f"{min(unknown)} is no choice of {flow.field}")
            if self.field(flow.field).default in (None, *flow.locked, *flow.void):
                raise ValueError(f"{flow.field} needs a default, in which the record is neither locked nor void")
        if self.owner and (self.field(self.owner).type, self.field(self.owner).required) != ("link", True):
            raise ValueError("the owner is a required link")
        if (self.extends or self.owner) and (self.workflow or self.chatter or self.report or self.multi_company):
            raise ValueError("only a new model in its own right gets buttons, chatter, a report or companies")
        if any(field.tracked for field in self.fields) and not self.chatter:
            raise ValueError("a tracked field needs chatter")
        if self.records and (self.fields[0].type != "char" or any(field.required for field in self.fields[1:])):
            raise ValueError("records need a first field of type char, and no other that is required")
        return self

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
    access: Access | None = None
    translations: dict[Label, Label] | None = None
    """The Indonesian for each label. With it, even empty, the module gets an `id.po`."""
    left_out: tuple[Text, ...] = ()
    """The words of the request that were not built."""

    @property
    def new_models(self) -> dict[str, ModelSpec]:
        return {model.name: model for model in self.models if not model.extends}

    @property
    def lacks_a_body(self) -> bool:
        return any(field.method and not field.method.body for model in self.models for field in model.fields)

    @model_validator(mode="after")
    def _models_fit_together(self) -> Self:
        _each_once("model", (model.table for model in self.models))
        held = set()
        for model in self.models:
            for field in (field for field in model.fields if field.inverse):
                lines = self.new_models.get(field.comodel or "")
                back = lines.field(field.inverse or "") if lines else None
                if not back or (back.type, back.comodel) != ("link", model.name) or lines is model:
                    raise ValueError(f"{field.name} needs another new model, whose inverse links to {model.name}")
                held.add((field.comodel, field.inverse))
            if model.workflow and not self.access and any(button.managers_only for button in model.workflow.buttons):
                raise ValueError("a button for managers needs access")
        for model in self.models:
            if model.owner and (model.name, model.owner) not in held:
                raise ValueError(f"no field of type lines holds {model.name}")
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
        if is_newer_format(stored := json.loads(content), FORMAT):
            raise CannotJudge(f"{file} is from a newer release of Teliti: upgrade Teliti to open it.")
        return ModuleSpec.model_validate(stored)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc'])) or 'spec'}: {fault['msg']}" for fault in error.errors()]
        raise CannotJudge(f"{file} is no valid spec of format {FORMAT}. {faults[0]}") from error
    except (ValueError, RecursionError) as error:
        raise CannotJudge(f"{file} is not JSON: {error}") from error
