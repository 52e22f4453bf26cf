"""What the tools that read the books as a whole take and give."""

import datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from teliti_agent.accounting.periods import parse_span
from teliti_agent.accounting.records import Record
from teliti_verifiers.findings import Severity


def _names_a_period(text: str) -> str:
    if not parse_span(text, datetime.date.today()):
        raise ValueError("name a period, such as: last month, Q1 2026, 1/3/2026 to 15/3/2026")
    return text


Span = Annotated[
    str,
    Field(max_length=100, description="In words or dates, such as: last month, Q1 2026, 2026-03-01 to 2026-03-15."),
    AfterValidator(_names_a_period),
]


class Report(Record):
    summary: str = Field(default="", description="The result in words, in the run's language.")


class Findings(Report):
    """The findings that are open among those an audit looked for. It names them, as there may be very many."""

    audit_id: int = Field(gt=0, lt=2**31)
    severity: Severity | None = None
    only_new: bool = False
    count: int = 0


class Audit(Report):
    id: int
    verdict: Literal["pass", "fail", "incomplete"]
    errors: int
    warnings: int
    new: int
    findings: Findings


class Reconciliation(Record):
    """From one side's PPN to the movement of its accounts. Output counts credits as positive, and input debits."""

    ppn: Decimal
    collected: Decimal = Field(description="Remitted by buyers that are Pemungut, or otherwise taken off again.")
    other_taxes: Decimal = Field(description="PPnBM and other taxes that share the accounts.")
    other_accounts: Decimal = Field(description="PPN that was booked on another account.")
    other_periods: Decimal = Field(description="Booked in another month than its tax period.")
    settled: Decimal
    ledger: Decimal

    @property
    def unexplained(self) -> Decimal:
        known = self.ppn + self.collected + self.other_taxes + self.other_accounts + self.other_periods + self.settled
        return self.ledger - known


class TaxPeriod(Record):
    month: datetime.date
    output: Reconciliation
    input: Reconciliation
    net: Decimal = Field(description="Output less input, without what others remit. Positive is payable.")


class PpnRecap(Report):
    periods: tuple[TaxPeriod, ...]
    reconciled: bool


class File(Report):
    id: int = Field(gt=0, lt=2**31, description="The attachment's. It downloads from /web/content/ID.")
    name: str
