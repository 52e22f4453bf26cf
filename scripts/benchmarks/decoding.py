"""How fast the model writes: under a grammar, and beside busy processes."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import islice

import click

from teliti_agent.coding.logic import methods
from teliti_agent.evaluation.cases import TRADE, load_cases
from teliti_agent.llm.choice import provide_model
from teliti_agent.llm.cores import cores
from teliti_agent.llm.engine import SPINS
from teliti_agent.llm.interface import Prompt
from teliti_agent.llm.local import LocalModel
from teliti_agent.llm.schema import grammar_of

FUNCTIONS = (
    "def fee(days):\n# 5 for each day after the third\n# fee(2) == 0\n# fee(5) == 10",
    "def ongkir(berat):\n# 9000 sampai 2 kg, selebihnya 4000 per kg\n# ongkir(1) == 9000\n# ongkir(3) == 13000",
    "def initials(name):\n# the first letter of each word, in upper case\n# initials('ani lestari') == 'AL'",
)
STORY = Prompt("Write at great length.", (), "Tell a long story about a dragon.")
OPENMP_SPINS = 300_000
model_option = click.option("--model", envvar="TELITI_MODEL", default="compact")


class Writer(LocalModel):
    """Each way to write returns how many tokens it picked."""

    def ours(self, prompt: Prompt, rules: str | None, limit: int) -> int:
        """Only a vote reads the rivals. Unlike a vote, this goes on to the end of the option."""
        rivals = bool(rules and prompt.options)
        with self.writing(prompt.messages(), rules, keep_state=True, rivals=rivals) as writing:
            return len(list(writing.take(limit)))

    def plain(self, tokens: list[int], rules: str | None, count: int) -> int:
        """llama-cpp-python's own loop, which does not even spell the tokens."""
        compiled = self._engine.LlamaGrammar.from_string(rules) if rules else None
        return len(list(islice(self._llama.generate(tokens, temp=0, grammar=compiled), count)))

    def read(self, prompt: Prompt) -> list[int]:
        """After this, the first token is there to be picked. Returns the prompt's tokens."""
        self.ours(prompt, None, 1)
        return self._llama.input_ids[: self._llama.n_tokens].tolist()


def _workloads(size: int) -> dict[str, list[tuple[Prompt, str]]]:
    cases = load_cases()
    votes = [case.prompt for case in cases if case.kind in ("intent", "same meaning")]
    bodies = [Prompt(methods._INSTRUCTION, methods._EXAMPLES, function) for function in FUNCTIONS]
    return {
        "a choice": [(prompt, prompt.grammar()) for prompt in votes[::2][: 4 * size]],
        "a method's body": [(prompt, methods._GRAMMAR) for prompt in bodies[:size]],
        "a JSON schema": [(case.prompt, grammar_of(TRADE)) for case in cases if case.kind == "fill"][:size],
    }


@click.command()
@click.option("--prompts", default=3, type=click.IntRange(1, 3), help="For each grammar. A choice has four times more.")
@click.option("--rounds", default=3, type=click.IntRange(1))
@click.option("--limit", default=48, type=click.IntRange(2), help="Tokens in a reply.")
@click.option("--cpu-time", is_flag=True, help="For a busy machine, with `taskset -c 0`.")
@model_option
def grammar(prompts: int, rounds: int, limit: int, cpu_time: bool, model: str) -> None:
    """Tokens a second under Teliti's grammars, against as many after the same prompts with none, in turns."""
    writer, clock = Writer(*provide_model(model)), time.process_time if cpu_time else time.perf_counter
    for name, work in _workloads(prompts).items():
        seconds, decoded = Counter[str](), Counter[str]()
        for prompt, rules in work:
            tokens, count = writer.read(prompt), writer.ours(prompt, rules, limit)
            ways: dict[str, Callable[[], int]] = {
                "Teliti": partial(writer.ours, prompt, rules, count),
                "Teliti with none": partial(writer.ours, prompt, None, count),
                "llama.cpp with none": partial(writer.plain, tokens, None, count),
                "llama-cpp-python's grammar": partial(writer.plain, tokens, rules, count),
            }
            for way, write in [*ways.items()] * rounds:
                writer.read(prompt)
                started = clock()
                # The first token was computed with the prompt. Its picking and the grammar's parsing are timed.
                decoded[way] += write() - 1
                seconds[way] += clock() - started
        speeds = {way: decoded[way] / seconds[way] for way in seconds}
        ours = speeds.pop("Teliti")
        others = "; ".join(f"{way} {speed:.1f}, ratio {ours / speed:.2f}" for way, speed in speeds.items())
        click.echo(f"{name}: {ours:.1f} tokens/s; {others}")


@click.command()
@click.option("--tokens", default=32, type=click.IntRange(2))
@click.option("--spins", multiple=True, default=[SPINS, OPENMP_SPINS], help="Teliti's, and OpenMP's own.")
@model_option
def threads(tokens: int, spins: tuple[int, ...], model: str) -> None:
    """Tokens a second, alone and beside busy processes, by how long a thread spins while it waits for the others."""
    for count in spins:
        # OpenMP reads its setting once in a process.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            speeds = pool.submit(_beside_busy_processes, model, count, tokens).result()
        click.echo(f"{count} spins: " + ", ".join(f"{busy} busy {speed:.1f}" for busy, speed in speeds.items()))


def _beside_busy_processes(model: str, spins: int, count: int) -> dict[int, float]:
    os.environ["GOMP_SPINCOUNT"] = str(spins)
    writer, speeds = Writer(*provide_model(model)), {}
    for busy in sorted({0, 1, cores()}):
        writer.read(STORY)
        with ExitStack() as others:
            for _ in range(busy):
                others.callback(others.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"])).kill)
            started = time.perf_counter()
            speeds[busy] = (writer.ours(STORY, None, count) - 1) / (time.perf_counter() - started)
    return speeds
