"""A data source: the records of one model that questions may be about, and the fields that they may use."""

import ast
import re
from typing import Any

from odoo import api, fields, models
from odoo.exceptions import ValidationError
from odoo.fields import Domain

from teliti_agent.querying.reading import side_of
from teliti_agent.querying.schema import Column, Source, Type

from ...books.locales import spoken_locales

TYPES: dict[str, Type] = {
    **{"monetary": "money", "float": "number", "integer": "number", "date": "date", "datetime": "date"},
    **{"char": "text", "selection": "choice", "many2one": "link", "boolean": "flag"},
}
_OF_MODEL = "[('model_id', '=', model_id), ('store', '=', True), ('ttype', 'in', %s)]"
_ROLES = {"date": ("date", "datetime"), "amount": ("monetary", "float", "integer"), "state": ("selection",)}


class TelitiSource(models.Model):
    _name = "teliti.source"
    _description = "Teliti Data Source"
    _order = "sequence, id"

    name = fields.Char(required=True, translate=True)
    code = fields.Char(required=True, copy=False, help="What a query calls it, in letters, digits and underscores.")
    sequence = fields.Integer(default=100)
    active = fields.Boolean(default=True)
    words = fields.Text(help="What people call it, in any language, with commas between.")
    note = fields.Char(translate=True, help="Told with each answer, such as: net of credit notes.")
    model_id = fields.Many2one(
        "ir.model", required=True, ondelete="cascade", domain=[("transient", "=", False), ("abstract", "=", False)]
    )
    model_name = fields.Char("Model Name", related="model_id.model")
    domain = fields.Char("Filter", default="[]", help="Every question is held to it.")
    field_ids = fields.Many2many(
        "ir.model.fields",
        string="Allowed Fields",
        domain=_OF_MODEL % list(TYPES),
        help="Questions may filter, group and add up these, besides the date, the amount and the status.",
    )
    date_field_id = fields.Many2one(
        "ir.model.fields", "Date", domain=_OF_MODEL % list(_ROLES["date"]), help="What “last month” is about."
    )
    amount_field_id = fields.Many2one(
        "ir.model.fields", "Amount", domain=_OF_MODEL % list(_ROLES["amount"]), help="What “total” is about."
    )
    sign = fields.Selection(
        [("kept", "As stored"), ("reversed", "Reversed"), ("natural", "By the account's nature")],
        required=True,
        default="kept",
        help="Odoo stores what is owed or earned as negative. Reversed, it reads as positive.",
    )
    state_field_id = fields.Many2one("ir.model.fields", "Status", domain=_OF_MODEL % list(_ROLES["state"]))
    posted_states = fields.Char(
        "Counted Statuses", help="The status values that count unless drafts are asked for, with commas between."
    )

    _code_unique = models.Constraint("UNIQUE(code)", "Another data source has this code.")

    @api.onchange("model_id")
    def _onchange_model_id(self) -> None:
        self.update({"domain": "[]", "field_ids": False} | {f"{role}_field_id": False for role in _ROLES})

    @api.constrains("code")
    def _check_code(self) -> None:
        if not all(re.fullmatch(r"\w{1,64}", source.code) for source in self):
            raise ValidationError(self.env._("A code has up to 64 letters, digits and underscores."))

    @api.constrains("model_id", "field_ids", "date_field_id", "amount_field_id", "state_field_id", "sign")
    def _check_fields(self) -> None:
        for source in self:
            if self.env[source.model_name]._abstract:
                raise ValidationError(self.env._("%s has no records to ask about.", source.model_id.name))
            kinds = [(each, tuple(TYPES)) for each in source.field_ids]
            for field, types in kinds + [(source[f"{role}_field_id"], types) for role, types in _ROLES.items()]:
                if field and not (field.model_id == source.model_id and field.store and field.ttype in types):
                    message = self.env._("%s is not a stored field of this model, of a type that fits.", field.name)
                    raise ValidationError(message)
            if source.sign == "natural" and source.model_name != "account.move.line":
                raise ValidationError(self.env._("Only journal items have an account's nature."))

    @api.constrains("model_id", "domain")
    def _check_domain(self) -> None:
        for source in self:
            try:
                source._domain().validate(self.env[source.model_name])
            except (ValueError, SyntaxError, TypeError, KeyError) as error:
                raise ValidationError(self.env._("The filter cannot be used: %s", error)) from error

    @api.constrains("state_field_id", "posted_states")
    def _check_states(self) -> None:
        for source in self.filtered("state_field_id"):
            known = self.env[source.model_name]._fields[source.state_field_id.name].get_values(self.env)
            if not source._posted() or set(source._posted()) - set(known):
                raise ValidationError(self.env._("Name the statuses that count, among: %s", ", ".join(known)))

    def _domain(self) -> Domain:
        return Domain(ast.literal_eval((self.domain or "[]").strip()))

    def _posted(self) -> list[str]:
        return _listed(self.posted_states)

    def _fields_in_use(self) -> list[str]:
        """Which fields a source names is configuration, which its users may not otherwise read."""
        own = self.sudo()
        return (own.date_field_id | own.amount_field_id | own.state_field_id | own.field_ids).mapped("name")

    @api.model
    def _schemas(self) -> dict[str, Source]:
        """Of the sources whose model the user may read."""
        usable = self.search([]).filtered(lambda source: self.env[source.model_name].has_access("read"))
        return {source.code: source._schema() for source in usable}

    def _schema(self) -> Source:
        model, names = self.env[self.model_name], self._fields_in_use()
        locales = dict.fromkeys([self.env.lang or "en_US", *spoken_locales(self.env)])
        # fields_get leaves out what the user's groups may not read, and takes no names for all names.
        views = [model.with_context(lang=code).fields_get(names or ["id"], ["string", "selection"]) for code in locales]
        columns = {
            name: _column(name, TYPES[model._fields[name].type], [view[name] for view in views])
            for name in names
            if name in views[0]
        }
        roles = {role: self.sudo()[f"{role}_field_id"].name for role in _ROLES}
        # The reader puts "vendor bills" together from its words, however that name is translated.
        called = [] if side_of(self.code) else [self.with_context(lang=code).name for code in locales]
        words = (*_listed(self.words), *called)
        allowed = {role: name if name in columns else None for role, name in roles.items()}
        return Source(self.code, self.name, columns, words, self.note or "", **allowed)


def _column(name: str, kind: Type, descriptions: list[dict[str, Any]]) -> Column:
    labels = [dict(each.get("selection", ())) for each in descriptions]
    choices = {value: tuple(each[value] for each in labels) for value in labels[0]}
    return Column(name, kind, tuple(each["string"] for each in descriptions), choices)


def _listed(text: str | bool) -> list[str]:
    return [word.strip() for word in re.split(r"[,;\n]", str(text or "")) if word.strip()]
