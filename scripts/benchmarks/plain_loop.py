"""Accounting requests by Teliti, and by the same model calling the same tools in a plain loop."""

import json
import time
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from string import Template

import click
import plain_tools
from cases import CASES, read_cases, sample_of
from ledger import Office, Outcome, Row
from plain_model import Chat, load_prompt, open_chat
from scores import Timed, ratio, timed_score

from teliti_agent.hosting.child import Up
from teliti_agent.hosting.rpc import OdooError, Session

CALL_TOKENS = 200
NOTHING = {"error": "Nothing was found."}
WARM_UP = {"text": "berapa PPN dari 1 juta?", "state": ["done"]}


class PlainLoop:
    def __init__(self, chat: Chat, grammar: str, clerk: Session, steps: int) -> None:
        self._chat, self._grammar, self._clerk, self._steps = chat, grammar, clerk, steps

    def ask(self, text: str, opened: int | None) -> tuple[Row, Outcome]:
        """It ends as its last call did, with the last figures that a tool gave. The model need not restate them."""
        started, history = time.monotonic(), [f"Open document: {opened}\n" * bool(opened) + text]
        state, runs = self._work(history)
        outcome = Outcome("\n".join(history[1:]), 0, time.monotonic() - started)
        figures = [row["figures"] for row in self._clerk("teliti.run", "read", runs, ["figures"]) if row["figures"]]
        return {"state": state, "figures": figures[-1] if figures else None}, outcome

    def _work(self, history: list[str]) -> tuple[str, list[int]]:
        state, runs = "refused", []
        for _ in range(self._steps):
            history.append(self._chat.reply(history, CALL_TOKENS, self._grammar))
            try:
                name, arguments = plain_tools.read_call(history[-1])
                if name in plain_tools.ENDINGS:
                    return {"ask_user": "needs_input", "decline": "refused"}.get(name, state), runs
                run = self._clerk("teliti.run", "call_tool", name, arguments)
            except (ValueError, OdooError) as error:
                run = {"state": "failed", "answer": str(error)}
            state = run["state"]
            runs += [run["id"]] if "id" in run else []
            if state in ("needs_input", "needs_approval"):
                return state, runs
            result = plain_tools.essentials(run["result"]) if state == "done" else {"error": run["answer"][:300]}
            history.append(plain_tools.spell_result(json.dumps(result or NOTHING, ensure_ascii=False)))
        return "failed", runs


def _turns(examples: list[list[str]]) -> Iterator[str]:
    for example in examples:
        for at, text in enumerate(example):
            yield (
                plain_tools.spell_call(*text.split(" ", 1))
                if at % 2
                else plain_tools.spell_result(text)
                if at
                else text
            )


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path), default=CASES / "ledger-fresh.jsonl")
@click.option("--sample", default=20, type=click.IntRange(1), show_default=True, help="Drawn from each kind.")
@click.option("--seed", default=0, show_default=True)
@click.option("--steps", default=6, type=click.IntRange(1), show_default=True, help="The loop's most calls.")
@click.option("--quiet", is_flag=True, help="Keep held-out cases unseen: print the totals only.")
@click.option("--model", envvar="TELITI_MODEL", default="compact")
def plain_loop(file: Path, sample: int, seed: int, steps: int, quiet: bool, model: str) -> None:
    """Accounting requests by Teliti, and by the same model in a plain tool-calling loop.

    The loop has the bookkeeping tools through `call_tool`, and so their rules and checks too. It has the prompt of
    prompts/plain_loop.toml, a grammar, every error, and its whole history. Neither arm is timed while it warms up.
    Wrong means a wrong write or figure.
    """
    cases, prompt = sample_of(read_cases(file), "kind", sample, seed), load_prompt("plain_loop")
    with Up("--temporary", f"--model={model}") as up:
        office = Office(up)
        office.judge(WARM_UP)
        ours = [Timed(outcome.verdict, outcome.seconds) for outcome in map(office.judge, cases)]
        click.echo(timed_score("Teliti", ours))
        tools, plain = plain_tools.offer(office.clerk("teliti.run", "list_tools")), []
        instruction = Template(prompt["instruction"]).substitute(today=date.today(), tools=plain_tools.listing(tools))
        with open_chat(model, instruction, list(_turns(prompt["examples"]))) as chat:
            loop = PlainLoop(chat, plain_tools.grammar(tools), office.clerk, steps)
            for case in cases:
                outcome = office.judge(case, loop.ask)
                plain.append(Timed(outcome.verdict, outcome.seconds))
                click.echo(timed_score("  so far", plain), err=True)
                if not quiet:
                    click.echo(f"{case['id']}: {outcome.verdict} {[*outcome.wrong, *outcome.undone]}\n{outcome.answer}")
    click.echo(timed_score("plain loop", plain))
    click.echo(ratio(ours, plain))
