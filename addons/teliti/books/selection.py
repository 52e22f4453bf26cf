"""The records that a query is about, as a domain: its source's, in the current company, with its filters."""

import datetime
from typing import Any

from odoo import models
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


def first_day(value: datetime.date, interval: str) -> datetime.date:
    """Odoo's weeks begin on the day that the language says, so weeks are put together from days here."""
    day = value.date() if isinstance(value, datetime.datetime) else value
    return day - datetime.timedelta(day.weekday()) if interval == "week" else day
