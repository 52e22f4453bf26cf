"""Which amount of its records a question is about."""

from collections.abc import Iterator

from teliti_agent.querying.reading import LEDGERS, Reading
from teliti_agent.querying.terms import Term


def read_measure(reading: Reading) -> None:
    terms, found = reading.terms, dict(_named(reading))
    owed = bool(reading.narrowed("residual")) and reading.family != "debts"
    balances = terms.take("balance") if owed or reading.code in LEDGERS or reading.family == "debts" else []
    says_residual = bool(terms.take("residual") + balances)
    if len(found) > 1 or (found and reading.family == "debts"):
        reading.decline(*found.values())
    if found:
        reading.parts["measure"] = next(iter(found))
    elif owed:
        unclear = terms.having("value", "whole") and terms.having("ask", "sum") and not says_residual
        reading.parts["measure"] = reading.field(_which_value(reading) if unclear else "residual")
    if reading.code in LEDGERS:
        terms.take("movement")
    if reading.family in ("trade", "ppn", "net_ppn", "debts", "profit", "journal_items"):
        terms.take("credited")
        terms.take("nett")


def _named(reading: Reading) -> Iterator[tuple[str, Term]]:
    terms = reading.terms
    for term in terms.take("measure"):
        yield reading.field(term["measure"], term), term
    for term in terms.having("basis"):
        if term["basis"] == "untaxed" and reading.code in ("expenses", "income"):
            term.means("filler")
            continue
        yield reading.field(term["basis"], term), term
    if reading.code == "cash" or reading.account_groups == {"asset"}:
        for term in terms.take("flow", "in", "out"):
            yield reading.field("debit" if term["flow"] == "in" else "credit", term), term
    elif reading.account_groups == {"expense"}:
        terms.take("flow", "in", "out")
    for term in terms.offering("field"):
        if (column := reading.source.columns.get(term["field"])) and column.type in ("money", "number"):
            term.take()
            yield column.name, term


def _which_value(reading: Reading) -> str:
    return reading.choose(
        "Some may be partly paid. Which value do you want?",
        "Ada yang mungkin sudah dibayar sebagian. Nilai yang mana?",
        residual=("What is still unpaid", "Sisa yang belum dibayar"),
        total=("Their full amounts", "Nilai penuhnya"),
    )
