"""How many faulty modules `teliti fix` brings to a PASS with all that their base module had."""

import ast
import csv
import json
import os
import random
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from lxml import etree

from teliti_agent.fixing.run import Setup, fix_module
from teliti_agent.llm.choice import open_model
from teliti_verifiers import CannotJudge, Report, verify
from teliti_verifiers.chain import STATIC_STAGES

Texts = dict[str, str]


def faulty(base: Texts, case: dict[str, Any]) -> Texts:
    files = dict(base)
    for path, old, new in case["edits"]:
        files[path] = files[path].replace(old, new, 1) if old else new
    return files


def read(folder: Path) -> Texts:
    return {str(file.relative_to(folder)): file.read_text("utf-8") for file in folder.rglob("*") if file.is_file()}


def write(folder: Path, files: Texts) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def losses(base: Texts, before: Texts, after: Texts) -> list[str]:
    """The base module's features that are gone, and the tests that were changed."""
    tests = [name for name in before if name.startswith("tests/") and before[name] != after.get(name)]
    return [*map(str, features(base) - features(after)), *tests]


def features(files: Texts) -> Counter[tuple[str, ...]]:
    """By name, unlike the guard, which counts. So a field that took another's place in a view is a loss here."""
    found: Counter[tuple[str, ...]] = Counter()
    for name, text in files.items():
        if name == "__manifest__.py":
            found.update(("data file", each) for each in ast.literal_eval(text).get("data", ()))
        elif name.endswith(".py") and not name.startswith("tests/"):
            found.update(_declared(ast.parse(text)))
        elif name.endswith(".xml"):
            found.update(_shown(etree.fromstring(text.encode())))
        elif name.endswith("ir.model.access.csv"):
            rows = list(csv.reader(text.splitlines()))[1:]
            found.update(("access", *(cell.rpartition(".")[2] for cell in row[2:4])) for row in rows)
    return found


def _declared(tree: ast.Module) -> Iterator[tuple[str, ...]]:
    for owner in (node for node in tree.body if isinstance(node, ast.ClassDef)):
        for node in owner.body:
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
                kind = ast.unparse(node.value.func)
                rule = ast.unparse(node.value.args[0]) if "Constraint" in kind else ast.unparse(node.targets[0])
                yield kind, owner.name, rule
            elif isinstance(node, ast.FunctionDef):
                for each in (each for each in node.decorator_list if "constrains" in ast.unparse(each)):
                    yield from (("constrains", owner.name, ast.unparse(field)) for field in getattr(each, "args", ()))
                yield from [("raises", owner.name)] * sum(isinstance(each, ast.Raise) for each in ast.walk(node))
                if not node.name.startswith("_"):
                    yield "method", owner.name, node.name


def _shown(root: etree._Element) -> Iterator[tuple[str, ...]]:
    for record in root.iter("record", "template", "menuitem"):
        yield "record", record.get("id", "")
        for node in record.xpath("field[@name='arch']//*[self::field or self::button or self::filter or self::page]"):
            if "position" not in node.attrib:
                yield node.tag, record.get("id", ""), node.get("name", "")


def words(files: Texts) -> Counter[str]:
    """A repair that took one name for another has lost one of these."""
    return Counter(word for text in files.values() for word in re.findall(r"\w+", text))


@click.command()
@click.argument("cases", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--model", default="compact", show_default=True, help="Or `none`, for code alone.")
@click.option("--static", is_flag=True, help="Take the static stages' word for a PASS. For quick trials only.")
@click.option("--quiet", is_flag=True, help="Print only the totals, so that fresh cases stay fresh.")
@click.option("--only", default="", help="Just the cases whose id has this text.")
@click.option("--sample", type=click.IntRange(1), help="Just this many cases, drawn by --seed.")
@click.option("--seed", default=0, show_default=True)
def fixing(cases: Path, model: str, static: bool, quiet: bool, only: str, sample: int | None, seed: int) -> None:
    """Repair the faulty modules of a file such as fixtures/cases/faults-fresh.json, each with an empty memory."""
    corpus = json.loads(cases.read_text(encoding="utf-8"))
    opened = None if model == "none" else open_model(model)
    verdicts: dict[str, Report] = {}

    def verify_once(folder: Path, **options: Any) -> Report:
        """Many repairs end in the very same files, which need one install between them."""
        if (key := json.dumps([folder.name, read(folder)], sort_keys=True)) not in verdicts:
            verdicts[key] = verify(folder, stages=STATIC_STAGES if static else None, **options)
        return verdicts[key]

    setup = Setup(open_model=(lambda _: opened) if opened else None, verify=verify_once)
    counts: Counter[str] = Counter()
    started = time.monotonic()
    chosen = [each for each in corpus["cases"] if each["expect"] == "FAIL" and only in each["id"]]
    for case in random.Random(seed).sample(chosen, min(sample, len(chosen))) if sample else chosen:
        base = corpus["bases"][case["base"]]
        with tempfile.TemporaryDirectory(prefix="teliti-") as scratch:
            os.environ["TELITI_DATA"] = f"{scratch}/data"
            folder, before = Path(scratch, "addons", case["base"]), faulty(base, case)
            write(folder, before)
            try:
                outcome = fix_module(folder, setup)
            except CannotJudge as error:
                counts["could not judge"] += 1
                click.echo(f"{case['id']}: {error}" * (not quiet), err=True)
                continue
            after = read(folder)
        lost = losses(base, before, after) if outcome.written else []
        if outcome.verdict != "PASS":
            result = "left as it was" if after == before else "CHANGED, BUT NO PASS"
        elif not outcome.written:
            result = "the verifier missed the fault"
        else:
            result = "PASS WITH A LOSS" if lost else "repaired"
        counts[result] += 1
        counts["  of them byte for byte as the base"] += result == "repaired" and after == base
        counts["  of them with every word of the base"] += result == "repaired" and words(base) <= words(after)
        counts["  of them with the model"] += result == "repaired" and any(
            each["by"] == "model" for each in outcome.repairs
        )
        if not quiet:
            steps = [f"{each['summary']} [{each['by']}]" for each in outcome.repairs] * (after != base)
            doubts = [f"? {' | '.join(each.options)}" for each in outcome.questions]
            left = [f"{each.rule}: {each.message[:100]}" for each in outcome.left[:1]]
            click.echo("; ".join([f"{case['id']}: {result}", *steps, *left, *doubts, *lost, *outcome.rolled_back]))
    total = sum(count for name, count in counts.items() if name[0] != " ")
    scope = "static stages only" if static else "whole chain"
    click.echo(f"{total} faulty modules, {scope}, model {model}, {time.monotonic() - started:.0f} s")
    for name in ("repaired", *sorted(counts.keys() - {"repaired"}, key=str.swapcase)):
        click.echo(f"  {name}: {counts[name]}" + f" ({counts[name] / max(total, 1):.0%})" * (name == "repaired"))


if __name__ == "__main__":
    fixing()
