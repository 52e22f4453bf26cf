"""What the ledger verifier reports."""

from dataclasses import dataclass
from decimal import Decimal

from teliti_verifiers.findings import Finding, Status


@dataclass(frozen=True)
class LedgerFinding(Finding):
    """`stage` is the check's name and `file` the document's. `line` counts its journal lines, or is 0."""

    expected: Decimal | None = None
    found: Decimal | None = None


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    findings: tuple[LedgerFinding, ...] = ()
