"""How many requests `teliti change` gets right, and how few tokens its model reads."""

import ast
import io
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
import tokenize
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import click
from cases import Case, read_cases
from lxml import etree
from verifier import TELITI, oca_addons

from teliti_agent.changing.job import Setup
from teliti_agent.changing.mentions import PAST_CHARACTERS
from teliti_agent.changing.run import change_module
from teliti_agent.coding.render import render
from teliti_agent.coding.spec import load_spec
from teliti_agent.history import Files, History
from teliti_agent.history.files import read_files
from teliti_agent.llm.choice import provide_model
from teliti_agent.llm.interface import Prompt, Vote
from teliti_agent.llm.local import LocalModel
from teliti_agent.questions import nobody
from teliti_verifiers.index import Index

FIXTURES = Path(__file__).parents[2] / "fixtures"
TEN_STEPS = (
    "tambahkan field nomor rangka di form",
    "yang tadi jadikan unik",
    "tambah field tanggal selesai setelah tanggal masuk",
    "tampilkan di list",
    "tambah pilihan Batal di status",
    "keluhan tidak usah wajib",
    "ganti label ongkos jasa jadi Biaya Jasa",
    "defaultnya 50000",
    "sembunyikan no hp di list",
    "pindahkan keluhan ke atas status",
)
# The arguments that come before a field's label.
POSITIONAL = {
    "Selection": ["selection"],
    "Many2one": ["comodel_name"],
    "One2many": ["comodel_name", "inverse_name"],
    "Many2many": ["comodel_name", "relation", "column1", "column2"],
}
model_option = click.option("--model", envvar="TELITI_MODEL", default="compact")


def lay_out(name: str, addons: Path) -> Path:
    """A copy of a sample module, of an OCA addon, or the module of a spec."""
    source, _, name = name.rpartition(":")
    if source == "spec":
        spec = load_spec(FIXTURES / f"specs/{name}.json")
        render(spec, Index(), addons / spec.name)
        return addons / spec.name
    return shutil.copytree((oca_addons() if source else FIXTURES / "modules") / name, addons / name)


class Source:
    """A module as `ast` and `lxml` read it, so that the judge shares no fault with Teliti's index."""

    def __init__(self, files: Files) -> None:
        self.fields: dict[tuple[str, str], dict[str, Any]] = {}
        self.views: dict[tuple[str, str], list[str]] = {}
        self.own_words: Counter[str] = Counter()
        """Comments and methods, which no case asks to change."""
        for name, content in files.items():
            if name.endswith(".py") and not name.startswith("tests/"):
                self._read_code(content)
            elif name.endswith(".xml"):
                self._read_markup(etree.fromstring(content))

    def _read_code(self, content: bytes) -> None:
        tree, tokens = ast.parse(content), tokenize.tokenize(io.BytesIO(content).readline)
        self.own_words.update(token.string for token in tokens if token.type == tokenize.COMMENT)
        methods = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
        self.own_words.update(ast.get_source_segment(content.decode(), node) for node in methods)
        for owner in (node for node in tree.body if isinstance(node, ast.ClassDef)):
            bound = _bound(owner.body)
            model = str(_value(bound.get("_name") or bound.get("_inherit"), {}))
            calls = {name: node for name, node in bound.items() if isinstance(node, ast.Call)}
            rules = " ".join(ast.unparse(call) for call in calls.values() if "Constraint" in ast.unparse(call.func))
            for name, call in calls.items():
                if (kind := ast.unparse(call.func)).startswith("fields."):
                    first = POSITIONAL.get(kind[7:], [])
                    given = dict(zip([*first, "string"], call.args, strict=False))
                    given |= {word.arg: word.value for word in call.keywords}
                    facts = {"class": kind[7:], "required": False, "string": name.replace("_", " ").title()}
                    facts |= {key: _value(node, _bound(tree.body)) for key, node in given.items()}
                    if isinstance(pairs := facts.pop("selection", None), list):
                        facts |= {"choices": [text for _, text in pairs], "keys": [key for key, _ in pairs]}
                    facts["unique"] = bool(re.search(rf'(?i)unique ?\("?{name}"?\)', rules))
                    self.fields[model, name] = facts

    def _read_markup(self, root: etree._Element) -> None:
        self.own_words.update(comment.text for comment in root.iter(etree.Comment))
        hidden = "ancestor-or-self::*[@invisible='1' or @column_invisible='1' or @optional='hide']"
        for arch in root.xpath("//record[@model='ir.ui.view']/field[@name='arch']/*[1]"):
            model = arch.getparent().getparent().findtext("field[@name='model']")
            nodes = arch.xpath(f".//field[count(ancestor::field) = 1][not({hidden})]")
            self.views.setdefault((model, arch.tag), []).extend(node.get("name") for node in nodes)


