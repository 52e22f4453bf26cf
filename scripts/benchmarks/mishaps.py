"""The tests under tests/faults/ at their full size. They count faults and not time, so the machine may be busy."""

import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import click
from lxml import etree

TESTS = Path(__file__).parents[2] / "tests/faults"
quick_option = click.option("--quick", is_flag=True, help="At the size that scripts/test runs.")
only_option = click.option("--only", default="", metavar="WORDS", help="Just the tests that pytest's -k picks.")


@click.command()
@quick_option
@only_option
def mishaps(quick: bool, only: str) -> None:
    """Runs at once, a full disk, a broken download, a damaged cache and Ctrl-C: how many Teliti comes through."""
    _count("mishaps", quick, only)


@click.command()
@quick_option
@only_option
def properties(quick: bool, only: str) -> None:
    """Seeded spellings of amounts and dates, valid specs and damaged modules: how many properties hold."""
    _count("properties", quick, only)


def _count(folder: str, quick: bool, only: str) -> None:
    with tempfile.NamedTemporaryFile(suffix=".xml") as results:
        options = ["-q", "--tb=short", "-p", "no:cacheprovider", "-o", "junit_family=xunit1", "-k", only]
        command = [sys.executable, "-m", "pytest", *options, f"--junit-xml={results.name}", str(TESTS / folder)]
        status = subprocess.run(command, env={**os.environ, "TELITI_FAULTS": "quick" if quick else "full"}).returncode
        cases = list(etree.parse(results.name).iter("testcase"))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for case in cases:
        kind = counts[case.get("classname", "").rpartition(".test_")[2].replace("_", " ")]
        kind["failed" if case.xpath("failure | error") else "skipped" if case.xpath("skipped") else "held"] += 1
        kind["examples"] += sum(map(int, case.xpath(".//property[@name='examples']/@value")))
    for name, kind in counts.items():
        examples = f", on {kind['examples']} examples" * bool(kind["examples"])
        click.echo(f"{name}: {kind['held']} held, {kind['failed']} failed, {kind['skipped']} skipped{examples}")
    sys.exit(status)
