"""Values for the generated tests, as Python source."""

from itertools import count

from teliti_verifiers.index import Field, Scope

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

_KINDS = {"integer": "int", "monetary": "money", "boolean": "bool", "binary": "file"}
# What the source does not show: `create` fills these in itself, or cannot do without them.
_FILLED_IN = {"resource_id", "version_id", "alias_id", "res.company.partner_id"}
_NEEDED = {"stock.picking": ["picking_type_id"], "mrp.production": ["product_id"], "hr.expense": ["employee_id"]}
# Installing makes records of these, though no data file does.
_INSTALLED = {"account.account", "account.journal", "account.tax", "stock.picking.type", "stock.warehouse"}


def plain_value(kind: str, number: int) -> str:
    return {
        "html": f'"<p>Sample {number}</p>"',
        "int": f"{number + 6}",
        "float": f"{number + 1}.5",
        "money": f"{number}500.0",
        "bool": "True",
        "date": f"date(2030, 1, {number + 14})",
        "datetime": f'fields.Datetime.to_datetime("2030-01-{number + 14} 08:30:00")',
        "image": "IMAGE",
        "file": 'base64.b64encode(b"Sample")',
    }.get(kind, f'"Sample {number}"')


class Samples:
    """Records of Odoo's models. The first may be one that is there already, and each other is made."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        # Odoo's own models have unique fields too, so no two of their records get the same text.
        self._serial = count(1)

    def record(self, model: str, number: int, trail: tuple[str, ...] = ()) -> str:
        if number == 1 and (model in _INSTALLED or model in self._scope.xml_ids.values()):
            return f'self.env["{model}"].search([], limit=1)'
        values = ", ".join(f'"{name}": {value}' for name, value in self.required(model, trail).items())
        return f'self.env["{model}"].create({{{values}}})'

    def required(self, model: str, trail: tuple[str, ...] = ()) -> dict[str, str]:
        """What one of Odoo's models must be given."""
        values, number = {}, next(self._serial)
        own = self._scope.models[model]
        for name, field in own.fields.items():
            needed = name in _NEEDED.get(model, ()) or (
                (field.required or (name == "name" and field.type == "char"))
                and field.type != "one2many"
                and not _has_value(field)
                and name not in own.delegates.values()
                and not {name, f"{model}.{name}"} & _FILLED_IN
            )
            if needed and field.comodel not in (*trail, model):
                values[name] = self._odoo_value(field, number, (*trail, model))
        return values

    def _odoo_value(self, field: Field, number: int, trail: tuple[str, ...]) -> str:
        if field.comodel:
            return self.record(field.comodel, 1, trail) + (".id" if field.type == "many2one" else ".ids")
        if field.selection:
            return repr(next(iter(field.selection)))
        if field.type == "char" and field.name != "name":
            return f'"X{number}"'
        return plain_value(_KINDS.get(field.type, field.type), number if field.type == "char" else 1)


def _has_value(field: Field) -> bool:
    source = field.target if field.args.get("inherited") and field.target else field
    return "default" in source.args or ("compute" in source.args and (source.name != "name" or not source.required))
