"""What a check is. To add one, write a subclass in `checks/`, and give it a `teliti.audit.check` record."""

import datetime
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, ClassVar

from odoo import models
from odoo.tools import SQL

from teliti_agent.accounting.dates import Period
from teliti_verifiers.ledger.faults import Fault, Faults, money
from teliti_verifiers.ledger.stored import Entry, Tax

from ..books.stored import read_currency, read_entries, read_tax
from ..books.taxes import PpnTaxes

Row = dict[str, Any]
Words = tuple[str, str]
CHECKS: dict[str, type["Check"]] = {}


@dataclass(frozen=True)
class Found:
    """`subject` tells a fault from others of its rule, night after night. Without one, the entry does."""

    fault: Fault
    move_id: int | None
    subject: str = ""
    date: datetime.date | None = None
    journal_id: int | None = None

    @property
    def key(self) -> str:
        return f"{self.fault.rule}:{self.subject or self.move_id}"


class Check(ABC):
    code: ClassVar[str] = ""
    whole: ClassVar[bool] = False
    """Its query has to see the books at once, as it compares entries. Other checks get a range of ids at a time."""

    def __init_subclass__(cls) -> None:
        if cls.code:
            CHECKS[cls.code] = cls

    def __init__(self, company: models.Model, period: Period, today: datetime.date) -> None:
        self.company, self.env, self.period, self.today = company, company.env, period, today
        self.currency = read_currency(company.currency_id)
        self.ids = (0, 2**31 - 1)

    def skipped(self) -> Words | None:
        """Why the check does not apply to this company."""
        return None

    @abstractmethod
    def candidates(self) -> SQL:
        """Rows that miss no fault. Each has its own `id`, which is an entry's unless the check is `whole`."""

    @abstractmethod
    def judge(self, rows: Sequence[Row]) -> Iterable[Found]: ...

    def in_range(self, column: str) -> SQL:
        return SQL("%s BETWEEN %s AND %s", SQL.identifier(*column.split(".")), *self.ids)

    def in_scope(self, states: tuple[str, ...] = ("posted",)) -> SQL:
        """For the entries under audit, as `move`."""
        return SQL(
            "move.company_id = %s AND move.state IN %s AND move.date BETWEEN %s AND %s AND %s",
            *(self.company.id, states, self.period.first, self.period.last, self.in_range("move.id")),
        )

    def money(self, amount: Decimal | float) -> str:
        return money(Decimal(str(amount)), self.currency)


class EntryCheck(Check):
    """Its candidates are judged by the ledger verifier's own `rule`, of which it reports the faults in `finds`."""

    rule: ClassVar[Callable[[Entry], Faults | Iterator[Fault]]]
    finds: ClassVar[tuple[str, ...]]

    def judge(self, rows: Sequence[Row]) -> Iterator[Found]:
        moves = self.env["account.move"].browse(row["id"] for row in rows)
        for move, entry in zip(moves, read_entries(moves), strict=True):
            yield from (Found(fault, move.id) for fault in type(self).rule(entry) or () if fault.rule in self.finds)

    def with_line(self, condition: SQL) -> SQL:
        """The entries that have a `line` for which this holds."""
        return SQL(
            """SELECT DISTINCT move.id FROM account_move_line line JOIN account_move move ON move.id = line.move_id
            WHERE %s AND %s AND (%s)""",
            *(self.in_scope(), self.in_range("line.move_id"), condition),
        )


class PpnCheck(EntryCheck):
    def skipped(self) -> Words | None:
        if self.company.account_fiscal_country_id.code != "ID":
            return "The company is not Indonesian.", "Perusahaan ini bukan perusahaan Indonesia."
        return None

    def taxes(self) -> list[tuple[int, Tax]]:
        """Each PPN tax, with the id that a line lists it by: its own, or its group's."""
        taxes, kinds = self.env["account.tax"].with_context(active_test=False), PpnTaxes(self.company)
        listed = taxes.search(taxes._check_company_domain(self.company))
        pairs = [(tax.id, read_tax(kinds, member)) for tax in listed for member in tax.flatten_taxes_hierarchy()]
        return [(key, tax) for key, tax in pairs if tax.ppn]

    def with_tax(self, cases: Sequence[tuple[int, SQL]]) -> SQL:
        """The entries with a line of one of these taxes, where its condition on `move` holds."""
        either = SQL(" OR ").join(SQL("(rel.account_tax_id = %s AND %s)", *case) for case in cases)
        return SQL(
            """SELECT DISTINCT move.id FROM account_move_line_account_tax_rel rel
            JOIN account_move_line line ON line.id = rel.account_move_line_id
            JOIN account_move move ON move.id = line.move_id
            WHERE rel.account_tax_id = ANY(%s) AND %s AND %s AND (%s)""",
            *([key for key, _ in cases], self.in_scope(), self.in_range("line.move_id"), either or SQL("FALSE")),
        )


def dated(first: datetime.date, before: datetime.date = datetime.date.max) -> SQL:
    """By the date that decides a `move`'s rate of PPN."""
    day = SQL("COALESCE(move.invoice_date, move.date)")
    return SQL("%s >= %s AND %s < %s", day, first, day, before)
