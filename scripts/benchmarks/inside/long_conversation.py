"""Runs inside Odoo: a conversation of many messages, and the share of a request's time that recall takes."""

import json
import statistics
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from typing import Any
from unittest.mock import patch

from teliti_agent.accounting import plans
from teliti_agent.skills import facts, prompts

KINDS = {
    "a bill, by a nickname and a usual account": "catat tagihan dari si Biru, sewa gudang {n} juta",
    "a follow-up": "ganti jadi {n},5 juta",
    "a question about documents": "berapa batas biaya perjalanan dinas di cabang {n}?",
    "free text about an old message": "jelaskan @{n}",
}
FIFTY = (
    "hitung PPN {n} juta",
    "buatkan invoicenya untuk PT ABC",
    "ganti jadi {n},5 juta",
    "cari akun listrik",
    "berapa {n} kali 275.000 dikurangi 50rb",
)
FOLLOW_UP = "yang sama untuk PT XYZ"


class Clerk:
    def __init__(self, env: Any, model_url: str) -> None:
        group = env.ref("account.group_account_user")
        user = env["res.users"].create({"name": "Clerk", "login": "clerk", "group_ids": group.ids})
        env["ir.config_parameter"].set_param("teliti.model_url", model_url)
        env["res.partner"].create([{"name": name} for name in ("PT ABC", "PT XYZ", "PT Samudra Biru")])
        self.env, self.runs, self.conversation = env, env["teliti.run"].with_user(user), None

    def say(self, text: str) -> tuple[Any, float]:
        started = time.perf_counter()
        run = self.runs.browse(self.runs.ask(text, conversation_id=self.conversation))
        self.env.cr.commit()
        self.env.invalidate_all()
        self.env["teliti.run"]._work()
        seconds = time.perf_counter() - started
        self.env.invalidate_all()
        self.conversation = run.conversation_id.id
        return run, seconds

    def talk(self, messages: int) -> Any:
        for at in range(messages):
            run, _ = self.say(FIFTY[at % len(FIFTY)].format(n=at // len(FIFTY) + 2))
            assert run.state == "done", run.answer
        return run.conversation_id

    def lengthen(self, messages: int) -> None:
        """With copies of the messages so far."""
        conversation = self.env["teliti.conversation"].browse(self.conversation)
        names = ["user_id", "company_id", "conversation_id", "text", "language", "state", "answer", "topic", "result"]
        rows = [{name: row[name] for name in names} for row in conversation.run_ids.sorted("id").read(names, load=None)]
        self.runs._enter([rows[n % len(rows)] | {"number": n + 1} for n in range(len(rows), messages)])
        conversation._amend(last_number=messages)
        self.env.cr.execute("ANALYZE")


def time_follow_up(clerk: Clerk, file: str) -> None:
    """Writes the conversation's fifty messages, and the seconds that the follow-up to them takes."""
    runs = clerk.talk(50).run_ids.sorted("id")
    history = [(run.text, run.answer.split("\n\n")[0]) for run in runs]
    run, seconds = clerk.say(FOLLOW_UP)
    assert (run.state, run.move_ids.partner_id.name) == ("done", "PT XYZ"), run.answer
    with open(file, "w", encoding="utf-8") as out:  # noqa: PTH123
        json.dump({"history": history, "request": FOLLOW_UP, "seconds": seconds}, out)


def time_recall_shares(clerk: Clerk, rounds: int) -> None:
    env, spent, tokens = clerk.env, [0.0], []

    def timed(function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def call(*arguments: Any, **options: Any) -> Any:
            started = time.perf_counter()
            result = function(*arguments, **options)
            spent[0] += time.perf_counter() - started
            tokens.extend([result.tokens] if function.__name__ == "fitted" else [])
            return result

        return call

    for text in "ingat, si Biru itu PT Samudra Biru", "ingat, PT Samudra Biru selalu ke akun 65110040":
        assert clerk.say(text)[0].state == "done"
    memory = type(env["teliti.memory"])
    recalls = [(type(clerk.runs), "_history"), (plans, "resolve"), (type(env["teliti.shard"]), "_find")]
    recalls += [(memory, name) for name in ("_about_name", "_nicknames_among", "_usual")]
    recalls += [(facts, "pieces"), (prompts, "fitted")]
    times: dict[str, list[tuple[float, float]]] = {kind: [] for kind in KINDS}
    with ExitStack() as patches:
        for owner, name in recalls:
            patches.enter_context(patch.object(owner, name, timed(getattr(owner, name))))
        for n in range(2, rounds + 3):
            for kind, text in KINDS.items():
                spent[0] = 0
                run, seconds = clerk.say(text.format(n=n))
                assert run.state == "done" or "@" in text, run.answer
                times[kind] += [(spent[0], seconds)] * (n > 2)  # The first round warms the caches.
    for kind, pairs in times.items():
        recall, whole = map(statistics.median, zip(*pairs, strict=True))
        print(f"{kind}: recall {recall * 1000:.0f} ms of {whole * 1000:.0f} ms, {recall / whole:.1%}")
    print(f"the longest prompt: {max(tokens)} tokens")
