"""Runs inside Odoo: a clerk asks each question, the worker answers it, and PostgreSQL gives the right answer."""

import datetime
import json
import statistics
import time
from collections import Counter
from pathlib import Path
from typing import Any

STOPPED = ("needs_input", "refused")


def examine(env: Any, today: datetime.date, file: str, model_url: str | None, quiet: bool) -> None:
    group = env.ref("account.group_account_user")
    clerk = env["res.users"].create({"name": "Clerk", "login": "clerk", "group_ids": group.ids, "tz": env.user.tz})
    env["ir.config_parameter"].set_param("teliti.model_url", model_url or False)
    verdicts, seconds = Counter(), []
    for case in map(json.loads, Path(file).read_text(encoding="utf-8").splitlines()):
        runs, started = env["teliti.run"].with_user(clerk), time.monotonic()
        run = runs.browse(runs.ask(case["text"]))
        env.cr.commit()
        env["teliti.run"]._work()
        env.invalidate_all()
        seconds.append(time.monotonic() - started)
        env.cr.execute(case["sql"], {"today": today})
        verdicts[verdict := _verdict(env, run, case, rows := env.cr.fetchall())] += 1
        if verdict != "right" and not quiet:
            print(f"{verdict}: {case['id']} {case['text']}\n  {run.answer[:600]}\n  expected {rows[:10]}")
    stops = ", ".join(f"{verdicts[state]} {state}" for state in (*STOPPED, "other work", "failed"))
    print(f"request: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    print(f"{verdicts['right']} of {len(seconds)} right; {verdicts['wrong']} wrong figures; no figure: {stops}")


def _verdict(env: Any, run: Any, case: dict[str, Any], rows: list[tuple[Any, ...]]) -> str:
    if run.state != "done":
        return run.state if run.state in STOPPED else "failed"
    if not (isinstance(run.result, dict) and run.result.get("kind") == "query"):
        return "wrong" if run.figures or run.documents else "other work"
    answer = run.result
    if case["shape"] == "figure":
        return "right" if _same([("", answer["value"])], [("", rows[0][0] if rows else None)]) else "wrong"
    found = _records(env, answer) if case["shape"] == "records" else _groups(env, answer)
    wanted = [(row[0], 1) if case["shape"] == "records" else (row[0] or "", row[1]) for row in rows]
    return "right" if found is not None and _same(found, wanted, case["ordered"]) else "wrong"


def _records(env: Any, answer: dict[str, Any]) -> list[tuple[int, int]] | None:
    """A journal item or a payment stands for its entry."""
    if answer["query"]["aggregate"] != "list":
        return None
    records = env[answer["view"]["model"]].browse(row["key"] for row in answer["rows"])
    return [(record.move_id.id if "move_id" in record else record.id, 1) for record in records]


def _groups(env: Any, answer: dict[str, Any]) -> list[tuple[str, float]] | None:
    query = answer["query"]
    if not query["group"] or query["across"]:
        return None

    def name(row: dict[str, Any]) -> str:
        if query["interval"] == "month":
            return row["key"][:7]
        return row["cells"][0].split()[0] if query["group"] == "account_id" else row["key"] and row["cells"][0]

    return [(name(row) or "", row["cells"][-1]) for row in answer["rows"]]


def _same(found: list[tuple[Any, Any]], wanted: list[tuple[Any, Any]], ordered: bool = False) -> bool:
    """To the rupiah. A row of nothing is no row."""
    found, wanted = ([(key, float(value)) for key, value in rows if value] for rows in (found, wanted))
    if not ordered:
        found, wanted = sorted(found), sorted(wanted)
    return len(found) == len(wanted) and all(
        one[0] == other[0] and abs(one[1] - other[1]) < 1 for one, other in zip(found, wanted, strict=True)
    )
