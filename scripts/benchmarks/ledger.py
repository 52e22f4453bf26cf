"""Send an accountant's requests to a real Odoo, and judge each by what the ledger then holds."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from teliti_agent.hosting.child import Up

PARTNERS = ("PT ABC", "PT XYZ", "PT Maju Jaya", "PT Maju Bersama", "CV Sinar Abadi", "Toko Kertas Nusantara")
AMOUNTS = {"untaxed": "amount_untaxed", "tax": "amount_tax", "total": "amount_total"}
COLUMNS = ["move_type", "state", "date", "invoice_date", "partner_id", *AMOUNTS.values()]
Row = dict[str, Any]


@dataclass
class Outcome:
    """`wrong` lists wrong writes and figures. `undone` lists what is merely missing, as after a needless question."""

    answer: str
    first_step: float
    seconds: float
    wrong: list[str] = field(default_factory=list)
    undone: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        return "wrong" if self.wrong else "stopped" if self.undone else "right"


Ask = Callable[[str, int | None], tuple[Row, Outcome]]
"""Works on a request, with the id of the open document. The row has the `state` and `figures` that it ended with."""


class Office:
    def __init__(self, up: Up) -> None:
        self.admin = admin = up.login()
        self.partners = {name: admin("res.partner", "create", {"name": name, "is_company": True}) for name in PARTNERS}
        groups = [admin.ref("account.group_account_user")]
        admin("res.users", "create", {"name": "Clerk", "login": "clerk", "password": up.password, "group_ids": groups})
        self.clerk = up.login("clerk")

    def judge(self, case: Row, ask: Ask | None = None) -> Outcome:
        """Teliti does the work, unless another `ask` is given."""
        opened = self._open(**case["open"]) if "open" in case else None
        before = self._moves()
        run, outcome = (ask or self._ask)(case["text"], opened)
        after = self._moves()
        if run["state"] not in case["state"]:
            outcome.undone.append(f"state {run['state']}")
        for name, value in case.get("figures", {}).items():
            if not run["figures"]:
                outcome.undone.append(f"no {name}")
            elif abs(run["figures"][name] - value) > 1:
                outcome.wrong.append(f"{name} {run['figures'][name]}")
        if opened and case["open_state"] == "posted":
            outcome.undone += ["not posted"] * (after[opened]["state"] != "posted")
            before[opened] |= {key: after[opened][key] for key in ("state", "date")}
        outcome.wrong += [f"changed move {key}" for key in before if after.get(key) != before[key]]
        created, wanted = [after[key] for key in after if key not in before], case.get("creates")
        outcome.undone += ["created nothing"] * bool(wanted and not created)
        for position, move in enumerate(created):
            outcome.wrong += self._differences(move, wanted) if wanted and not position else ["created too much"]
        # Left standing, they would make later cases look like duplicates.
        self.admin("account.move", "button_cancel", list(after))
        return outcome

    def _open(self, move_type: str, partner: str, price: float) -> int:
        name = "account_sale_tax_id" if move_type == "out_invoice" else "account_purchase_tax_id"
        (company,) = self.admin("res.company", "read", [self.admin.ref("base.main_company")], [name])
        line = {"name": "Jasa", "price_unit": price, "tax_ids": [company[name][0]]}
        values = {"move_type": move_type, "partner_id": self.partners[partner], "invoice_date": str(date.today())}
        return self.admin("account.move", "create", {**values, "invoice_line_ids": [(0, 0, line)]})

    def _moves(self) -> dict[int, Row]:
        return {
            row["id"]: row for row in self.admin("account.move", "search_read", [("state", "!=", "cancel")], COLUMNS)
        }

    def _ask(self, text: str, opened: int | None) -> tuple[Row, Outcome]:
        started, first_step = time.monotonic(), 0.0
        run_id = self.clerk("teliti.run", "ask", text, res_model=opened and "account.move", res_id=opened)
        while True:
            (run,) = self.clerk("teliti.run", "read", [run_id], ["state", "figures", "answer", "event_ids"])
            # The first event is the request itself.
            if len(run["event_ids"]) > 1:
                first_step = first_step or time.monotonic() - started
            if run["state"] not in ("queued", "running"):
                return run, Outcome(run["answer"], first_step, time.monotonic() - started)
            time.sleep(0.05)

    def _differences(self, move: Row, wanted: Row) -> list[str]:
        found = {**move, "date": move["invoice_date"] or move["date"], "partner": (move["partner_id"] or [0, None])[1]}
        differing = [
            key for key in ("move_type", "state", "date", "partner") if wanted.get(key, found[key]) != found[key]
        ]
        differing += [name for key, name in AMOUNTS.items() if abs(wanted.get(key, move[name]) - move[name]) > 1]
        if "lines" in wanted:
            domain, columns = [("move_id", "=", move["id"])], ["account_id", "debit", "credit"]
            rows = self.admin("account.move.line", "search_read", domain, columns)
            found["lines"] = sorted([row["account_id"][1].split()[0], row["debit"], row["credit"]] for row in rows)
            differing += ["lines"] * (found["lines"] != sorted(wanted["lines"]))
        return [f"{key} {found[key]}" for key in differing]
