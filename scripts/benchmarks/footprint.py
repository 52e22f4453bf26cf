"""The memory of `teliti up` over many requests, and how soon `teliti --help` answers."""

import random
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click
import psutil
from cases import read_cases
from conversations import Talk
from ledger import Office

from teliti_agent.hosting.child import TELITI, Up

ROOT = Path(__file__).parents[2]
PARTS = ("model", "Odoo", "PostgreSQL", "teliti up")
# The model writes the last answer of each.
WRITINGS = (
    ("hitung PPN dari 7,5jt", "jelaskan itu"),
    ("invoice PT ABC 3 million for design", "draft a payment reminder for this invoice"),
)


def _requests(office: Office) -> Iterator[object]:
    """Makes one at each step, without end: bookkeeping, conversations, questions about the books, and free text."""
    single, talks, questions = (
        read_cases(ROOT / f"fixtures/cases/{name}-tuning.jsonl") for name in ("ledger", "conversations", "questions")
    )
    turns = [[turn["text"] for turn in case["turns"]] for case in talks] + [[case["text"]] for case in questions]
    mixed, shuffler = [*single, *turns, *WRITINGS * 3], random.Random(8)
    # The first free text is early, so that a short run has all kinds too.
    episodes = [WRITINGS[0]]
    while True:
        for episode in episodes:
            if isinstance(episode, dict):
                yield office.judge(episode)
            else:
                talk = Talk(office)
                yield from map(talk.say, episode)
                talk.clear()
        episodes = shuffler.sample(mixed, len(mixed))


def _sizes(root: psutil.Process) -> Counter[str]:
    """Proportional set sizes in MB. They count mapped files, and a shared page once."""
    sizes = Counter[str]()
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.Error):
            other = "model" if "serve" in process.cmdline() else "Odoo"
            part = "teliti up" if process == root else "PostgreSQL" if process.name() == "postgres" else other
            sizes[part] += process.memory_full_info().pss / 1e6
    return sizes


@click.command()
@click.option("--requests", default=500, type=click.IntRange(4))
@click.option("--workers", default=0, help="Odoo's worker processes.")
@click.option("--model", envvar="TELITI_MODEL", default="compact")
def footprint(requests: int, workers: int, model: str) -> None:
    """The memory of the model, Odoo and PostgreSQL over mixed accounting requests."""
    samples, peaks, done = [], [], threading.Event()
    with Up("--temporary", f"--model={model}", f"--workers={workers}") as up:
        office, root = Office(up), psutil.Process(up.process.pid)

        def watch() -> None:
            while not done.wait(1):
                peaks.append(_sizes(root).total())

        (watcher := threading.Thread(target=watch, daemon=True)).start()
        for count, _ in zip(range(1, requests + 1), _requests(office), strict=False):
            samples.append(sizes := _sizes(root))
            if count == 1 or count % max(requests // 10, 1) == 0:
                parts = ", ".join(f"{part} {sizes[part]:.0f}" for part in PARTS)
                click.echo(f"after {count}: {sizes.total():.0f} MB: {parts}")
        done.set()
        watcher.join()
        states = Counter(run["state"] for run in office.admin("teliti.run", "search_read", [], ["state"]))
    click.echo("runs: " + ", ".join(f"{state} {count}" for state, count in states.most_common()))
    click.echo(f"peak {max([*peaks, *(sizes.total() for sizes in samples)]) / 1000:.2f} GB")
    later = samples[requests // 2 :]
    slopes = {part: statistics.linear_regression(range(len(later)), [s[part] for s in later]).slope for part in PARTS}
    parts = ", ".join(f"{part} {100 * slope:+.1f}" for part, slope in slopes.items())
    click.echo(f"growth in the second half, for 100 requests: {100 * sum(slopes.values()):+.1f} MB: {parts}")


@click.command("help")
@click.option("--runs", default=21, type=click.IntRange(1))
def help_time(runs: int) -> None:
    """How long `teliti --help` takes, in turns with a Python that does nothing."""
    commands = {
        "python -c pass": [sys.executable, "-c", "pass"],
        "scripts/teliti --help": [ROOT / "scripts/teliti", "--help"],
        "teliti --help": [TELITI, "--help"],
    }
    seconds = {name: list[float]() for name in commands}
    for name, command in [*commands.items()] * runs:
        started = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        seconds[name].append(time.perf_counter() - started)
    for name, each in seconds.items():
        click.echo(f"{name}: median {statistics.median(each):.3f} s, slowest {max(each):.3f} s")
