"""The records that a query is about, which are its source's in the current company, and how their values read."""

import datetime
from typing import Any

from odoo import fields, models
from odoo.fields import Domain
from odoo.tools import escape_psql

from teliti_agent.querying.query import Filter, Query
from teliti_agent.querying.schema import Source

from .accounts import account_name
from .desk import Desk

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_SIGNED_ROLES = ("amount", "total", "untaxed", "residual", "balance")


class Selection:
    def __init__(self, desk: Desk, query: Query, source: Source) -> None:
        self._desk, self._query, self._source = desk, query, source
        self._record = desk.env["teliti.source"].search([("code", "=", source.code)])
        self.model = desk.env[self._record.model_name]
        self.names: dict[tuple[str, int], str] = {}
        self.accounts = desk.env["account.account"].union(
            *(
                self._linked(each)
                for each in query.filters
                if source.role(each.field) == "account" and each.operator in ("=", "in") and each.value
            )
        )
        self.domain = Domain.AND([self._record._domain(), self._company(), self._status()])
        self.domain &= Domain.AND(map(self._condition, query.filters))

    @property
    def by_nature(self) -> bool:
        return bool(self._record.sign == "natural")

    def sign(self, name: str | None, accounts: models.Model | None = None) -> int:
        """What turns a stored value into one that is positive in the natural sense."""
        if self._source.role(name) not in _SIGNED_ROLES:
            return 1
        if self.by_nature:
            groups = set((accounts or self.accounts).mapped("internal_group"))
            return -1 if groups and groups <= {"liability", "equity", "income"} else 1
        return -1 if self._record.sign == "reversed" else 1

    def currency(self) -> str | None:
        """Amounts in several currencies are never added or compared."""
        used = [
            self._query.measure or self._source.amount,
            self._query.order_by,
            *(each.field for each in self._query.filters),
        ]
        amounts = [self.model._fields[name] for name in used if name and self._source.columns[name].type == "money"]
        currencies = self._desk.env["res.currency"]
        for name in {amount.get_currency_field(self.model) for amount in amounts}:
            if name == "company_currency_id" or not self.model._fields[name]._description_groupable(self.model.env):
                currencies |= self._desk.env.company.currency_id
            else:
                currencies = currencies.union(*(each for (each,) in self.model._read_group(self.domain, [name])))
        if len(currencies) > 1:
            codes = ", ".join(currencies.mapped("name"))
            self._desk.refuse(
                f"These amounts are in several currencies ({codes}). Ask about one of them.",
                f"Nilai-nilai ini dalam beberapa mata uang ({codes}). Tanyakan salah satunya.",
            )
        return (currencies or self._desk.env.company.currency_id).name if amounts else None

    def cell(self, name: str, value: Any) -> str | float | None:
        """A stored value as the answer shows it."""
        column = self._source.columns[name]
        if column.type in ("money", "number"):
            return float(self.sign(name) * value) + 0
        if column.type == "flag":
            return self._desk.say("Yes", "Ya") if value else self._desk.say("No", "Tidak")
        if not value:
            return None
        if isinstance(value, datetime.datetime):
            value = fields.Date.context_today(self.model, value)
        if column.type == "link":
            return name_of(value)
        return column.choices[value][0] if value in column.choices else str(value)

    def _company(self) -> Domain:
        shared = not {"company_id", "company_ids"} & set(self.model._fields)
        return Domain.TRUE if shared else Domain(self.model._check_company_domain(self._desk.env.company))

    def _status(self) -> Domain:
        name, status = self._record.sudo().state_field_id.name, self._query.status
        if not name or status == "any":
            return Domain.TRUE
        known = self.model._fields[name].get_values(self.model.env)
        posted, cancelled = self._record._posted(), [value for value in known if value.startswith(("cancel", "reject"))]
        drafts = [value for value in known if value not in (*posted, *cancelled)]
        values = {"posted": posted, "draft": drafts, "posted_or_draft": posted + drafts, "cancelled": cancelled}
        return Domain(name, "in", values[status])

    def _condition(self, condition: Filter) -> Domain:
        name, kind, operator = condition.field, self._source.columns[condition.field].type, str(condition.operator)
        value: Any = condition.value
        if operator == "contains":
            return Domain(name, "ilike", escape_psql(value))
        if isinstance(value, bool):
            return Domain(name, operator, value)
        if kind == "link":
            records = self._linked(condition)
            among = Domain(name, "child_of" if records._name == "res.partner" else "in", records.ids)
            return among if operator in ("=", "in") else ~among
        if kind in ("money", "number") and self.sign(name) < 0:
            operator, value = _MIRRORED.get(operator, operator), -value
        return Domain(name, operator, value)

    def _linked(self, condition: Filter) -> models.Model:
        ids = condition.value if isinstance(condition.value, list) else [condition.value]
        model = self.model.env[self.model._fields[condition.field].comodel_name].with_context(active_test=False)
        records = model.search([("id", "in", ids)])
        if missing := set(ids) - set(records.ids):
            key = f"{condition.field} {missing.pop()}"
            self._desk.refuse(f"There is no {key} that you may see.", f"Tidak ada {key} yang boleh Anda lihat.")
        # The books are kept by company, so a person stands for theirs.
        stands_for = {each.id: each.commercial_partner_id if each._name == "res.partner" else each for each in records}
        self.names |= {(condition.field, key): name_of(record) for key, record in stands_for.items()}
        return model.union(*stands_for.values())


def name_of(record: models.Model) -> str:
    if not record.has_access("read"):
        return f"#{record.id}"
    return f"{record.code} {account_name(record)}" if record._name == "account.account" else str(record.display_name)
