"""From the groups that the database gave to the rows that were asked for, and the check of their sum."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from teliti_agent.language import Language, say
from teliti_agent.querying.query import Query
from teliti_verifiers.ledger.outcome import Check, LedgerFinding

CHECK = "recount"
_COMPARE = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt}
_COMPARE[">="] = operator.ge
_TOLERANCE = 0.01


@dataclass(frozen=True)
class Part:
    """Some records: how many, and the sum of their measure."""

    count: int
    total: float
    key: int | str | None = None

    def figure(self, aggregate: str) -> float | None:
        if aggregate == "average":
            return round(self.total / self.count, 2) if self.count else None
        return self.count if aggregate == "count" else round(self.total, 6) + 0


def ranked(groups: Sequence[Part], query: Query) -> list[Part]:
    """Those that the query keeps, before its limit. Without an order, time runs forward and the largest lead."""

    def figure(group: Part) -> float:
        return group.figure(query.aggregate) or 0

    kept = [each for each in groups if all(_COMPARE[b.operator](figure(each), b.value) for b in query.having)]
    if query.interval and not query.order:
        return sorted(kept, key=lambda group: (group.key is None, str(group.key)))
    return sorted(kept, key=figure, reverse=query.order != "ascending")


def across(groups: Sequence[Part], query: Query) -> float | None:
    """The one figure of these groups."""
    if query.across == "count":
        return len(groups)
    if query.across == "average":
        return Part(len(groups), sum(group.figure(query.aggregate) or 0 for group in groups)).figure("average")
    return together(groups).figure(query.aggregate)


def together(parts: Sequence[Part]) -> Part:
    return Part(sum(part.count for part in parts), float(sum(Decimal(str(part.total)) for part in parts)))


def recount(whole: Part, parts: Sequence[Part], language: Language) -> Check:
    """`whole` and `parts` come from separate statements, so a record that one drops or repeats shows."""
    added = together(parts)
    if added.count == whole.count and abs(added.total - whole.total) <= max(_TOLERANCE, abs(whole.total) * 1e-14):
        return Check(CHECK, "passed")
    message = say(
        language,
        f"The parts come to {added.total:.2f} in {added.count} records, but the whole to {whole.total:.2f} in"
        f" {whole.count}.",
        f"Rinciannya berjumlah {added.total:.2f} dari {added.count} catatan, tetapi totalnya {whole.total:.2f} dari"
        f" {whole.count}.",
    )
    expected, found = Decimal(str(whole.total)), Decimal(str(added.total))
    finding = LedgerFinding(CHECK, "parts-differ", "error", "", 0, message, expected=expected, found=found)
    return Check(CHECK, "failed", (finding,))
