"""Module requests by `teliti new`, and by the same model writing the files with the verifier's feedback."""

import json
import re
import subprocess
import tempfile
import time
from pathlib import Path
from string import Template

import click
from cases import CASES, Case, read_cases, sample_of, shortcomings
from fixing import Texts, write
from plain_model import Chat, load_prompt, open_chat
from scores import Timed, ratio, timed_score
from written import shortcomings_of_files

from teliti_agent.coding.spec import ModuleSpec
from teliti_agent.hosting.child import TELITI
from teliti_verifiers import CannotJudge, Verdict, verify
from teliti_verifiers.environment.cache import cache_dir
from teliti_verifiers.index import Index

MODULE_TOKENS = 900
ERRORS_SHOWN = 5
# A name cannot climb out of the module's folder.
_HEADING = re.compile(r"^#+ *((?:\w+/)*\w[\w.]*\.(?:py|xml|csv)) *\n", re.MULTILINE)


def files_in(reply: str) -> Texts:
    _, *parts = _HEADING.split(re.sub(r"(?m)^```\w*\n?", "", reply))
    return {name: text.strip() + "\n" for name, text in zip(parts[::2], parts[1::2], strict=True)}


def by_teliti(case: Case, model: str, index: Index) -> Timed:
    with tempfile.TemporaryDirectory() as out:
        command = [str(TELITI), "new", "--json", "--model", model, "--out", out, "--", case["text"]]
        templates, started = set(cache_dir().glob("templates/*")), time.monotonic()
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
        seconds = time.monotonic() - started
    if set(cache_dir().glob("templates/*")) - templates:
        # The baseline will find this template database ready.
        return by_teliti(case, model, index)
    if done.returncode:
        return Timed(_stop(case) if done.returncode == 3 else "failed", seconds)
    spec = ModuleSpec.model_validate(json.loads(done.stdout)["spec"])
    return Timed("wrong" if shortcomings(case, spec, index) else "right", seconds)


def by_model(case: Case, chat: Chat, feedback: Template, rounds: int, index: Index) -> tuple[Timed, list[str]]:
    """Also returns the whole exchange. As in Teliti, a repair that changes nothing ends it."""
    started, history, files = time.monotonic(), [case["text"]], Texts()
    for _ in range(rounds):
        history.append(chat.reply(history, MODULE_TOKENS))
        if not files and history[-1].strip().startswith("CANNOT"):
            return Timed(_stop(case), time.monotonic() - started), history
        if files and files == files | files_in(history[-1]):
            break
        files |= files_in(history[-1])
        if not (errors := _errors(files)):
            seconds = time.monotonic() - started
            faults = shortcomings_of_files(case, {name: text.encode() for name, text in files.items()}, index)
            return Timed("wrong" if faults else "right", seconds), [*history, *faults]
        history.append(feedback.substitute(errors="\n".join(errors[:ERRORS_SHOWN])))
    return Timed("failed", time.monotonic() - started), history


def _stop(case: Case) -> str:
    return "right" if case["expect"] == "DECLINE" else "stopped"


def _errors(files: Texts) -> list[str]:
    """The module is installed only once the static stages pass."""
    if "__manifest__.py" not in files:
        return ["There is no __manifest__.py."]
    with tempfile.TemporaryDirectory(prefix="teliti-") as scratch:
        write(folder := Path(scratch, "plain_module"), files)
        report = verify(folder)
    if report.verdict is Verdict.ERROR:
        raise CannotJudge(report.error)
    errors = (each for each in report.findings if each.severity == "error")
    return [f"{each.file}:{each.line}: {each.message[:300]} {each.hint[:200]}".strip() for each in errors]


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path), default=CASES / "modules-fresh.jsonl")
@click.option("--sample", default=4, type=click.IntRange(1), show_default=True, help="Drawn from each level.")
@click.option("--seed", default=0, show_default=True)
@click.option("--rounds", default=3, type=click.IntRange(1), show_default=True, help="The model's most attempts.")
@click.option("--quiet", is_flag=True, help="Keep held-out cases unseen: print the totals only.")
@click.option("--model", envvar="TELITI_MODEL", default="compact")
def plain_modules(file: Path, sample: int, seed: int, rounds: int, quiet: bool, model: str) -> None:
    """Module requests by `teliti new`, and by the same model writing the files with the verifier's feedback.

    The model has the prompt of prompts/plain_modules.toml, already read, and need write no test and no form of its
    own. Teliti's time is that of the whole command. Right and wrong have both passed all eight stages; wrong is not
    what was asked.
    """
    cases, prompt, index = sample_of(read_cases(file), "level", sample, seed), load_prompt("plain_modules"), Index()
    ours, plain = [by_teliti(case, model, index) for case in cases], []
    click.echo(timed_score("teliti new", ours))
    with open_chat(model, prompt["instruction"], prompt["examples"]) as chat:
        for case in cases:
            result, history = by_model(case, chat, Template(prompt["feedback"]), rounds, index)
            plain.append(result)
            click.echo(timed_score("  so far", plain), err=True)
            if not quiet:
                click.echo("\n".join([f"{case['id']}: {result.verdict}", *history]))
    click.echo(timed_score("the model writing the files", plain))
    click.echo(ratio(ours, plain))
