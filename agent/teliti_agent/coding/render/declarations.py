"""The Python that declares a model's fields."""

from collections.abc import Container

from teliti_agent.coding.render.behaviour import Behaviour
from teliti_agent.coding.spec import FIELD_CLASSES, NUMBERS, FieldSpec, ModelSpec
from teliti_verifiers.index import Scope

DEFAULT_SOURCES = {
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
        fields = [f for f in model.fields if f.type == kind and f.name != model.owner and not f.formula]
        if fields:
            names = [f for f in fields[:3] if f.name.split("_")[0] in ("name", "nama", "title", "judul") and f.required]
            return ([field for field in fields if field.numbering] or names or fields)[0]
    return None


def currency_field(model: ModelSpec) -> str:
    """The currency of a new model's amounts: the one that the user asked for, or else one that is added."""
    return next((f.name for f in model.fields if f.type == "link" and f.comodel == "res.currency"), "currency_id")


def company_field(model: ModelSpec) -> str:
    return next((f.name for f in model.fields if f.type == "link" and f.comodel == "res.company"), "company_id")


def adds_company(model: ModelSpec) -> bool:
    return model.multi_company and all(field.name != company_field(model) for field in model.fields)


def adds_currency(model: ModelSpec) -> bool:
    kinds, names = {field.type for field in model.fields}, {field.name for field in model.fields}
    return not model.extends and "money" in kinds and currency_field(model) not in names


def field_class(model: ModelSpec, field: FieldSpec, scope: Scope) -> str:
    # A currency added to one of Odoo's models could clash with the one that another app adds.
    if field.type == "money" and model.extends and "currency_id" not in scope.models[model.name].fields:
        return "Float"
    return FIELD_CLASSES[field.type]


class Declarations:
    def __init__(self, model: ModelSpec, scope: Scope, behaviour: Behaviour, owned: Container[str] = ()) -> None:
        """`owned` names the models that are lines of another."""
        self._model, self._scope, self._behaviour, self._owned = model, scope, behaviour, owned
        self.class_name = model.table.title().replace("_", "")
        self.record_name = None if model.extends else record_name(model)
        self.adds_currency, self.adds_company = adds_currency(model), adds_company(model)
        self.last = [field for name in ("api", "models", "fields") for field in model.fields if field.name == name]

    def field(self, field: FieldSpec) -> str:
        model, kind = self._model, field_class(self._model, field, self._scope)
        arguments: dict[str, object] = {
            "comodel_name": field.comodel,
            "inverse_name": field.inverse,
            "selection": [(choice.key, choice.label) for choice in field.choices],
            "string": field.label,
            "required": field.required,
        }
        is_state = model.workflow and model.workflow.field == field.name
        if field.formula or field.method:
            arguments |= {"compute": f"_compute_{field.name}", "store": self._behaviour.is_stored(field)}
        if field.name == model.owner:
            arguments |= {"ondelete": "cascade", "index": True}
        arguments |= {"readonly": bool(is_state or field.numbering), "tracking": field.tracked}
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
        if field.unique or is_state or field.numbering or (field.inverse and field.comodel in self._owned):
            written.append(f"copy={bool(field.inverse)}")
        if default := self._default(field):
            written.append(f"default={default}")
        return f"fields.{kind}({', '.join(written)}{',' * (len(written) > 2)})"

    def _default(self, field: FieldSpec) -> str:
        if field.default is not None:
            return DEFAULT_SOURCES.get((field.type, str(field.default)), repr(field.default))
        if field.numbering:
            return repr("/")
        # Odoo checks a rule only if a field of it is given, so a record that left them all out would get by.
        checked = not (self._model.extends or field.derived) and self._behaviour.is_checked(field)
        return ("0" if field.type in NUMBERS else "lambda self: []" if field.inverse else "") if checked else ""
