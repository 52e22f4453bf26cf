"""Prompts in turns, each with its fixed text restored, against reading it anew."""

import os
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import click

from teliti_agent.accounting.prompts import intent
from teliti_agent.evaluation.cases import TRADE, load_cases
from teliti_agent.llm.choice import provide_model
from teliti_agent.llm.engine import load_engine
from teliti_agent.llm.interface import LanguageModel
from teliti_agent.llm.local import LocalModel
from teliti_agent.llm.server import ServerModel
from teliti_agent.llm.serving import ModelServer
from teliti_agent.llm.states import States
from teliti_agent.skills.prompts import writing
from teliti_agent.skills.skill import Skill
from teliti_verifiers.environment.cache import cache_dir


def _asks() -> dict[str, Callable[[LanguageModel], object]]:
    """Each ends with its first token, so that writing does not hide the reading."""
    trade = next(case.prompt for case in load_cases() if case.kind == "fill")
    letter = writing(Skill(1, "Write", intents=("write",)), "buatkan surat pengingat pembayaran", "id")
    return {
        "vote": lambda model: model.vote(intent("tagihkan jasa desain 5jt ke PT ABC")),
        "fill": lambda model: model.fill(trade, TRADE, 1),
        "stream": lambda model: list(model.stream(letter, 1)),
    }


@click.command()
@click.option("--rounds", default=3, type=click.IntRange(1))
@click.option("--model", envvar="TELITI_MODEL", default="compact")
def prefix(rounds: int, model: str) -> None:
    """Tokens computed, and the time to the first token, when a vote, a fill and a stream alternate."""
    local, asks, llama = LocalModel(*provide_model(model)), _asks(), load_engine().Llama
    sizes, restoring = {}, defaultdict[str, list[float]](list)
    figures = defaultdict[tuple[str, str], list[tuple[int, float]]](list)
    restore, forget = States.restore, patch.object(States, "restore", lambda states, head: states._llama.reset())

    def timed_restore(states: States, head: list[int]) -> None:
        started = time.perf_counter()
        restore(states, head)
        restoring[kind].append(time.perf_counter() - started)

    with (
        tempfile.TemporaryDirectory(dir=cache_dir()) as cache,
        patch.dict(os.environ, TELITI_CACHE=cache),
        ModelServer(0) as server,
    ):
        threading.Thread(target=server.serve, args=[local], daemon=True).start()
        ways = {"anew": local, "in process": local, "served": (served := ServerModel(server.url))}
        served.check()
        for kind, ask in asks.items():
            ask(local)
            sizes[kind] = sum(file.stat().st_size for file in Path(cache).glob("*/state")) - sum(sizes.values())
        with (
            patch.object(llama, "eval", autospec=True, side_effect=llama.eval) as evaluate,
            patch.object(States, "restore", timed_restore),
        ):
            for way, asked in [*ways.items()] * rounds:
                for kind, ask in asks.items():
                    evaluate.reset_mock()
                    started = time.perf_counter()
                    with forget if way == "anew" else nullcontext():
                        ask(asked)
                    tokens = sum(len(call.args[1]) for call in evaluate.call_args_list)
                    figures[kind, way].append((tokens, time.perf_counter() - started))
        server.shutdown()
    for kind in asks:
        tokens = {way: max(count for count, _ in figures[kind, way]) for way in ways}
        seconds = {way: statistics.median(took for _, took in figures[kind, way]) for way in ways}
        shown = "; ".join(f"{way} {tokens[way]} tokens, {seconds[way]:.2f} s" for way in ways)
        cost = f"restoring {statistics.median(restoring[kind]) * 1000:.0f} ms, {sizes[kind] / 1e6:.0f} MB on disk"
        click.echo(f"{kind}: {shown}; {seconds['anew'] / seconds['served']:.1f} times; {cost}")
