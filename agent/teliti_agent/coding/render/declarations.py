"""The Python that declares a model's fields."""

from teliti_agent.coding.spec import FIELD_CLASSES, FieldSpec, ModelSpec
from teliti_agent.language import Language, say
from teliti_verifiers.index import Scope

_DEFAULTS = {
    ("date", "today"): "fields.Date.context_today",
    ("datetime", "now"): "fields.Datetime.now",
    ("link", "user"): "lambda self: self.env.user",
    ("link", "company"): "lambda self: self.env.company",
    ("link", "employee"): "lambda self: self.env.user.employee_id",
    ("link", "currency"): "lambda self: self.env.company.currency_id",
}


def record_name(model: ModelSpec) -> FieldSpec | None:
    """The field that stands for a record in links and in the breadcrumb."""
    for kind in ("char", "link", "date", "datetime", "choice", "int", "text"):
        fields = [field for field in model.fields if field.type == kind]
        if fields:
            names = [f for f in fields[:3] if f.name.split("_")[0] in ("name", "nama", "title", "judul") and f.required]
            return (names or fields)[0]
    return None


def currency_field(model: ModelSpec) -> str:
    """The currency of a new model's amounts: the one that the user asked for, or else one that is added."""
    return next((f.name for f in model.fields if f.type == "link" and f.comodel == "res.currency"), "currency_id")


def adds_currency(model: ModelSpec) -> bool:
    kinds, names = {field.type for field in model.fields}, {field.name for field in model.fields}
    return not model.extends and "money" in kinds and currency_field(model) not in names


def field_class(model: ModelSpec, field: FieldSpec, scope: Scope) -> str:
    # A currency added to one of Odoo's models could clash with the one that another app adds.
    if field.type == "money" and model.extends and "currency_id" not in scope.models[model.name].fields:
        return "Float"
    return FIELD_CLASSES[field.type]


class Declarations:
    def __init__(self, model: ModelSpec, scope: Scope, language: Language) -> None:
        self._model, self._scope = model, scope
        self.must_be_unique = say(language, " must be unique.", " harus unik.")
        self.class_name = model.table.title().replace("_", "")
        self.record_name = None if model.extends else record_name(model)
        self.adds_currency = adds_currency(model)

    def field(self, field: FieldSpec) -> str:
        model, kind = self._model, field_class(self._model, field, self._scope)
        arguments: dict[str, object] = {
            "comodel_name": field.comodel,
            "selection": [(choice.key, choice.label) for choice in field.choices],
            "string": field.label,
            "required": field.required,
        }
        if field.type == "links":
            arguments["relation"] = f"{model.table[:28]}_{field.name.removesuffix('_ids')[-30:]}_rel"
        if field.type == "links" and field.comodel == model.name:
            arguments |= {"column1": "record_id", "column2": "linked_id"}
        if kind == "Monetary" and not model.extends and currency_field(model) != "currency_id":
            arguments["currency_field"] = currency_field(model)
        if model.name == "hr.employee":
            # Other users read employees through hr.employee.public, which fails on a field that it lacks.
            arguments["groups"] = "hr.group_hr_user"
        written = [f"{name}={value!r}" for name, value in arguments.items() if value]
        if field.unique:
            written.append("copy=False")
        if field.default is not None:
            written.append(f"default={_DEFAULTS.get((field.type, str(field.default)), repr(field.default))}")
        return f"fields.{kind}({', '.join(written)}{',' * (len(written) > 2)})"
