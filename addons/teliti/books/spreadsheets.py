"""Findings, a recap and an answer as XLSX files, in the reader's language."""

import datetime
import re
from collections.abc import Iterator

from odoo import api, models
from odoo.exceptions import UserError
from odoo.tools import split_every

from teliti_agent.accounting.reports import PpnRecap
from teliti_agent.querying.query import Answer

from .workbook import Cell, workbook

MOST_ROWS = 100_000

_FINDINGS = {
    **{"severity": 10, "state": 10, "check_id": 26, "date": 11, "move_id": 22, "journal_id": 18, "message": 70},
    **{"currency_id": 9, "expected": 18, "found": 18, "advice": 60, "reason": 30, "company_id": 20},
}


def of_findings(findings: models.Model) -> tuple[str, bytes]:
    env = findings.env
    if len(findings) > MOST_ROWS:
        raise UserError(env._("A spreadsheet holds up to %s findings. Choose a shorter period.", MOST_ROWS))
    described = findings.fields_get(list(_FINDINGS), ["string", "selection"])

    def cell(finding: models.Model, name: str) -> Cell:
        value = finding[name]
        if isinstance(value, models.BaseModel):
            return value.display_name or None
        if name in ("expected", "found"):
            return value if finding.expected or finding.found else None
        return dict(described[name].get("selection", ())).get(value, value) or None

    def rows() -> Iterator[list[Cell]]:
        for some in split_every(1000, findings.ids, findings.browse):
            yield from ([cell(finding, name) for name in _FINDINGS] for finding in some)
            env.invalidate_all()

    columns = [(described[name]["string"], width) for name, width in _FINDINGS.items()]
    return f"{env._('Findings')}.xlsx", workbook((env._("Findings"), columns, rows()))


def of_recap(env: api.Environment, recap: PpnRecap) -> tuple[str, bytes]:
    month, output, paid = env._("Tax Period"), env._("Output PPN"), env._("Input PPN")
    items = {
        "ppn": "PPN",
        "collected": env._("Remitted by Others"),
        "other_taxes": env._("Other Taxes"),
        "other_accounts": env._("On Other Accounts"),
        "other_periods": env._("In Other Periods"),
        "settled": env._("Settled"),
        "unexplained": env._("Unexplained"),
        "ledger": env._("Ledger Movement"),
    }
    totals: list[list[Cell]] = [
        [f"{each.month:%Y-%m}", each.output.ppn, each.input.ppn, each.output.collected - each.input.collected, each.net]
        for each in recap.periods
    ]
    bridges = [
        [f"{each.month:%Y-%m}", name, *(getattr(side, item) for item in items)]
        for each in recap.periods
        for name, side in ((output, each.output), (paid, each.input))
    ]
    headings = [month, output, paid, items["collected"], env._("Net Payable")]
    return f"{env._('PPN Recap')}.xlsx", workbook(
        (env._("PPN Recap"), [(heading, 20) for heading in headings], totals),
        (env._("Reconciliation"), [(heading, 20) for heading in (month, env._("Side"), *items.values())], bridges),
    )


def of_answer(env: api.Environment, answer: Answer) -> tuple[str, bytes]:
    def cell(value: Cell, kind: str) -> Cell:
        return datetime.date.fromisoformat(str(value)) if kind == "date" and value else value

    kinds = [heading.type for heading in answer.headings]
    columns = [
        (each.label + (f" ({answer.currency})" if each.type == "money" else ""), 14 if each.type == "date" else 30)
        for each in answer.headings
    ]
    rows = [list(map(cell, row.cells, kinds)) for row in answer.rows]
    told = [[line] for line in answer.summary.partition("\n\n")[0].splitlines()]
    name = re.sub(r"[^\w -]+", " ", answer.title).strip()
    return f"{name}.xlsx", workbook((env._("Rows"), columns, rows), (env._("Answer"), [(answer.title, 140)], told))
