"""The fields that an expression can name: the spec's own, and those that Odoo's models already have."""

from collections.abc import Iterable, Mapping

from teliti_agent.coding.spec import Choice, FieldSpec, FieldType, ModelSpec
from teliti_verifiers.index import Model

_TYPES: dict[str, FieldType] = {
    "char": "char",
    "text": "text",
    "integer": "int",
    "float": "float",
    "monetary": "money",
    "boolean": "bool",
    "date": "date",
    "datetime": "datetime",
    "selection": "choice",
    "many2one": "link",
}


class Schema:
    def __init__(self, models: Iterable[ModelSpec], odoo: Mapping[str, Model]) -> None:
        self.models = {model.name: model for model in models}
        self._odoo = odoo
        self._fields: dict[str, dict[str, FieldSpec]] = {}

    def fields(self, model: str) -> dict[str, FieldSpec]:
        if model not in self._fields:
            own = self.models[model].fields if model in self.models else ()
            self._fields[model] = {field.name: field for field in (*self._odoo_fields(model), *own)}
        return self._fields[model]

    def is_new(self, model: str | None) -> bool:
        return model in self.models and not self.models[model].extends

    def is_own(self, model: str, name: str) -> bool:
        return model in self.models and any(field.name == name for field in self.models[model].fields)

    def holder(self, model: str) -> tuple[ModelSpec, FieldSpec] | None:
        """The model and the field that list this model's records as lines. Its owner comes first."""
        holders = [(m, f) for m in self.models.values() for f in m.fields if f.inverse and f.comodel == model]
        return min(holders, key=lambda each: each[1].inverse != self.models[model].owner, default=None)

    def _odoo_fields(self, model: str) -> Iterable[FieldSpec]:
        for field in self._odoo[model].fields.values() if model in self._odoo else ():
            # A stored formula is computed with full rights, so it would show a restricted field to everyone.
            restricted = field.args.get("groups") or (field.target and field.target.args.get("groups"))
            if field.type in _TYPES and not restricted and (field.type != "selection" or field.selection):
                choices = [Choice.model_construct(key=k, label=text) for k, text in (field.selection or {}).items()]
                yield FieldSpec.model_construct(
                    name=field.name,
                    label=field.label,
                    type=_TYPES[field.type],
                    comodel=field.comodel or None,
                    choices=tuple(choices),
                )
