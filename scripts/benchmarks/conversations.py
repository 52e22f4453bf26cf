"""Hold conversations of several turns with a real Odoo, and judge each turn by what the ledger then holds."""

import statistics
import time
from pathlib import Path

import click
from cases import read_cases
from ledger import AMOUNTS, Office, Row

from teliti_agent.hosting.child import Up

COLUMNS = ["move_type", "state", "date", "invoice_date", "invoice_date_due", "partner_id", *AMOUNTS.values()]


class Talk:
    """One conversation. A write is wrong if the ledger is neither as it should be nor as it was."""

    def __init__(self, office: Office) -> None:
        self._office, self._conversation, self._ledger = office, None, []
        self.seconds: list[float] = []

    def say(self, text: str) -> Row:
        started, clerk = time.monotonic(), self._office.clerk
        run_id = clerk("teliti.run", "ask", text, conversation_id=self._conversation)
        while True:
            (run,) = clerk("teliti.run", "read", [run_id], ["state", "figures", "answer", "conversation_id"])
            if run["state"] not in ("queued", "running"):
                self.seconds.append(time.monotonic() - started)
                self._conversation = run["conversation_id"][0]
                return run
            time.sleep(0.02)

    def judge(self, turn: Row) -> tuple[str, str]:
        """`right`, `undone` or `wrong`, and the answer."""
        run, before = self.say(turn["text"]), self._ledger
        self._ledger = self._moves()
        figures = run["figures"] or {}
        as_wanted = len(self._ledger) == len(turn["ledger"]) and all(map(_fits, self._ledger, turn["ledger"]))
        misstated = any(abs(figures.get(name, value) - value) > 1 for name, value in turn.get("figures", {}).items())
        if misstated or not (as_wanted or self._ledger == before):
            return "wrong", run["answer"]
        whole = as_wanted and run["state"] in turn["state"] and (figures or not turn.get("figures"))
        return "right" if whole else "undone", f"{run['state']}: {run['answer']}"

    def clear(self) -> None:
        admin = self._office.admin
        admin("account.move", "button_cancel", [move["id"] for move in self._moves()])
        admin("teliti.memory", "unlink", admin("teliti.memory", "search", []))

    def _moves(self) -> list[Row]:
        admin = self._office.admin
        moves = admin("account.move", "search_read", [("state", "!=", "cancel")], COLUMNS, order="id")
        lines = [("move_id", "in", [move["id"] for move in moves]), ("display_type", "=", "product")]
        rows = admin("account.move.line", "search_read", lines, ["move_id", "account_id"])
        codes = [(row["move_id"][0], row["account_id"][1].split()[0]) for row in rows]
        return [move | {"accounts": {code for move_id, code in codes if move_id == move["id"]}} for move in moves]


def _fits(move: Row, wanted: Row) -> bool:
    found = move | {"partner": (move["partner_id"] or [0, None])[1], "due": move["invoice_date_due"]}
    found |= {"date": move["invoice_date"] or move["date"], "account": " ".join(sorted(move["accounts"]))}
    same = all(wanted.get(key, found[key]) == found[key] for key in ("move_type", "state", "partner", "date", "due"))
    amounts = all(abs(wanted.get(key, move[name]) - move[name]) <= 1 for key, name in AMOUNTS.items())
    return same and amounts and str(wanted.get("account", found["account"])) == found["account"]


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--without-model", is_flag=True, help="Let memory decide alone.")
@click.option("--quiet", is_flag=True, help="Keep held-out cases unseen: print the totals only.")
@click.option("--only", multiple=True, help="A case's id.")
@click.option("--model", envvar="TELITI_MODEL", default="compact")
def conversations(file: Path, without_model: bool, quiet: bool, only: tuple[str, ...], model: str) -> None:
    """How many conversations are right in every turn, and how many have a wrong write or figure."""
    outcomes, seconds = [], []
    with Up("--temporary", f"--model={model}") as up:
        office = Office(up)
        if without_model:
            office.admin("ir.config_parameter", "set_param", "teliti.model_url", False)
        for case in (case for case in read_cases(file) if not only or case["id"] in only):
            talk, outcome = Talk(office), "right"
            # After a turn that went astray, the next would be said to another assistant than its writer pictured.
            for at, turn in enumerate(case["turns"], 1):
                outcome, answer = talk.judge(turn)
                if outcome != "right":
                    if not quiet:
                        said = " | ".join(turn["text"] for turn in case["turns"][:at])
                        click.echo(f"{case['id']}: {outcome}: {said} => {' '.join(answer.split())[:200]}")
                    break
            talk.clear()
            outcomes.append(outcome)
            seconds += talk.seconds
    click.echo(f"right {outcomes.count('right')}/{len(outcomes)}, wrong writes or figures {outcomes.count('wrong')}")
    click.echo(f"turn: median {statistics.median(seconds):.2f} s")
