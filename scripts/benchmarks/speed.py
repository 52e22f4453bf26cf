"""The runtime stage and `teliti new` against a stock install of the same module."""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import click
import psutil

from teliti_agent.coding.job import ModuleJob
from teliti_agent.coding.spec import ModuleSpec, load_spec
from teliti_agent.controller import Controller
from teliti_agent.judge import Judge
from teliti_agent.questions import nobody
from teliti_verifiers import Options, StageResult
from teliti_verifiers.runtime.stock import time_stock_install

TELITI = Path(sys.executable).with_name("teliti")
REQUESTS = {
    "base": "Buatkan modul daftar aset kantor: nama aset (wajib), kode (unik), tanggal beli, harga, kondisi baik/rusak",
    "account": "On the invoice form add a courier name and a handover date, after Payment Reference.",
}


@click.command()
@click.option("--depends", type=click.Choice(list(REQUESTS)), multiple=True, default=["account"])
@click.option("--runs", default=3, type=click.IntRange(1))
@click.option("--stock-runs", default=1, type=click.IntRange(1), help="In how many of the runs stock takes its turn.")
@click.option("--rounds", default=4, type=click.IntRange(3), help="Of the repair loop of `new`.")
@click.option("--model", envvar="TELITI_MODEL", default="compact")
def speed(depends: tuple[str, ...], runs: int, stock_runs: int, rounds: int, model: str) -> None:
    """The runtime stage, alone and in repair loops, and a warm `teliti new`, in turns with stock `odoo -i`."""
    for name in depends:
        times: dict[str, list[float]] = defaultdict(list)
        with tempfile.TemporaryDirectory() as scratch:
            # This run warms the caches and, as watching slows it, is the one whose memory is measured.
            _, peak = _new(REQUESTS[name], model, Path(scratch), watched=True)
            (module,) = Path(scratch, "out").iterdir()
            for run in range(runs):
                (folder := Path(scratch, str(run))).mkdir()
                if run < stock_runs:
                    times["stock"].append(time_stock_install(module))
                alone, checks = _stage(folder, "verify", "--only=runtime", module)
                times["runtime stage alone"].append(alone)
                times["in fix, after a static repair"].append(_in_fix(module, folder, checks))
                _, second, *later = _in_new(module, folder, rounds, checks)
                times["in new, round 2"].append(second)
                times["in new, later rounds"] += later
                times["warm teliti new"].append(_new(REQUESTS[name], model, folder)[0])
        stock = statistics.median(times.pop("stock"))
        click.echo(f"{name}: {checks}; peak of teliti new {peak / 1e9:.2f} GB")
        click.echo(f"{name}: stock: {stock:.1f} s")
        for work, seconds in times.items():
            ours = statistics.median(seconds)
            click.echo(f"{name}: {work}: {ours:.1f} s, {stock / ours:.1f} times faster, {ours / stock:.2f} of stock")


def _new(request: str, model: str, folder: Path, watched: bool = False) -> tuple[float, int]:
    started, peak = time.perf_counter(), 0
    silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    process = psutil.Popen(
        [TELITI, "new", "--model", model, "--out", folder / "out", request], env=_env(folder), **silent
    )
    while watched and process.poll() is None:
        peak = max(peak, _memory(process))
        time.sleep(0.02)
    if process.wait():
        raise click.ClickException(f"No PASS for: {request}")
    return time.perf_counter() - started, peak


def _stage(folder: Path, command: str, *arguments: str | Path) -> tuple[float, str]:
    """The seconds and the note of the runtime stage in one of Teliti's commands."""
    done = subprocess.run(
        [TELITI, command, "--json", *arguments], capture_output=True, stdin=subprocess.DEVNULL, env=_env(folder)
    )
    if done.returncode:
        raise click.ClickException(f"No PASS from teliti {command}: {(done.stdout + done.stderr).decode()}")
    (stage,) = (each for each in json.loads(done.stdout)["modules"][0]["stages"] if each["name"] == "runtime")
    return stage["seconds"], stage["note"]


def _in_fix(module: Path, folder: Path, checks: str) -> float:
    """A field is misspelt in a view, so the first round fails before the runtime stage, and the second reaches it."""
    faulty = shutil.copytree(module, folder / "faulty" / module.name)
    for view in (faulty / "views").glob("*.xml"):
        view.write_text(re.sub(r'(<field name="\w+_\w+)\w"/>', r'\1"/>', view.read_text(), count=1))
    seconds, note = _stage(folder, "fix", faulty)
    _require_the_same(note, checks)
    return seconds


def _in_new(module: Path, folder: Path, rounds: int, checks: str) -> list[float]:
    """The real controller and job, with a failing test put into each round but the last.

    No model works between the rounds, so a trial has less time to get ready than it mostly would.
    """
    stages: list[StageResult] = []

    def spoil(spec: ModuleSpec) -> None:
        if len(stages) < rounds - 1:
            with next((folder / "workshop" / spec.name / "tests").glob("test_*.py")).open("a") as tests:
                tests.write(f"\n    def test_placement_{len(stages)}(self):\n        self.fail()\n")

    def on_stage(name: str, stage: StageResult | None) -> None:
        if stage and name == "runtime":
            stages.append(stage)

    job = ModuleJob(
        load_spec(module / "teliti-spec.json"),
        Judge(None, nobody, "en"),
        out=folder / "repaired",
        workshop=folder / "workshop",
        options=Options(),
        on_spec=spoil,
        on_stage=on_stage,
    )
    Controller(job, lambda step: None).run()
    job.deliver()
    if [stage.status for stage in stages] != ["failed"] * (rounds - 1) + ["passed"]:
        raise click.ClickException(f"The repair loop went otherwise: {stages}")
    _require_the_same(stages[-1].note, checks)
    return [stage.seconds for stage in stages]


def _require_the_same(note: str, checks: str) -> None:
    if note != checks:
        raise click.ClickException(f"In a repair loop the stage says {note!r}, and alone {checks!r}.")


def _env(folder: Path) -> dict[str, str]:
    return {**os.environ, "TELITI_DATA": str(folder / "data")}


def _memory(root: psutil.Process) -> int:
    """The proportional set size of Teliti, Odoo and PostgreSQL, which counts a shared page once."""
    total = 0
    with suppress(psutil.Error):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total
