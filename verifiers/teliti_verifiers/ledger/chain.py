"""Takes documents and calculations through every check."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from teliti_verifiers.ledger.accounts import check_accounts
from teliti_verifiers.ledger.asked import Asked, Calculation
from teliti_verifiers.ledger.balance import check_balance
from teliti_verifiers.ledger.faults import Faults
from teliti_verifiers.ledger.outcome import Check, LedgerFinding
from teliti_verifiers.ledger.partner import check_partner
from teliti_verifiers.ledger.pricing import check_calculation
from teliti_verifiers.ledger.request import check_request
from teliti_verifiers.ledger.stored import Entry
from teliti_verifiers.ledger.tax import check_tax

ENTRY_CHECKS: Mapping[str, Callable[[Entry], Faults]] = {
    "balance": check_balance,
    "tax": check_tax,
    "accounts": check_accounts,
    "partner": check_partner,
}
"""The checks that need no request, and so suit any entry."""

CHECKS = (*ENTRY_CHECKS, "request")


@dataclass(frozen=True)
class Subject:
    entry: Entry
    asked: Sequence[Asked] = ()
    only_shown: bool = False
    """Its faults then fail their check but are warnings, as there is nothing to roll back."""


def verify(
    subjects: Sequence[Subject], calculations: Sequence[Calculation] = (), language: Literal["en", "id"] = "en"
) -> list[Check]:
    """A check that is given nothing is left out. One that finds nothing to look at in a document is skipped."""
    given = {name: list(_results(name, subjects, calculations)) for name in CHECKS}
    return [_check(name, results, language) for name, results in given.items() if results]


def _check(name: str, results: Sequence[tuple[str, bool, Faults]], language: str) -> Check:
    if all(faults is None for *_, faults in results):
        return Check(name, "skipped")
    faults = [(document, only_shown, fault) for document, only_shown, faults in results for fault in faults or ()]
    findings = tuple(
        LedgerFinding(
            stage=name,
            rule=fault.rule,
            severity="warning" if only_shown else fault.severity,
            file=document,
            line=fault.line,
            message=fault.indonesian if language == "id" else fault.english,
            expected=fault.expected,
            found=fault.found,
        )
        for document, only_shown, fault in faults
    )
    return Check(name, "failed" if any(fault.severity == "error" for *_, fault in faults) else "passed", findings)


def _results(
    name: str, subjects: Sequence[Subject], calculations: Sequence[Calculation]
) -> Iterator[tuple[str, bool, Faults]]:
    for subject in subjects:
        entry = subject.entry
        faults = check_request(entry, subject.asked) if name == "request" else ENTRY_CHECKS[name](entry)
        yield entry.name, subject.only_shown, faults
    if name == "tax":
        for calculation in calculations:
            yield "PPN", False, check_calculation(calculation)
