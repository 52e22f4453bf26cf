"""The benchmarks. Each prints its figures on its last lines."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Generator
from importlib import import_module
from pathlib import Path

import click
from cases import read_cases, shortcomings
from ledger import Office
from shell import open_books, run_inside

from teliti_agent.coding.reading import Reader
from teliti_agent.coding.recall import load_tagger
from teliti_agent.coding.spec import ModuleSpec
from teliti_agent.hosting.child import Up
from teliti_agent.judge import Judge
from teliti_agent.language import detect
from teliti_agent.llm.choice import open_model
from teliti_agent.llm.interface import LanguageModel, Prompt, Reply, Schema, Vote
from teliti_agent.questions import NeedsAnswer, nobody
from teliti_agent.rules import Refusal
from teliti_verifiers.index import Index

TELITI = Path(sys.executable).with_name("teliti")
model_option = click.option("--model", envvar="TELITI_MODEL", default="compact")


class Abstaining:
    """Leaves every question to memory, which shows what the model adds."""

    name = "none"

    def vote(self, prompt: Prompt) -> Vote:
        return Vote(dict.fromkeys(prompt.options, 1 / len(prompt.options)), 0)

    def write(self, prompt: Prompt, grammar: str, limit: int) -> Reply:
        return Reply("", 0, 0)

    def count(self, text: str) -> int:
        return 0

    def fill(self, prompt: Prompt, schema: Schema, limit: int) -> Reply:
        return Reply("", 0, 0)

    def stream(self, prompt: Prompt, limit: int) -> Generator[str, None, None]:
        yield from ()

    def close(self) -> None:
        pass


@click.group()
def bench() -> None:
    """Measure Teliti."""


@bench.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--read-only", is_flag=True, help="Judge the spec, without writing or installing the module.")
@click.option("--without-model", is_flag=True, help="With --read-only: let memory decide alone.")
@click.option("--quiet", is_flag=True, help="Keep held-out cases unseen: print the totals only.")
@model_option
def requests(file: Path, read_only: bool, without_model: bool, quiet: bool, model: str) -> None:
    """How many requests end right, and how many in a wrong PASS."""
    reader = (Abstaining() if without_model else open_model(model)) if read_only else None
    index, seconds, counts = Index(), [], Counter[tuple[str, str]]()
    for case in read_cases(file):
        started = time.monotonic()
        spec, reason, declined = _read(case["text"], reader, index) if reader else _build(case["text"], model)
        seconds.append(time.monotonic() - started)
        if spec:
            reason = "; ".join(shortcomings(case, spec, index))
            outcome = "wrong PASS" if reason else "right"
        elif declined:
            outcome = "right" if case["expect"] == "DECLINE" else "asked or declined"
        else:
            outcome = "failed"
        counts.update([(case["level"], outcome), ("total", outcome)])
        if outcome != "right" and not quiet:
            click.echo(f"{case['id']}: {outcome}: {reason}")
    for (group, outcome), count in sorted(counts.items()):
        click.echo(f"{group}: {outcome} {count}/{sum(n for (g, _), n in counts.items() if g == group)}")
    click.echo(f"wrong PASS {counts['total', 'wrong PASS']}")
    click.echo(f"median {statistics.median(seconds):.1f} s")


def _read(text: str, model: LanguageModel, index: Index) -> tuple[ModuleSpec | None, str, bool]:
    try:
        reader = Reader(load_tagger().tag(text), index, Judge(model, nobody, detect(text)))
        return (reader.read(), "", False) if reader.has_fields else (None, "no fields", True)
    except (NeedsAnswer, Refusal) as stop:
        return None, str(stop), True


def _build(text: str, model: str) -> tuple[ModuleSpec | None, str, bool]:
    with tempfile.TemporaryDirectory() as out:
        command = [str(TELITI), "new", "--json", "--model", model, "--out", out, "--", text]
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    result = json.loads(done.stdout or "{}")
    findings = [finding["message"] for module in result.get("modules", ()) for finding in module["findings"]]
    reason = (result.get("question") or {}).get("text") or " ".join([result.get("reason", "crashed"), *findings])
    return None if done.returncode else ModuleSpec.model_validate(result["spec"]), reason, done.returncode == 3


@bench.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--without-model", is_flag=True, help="Let memory decide alone.")
@click.option("--quiet", is_flag=True, help="Keep held-out cases unseen: print the totals only.")
@model_option
def ledger(file: Path, without_model: bool, quiet: bool, model: str) -> None:
    """How many accounting requests end right, how many in a wrong write or figure, and how fast."""
    outcomes = []
    with Up("--temporary", f"--model={model}") as up:
        office = Office(up)
        if without_model:
            office.admin("ir.config_parameter", "set_param", "teliti.model_url", False)
        for case in read_cases(file):
            outcomes.append(outcome := office.judge(case))
            if (outcome.wrong or outcome.undone) and not quiet:
                wrongs = [*(f"WRONG {each}" for each in outcome.wrong), *outcome.undone]
                click.echo(f"{case['id']}: {'; '.join(wrongs)}: {outcome.answer.splitlines()[0]}")
    right, wrong = sum(not (o.wrong or o.undone) for o in outcomes), sum(bool(o.wrong) for o in outcomes)
    click.echo(f"right {right}/{len(outcomes)}, wrong writes or figures {wrong}")
    for name, seconds in ("first step", [o.first_step for o in outcomes]), ("request", [o.seconds for o in outcomes]):
        click.echo(f"{name}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


@bench.command()
@click.option("--lines", multiple=True, default=[100_000, 1_000_000], type=int, help="Sizes of the books.")
def audit(lines: list[int]) -> None:
    """An audit against one plain GROUP BY over the same lines, in turns, and its peak memory."""
    calls = [call for size in sorted(lines) for call in (f"grow(env, {size})", "measure(env)")]
    with open_books() as books:
        # Each in a process of its own, so that the peak is the audit's.
        for call in "begin(env)", *calls, "measure_hash_chain(env)":
            run_inside(books, call, "large_books.py")


if __name__ == "__main__":
    for file in Path(__file__).parent.glob("*.py"):
        if file.stem != "bench":
            for member in vars(import_module(file.stem)).values():
                if isinstance(member, click.Command):
                    bench.add_command(member)
    bench()