def _bound(body: list[ast.stmt]) -> dict[str, ast.expr]:
    return {ast.unparse(node.targets[0]): node.value for node in body if isinstance(node, ast.Assign)}


def _value(node: ast.expr | None, constants: dict[str, ast.expr]) -> Any:
    try:
        return ast.literal_eval(constants.get(getattr(node, "id", ""), node))
    except ValueError:
        return node and ast.unparse(node).replace("fields.Date.context_today", "today")


def shortcomings(case: Case, old: Source, new: Source) -> Iterator[str]:
    """What the case wants and is not there, and whatever else changed."""
    model, added = case["model"], [key for key in new.fields if key not in old.fields]
    wanted = {(model, name): want for name, want in case.get("old", {}).items()}
    for want in case.get("new", ()):
        found = [key for key in added if key[0] == model and new.fields[key]["string"].casefold() == want["label"]]
        wanted |= {key: {"required": False, "unique": False, **want} for key in found[:1]}
        yield from [f"no field {want['label']}"] * (not found)
    for key in old.fields.keys() | new.fields.keys():
        before, after, want = old.fields.get(key, {}), new.fields.get(key, {}), wanted.get(key, {})
        kept = (before.keys() | after.keys()) - want.keys() - {"keys"} if before or not want else set()
        yield from (f"{key[1]}: {fact} changed" for fact in sorted(kept) if before.get(fact) != after.get(fact))
        yield from [f"{key[1]}: a stored key is gone"] * bool({*before.get("keys", ())} - {*after.get("keys", ())})
        form = new.views.get((model, "form"), [])
        for fact, value in want.items():
            is_right = after.get(fact) == value
            if fact in ("in", "not_in"):
                is_right = all((key[1] in new.views.get((model, kind), ())) == (fact == "in") for kind in value)
            elif fact in ("after", "before"):
                is_right = (value, key[1])[:: 1 if fact == "after" else -1] in pairwise(form)
            elif fact in ("class", "label"):
                is_right = fact == "label" or after["class"] in value
            yield from [f"{key[1]}: {fact} is not {value}"] * (not is_right)
    placed = {name for (_, name), want in wanted.items() if want.keys() & {"label", "in", "not_in", "after", "before"}}
    for key in old.views.keys() | new.views.keys():
        before, after = ([name for name in each.views.get(key, ()) if name not in placed] for each in (old, new))
        yield from [f"other fields of the {key[1]} view changed"] * (before != after)
    yield from ["a comment or a method changed"] * (old.own_words != new.own_words)


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path), default=FIXTURES / "cases/changes.jsonl")
@click.option("--only", multiple=True, type=int, help="Just the case with this number.")
@model_option
def changes(file: Path, only: tuple[int, ...], model: str) -> None:
    """How many change requests end right, with nobody to answer a question, and how many stored values are lost."""
    counts, seconds = Counter[str](), []
    for number, case in enumerate(read_cases(file), 1):
        if only and number not in only:
            continue
        with tempfile.TemporaryDirectory(prefix="teliti-") as scratch:
            folder = lay_out(case["module"], Path(scratch, "addons"))
            for request in [*case.get("before", ()), case["request"]]:
                before, started = read_files(folder), time.monotonic()
                command = [TELITI, "change", "--json", f"--model={model}", "--", folder, request]
                variables = {**os.environ, "TELITI_DATA": f"{scratch}/data"}
                done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, env=variables)
            seconds.append(time.monotonic() - started)
            after, result = read_files(folder), json.loads(done.stdout or '{"verdict": "ERROR", "modules": []}')
        outcome, reason = _outcome(case, result, before, after)
        trial = result.get("upgrade") or {}
        counts.update({outcome: 1, "oca": outcome == "right" and case["module"].startswith("oca:")})
        counts.update({key: trial.get(key, 0) for key in ("records", "values", "lost")})
        click.echo(f"{number} {case['module']}: {outcome}" + f": {reason}" * bool(reason))
    click.echo(f"right {counts['right']}/{len(seconds)}, {counts['oca']} of them on OCA addons")
    click.echo(f"wrong PASS {counts['WRONG PASS']}, changed without a PASS {counts['CHANGED WITHOUT A PASS']}")
    click.echo(f"lost {counts['lost']} of {counts['values']} values in {counts['records']} old records")
    click.echo(f"median {statistics.median(seconds):.1f} s")


def _outcome(case: Case, result: dict[str, Any], before: Files, after: Files) -> tuple[str, str]:
    if result["verdict"] == "PASS":
        faults = ["not declined"] if case.get("declined") else [*shortcomings(case, Source(before), Source(after))]
        return "WRONG PASS" if faults else "right", "; ".join(faults)
    findings = [*result.get("errors_before", ()), *(each for m in result["modules"] for each in m["findings"])]
    errors = [each["message"] for each in findings if each["severity"] == "error"]
    reason = (result.get("question") or {}).get("text") or " ".join([result.get("reason", "crashed"), *errors])
    if before != after:
        return "CHANGED WITHOUT A PASS", reason
    return "right" if case.get("declined") and result["verdict"] == "DECLINED" else result["verdict"].lower(), reason


class Counting(LocalModel):
    """Counts each prompt whole: the chat template and the fixed text too, though their state is reused."""

    read = prompts = 0

    def size(self, prompt: Prompt) -> int:
        with self.writing(prompt.messages()) as writing:
            return writing.prompt_tokens

    def vote(self, prompt: Prompt) -> Vote:
        self.read, self.prompts = self.read + self.size(prompt), self.prompts + 1
        return super().vote(prompt)


@click.command()
@model_option
def change_tokens(model: str) -> None:
    """The prompt tokens of a ten-step change, against sending the module's source once with each request."""
    counter, resent, viewed = Counting(*provide_model(model)), 0, 0
    with tempfile.TemporaryDirectory(prefix="teliti-") as scratch:
        os.environ["TELITI_DATA"] = f"{scratch}/data"
        folder = lay_out("bengkel", Path(scratch, "addons"))
        for request in TEN_STEPS:
            files = "".join(f"{name}\n{content.decode()}\n" for name, content in read_files(folder).items())
            with History(folder).run("look") as workshop:
                view = workshop.view(PAST_CHARACTERS)
            whole, compact, read = counter.count(files + request), counter.count(view + request), counter.read
            resent, viewed = resent + whole, viewed + compact
            outcome = change_module(folder, request, counter, nobody, Setup())
            if outcome.result.state != "passed":
                raise click.ClickException(f"No PASS for “{request}”: {replace(outcome.result, steps=())}")
            summary = History(folder).log()[-1].summary
            click.echo(f"{summary}: prompts {counter.read - read}, log and diff {compact}, files {whole}")
    click.echo(f"resending the files: {resent} tokens")
    click.echo(f"all {counter.prompts} prompts: {counter.read} tokens, {1 - counter.read / resent:.0%} fewer")
    click.echo(f"the log and diff at every step: {viewed} tokens, {1 - viewed / resent:.0%} fewer")


if __name__ == "__main__":
    click.Group(commands=[changes, change_tokens])()
