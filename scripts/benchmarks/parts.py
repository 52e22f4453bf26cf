"""What each part of Teliti adds to each job."""

import json
import tempfile
from contextlib import closing
from pathlib import Path

import click
from arms import Sizes, compare
from cases import CASES, Case, read_cases, sample_of
from module_arms import Developer
from shell import open_books, run_inside

from teliti_agent.hosting.model import start_model
from teliti_agent.llm.choice import open_model

# Each job's cases, and the key that its sample is drawn evenly over.
JOBS = {
    "accounting": ("ledger-fresh.jsonl", "kind"),
    "new": ("modules-fresh.jsonl", "level"),
    "fix": ("faults-fresh.json", "stage"),
    "change": ("changes.jsonl", "module"),
}


@click.command()
@click.argument("job", type=click.Choice(list(JOBS)))
@click.argument("file", type=click.Path(exists=True, path_type=Path), required=False)
@click.option("--sample", type=click.IntRange(1), help="Just this many cases, drawn from each kind by --seed.")
@click.option("--memory-sample", type=click.IntRange(0), help="Fewer still without memory, which is the slow arm.")
@click.option("--seed", default=0, show_default=True)
@click.option("--install", is_flag=True, help="Install each module too. Otherwise the static stages judge it.")
@click.option("--customised", is_flag=True, help="For accounting: let another addon add stamp duty to large invoices.")
@click.option("--quiet", is_flag=True, help="Keep held-out cases unseen: print the totals only.")
@click.option("--model", envvar="TELITI_MODEL", default="compact")
def parts(
    job: str,
    file: Path | None,
    sample: int | None,
    memory_sample: int | None,
    seed: int,
    install: bool,
    customised: bool,
    quiet: bool,
    model: str,
) -> None:
    """A job whole, and without the model, the verifier or memory. Nobody answers a question.

    Wrong is a wrong write, figure or PASS. A case is run again only if the part had a say in the whole run.

    Without the model, memory's odds decide alone.

    Without the verifier, the first attempt is delivered, and then judged by the case and by the verifier. The rules
    stay. For `fix`, the verifier still names the fault, but tries no candidate and does not see the repair.

    Without memory, the model marks the request from a dozen examples (prompts/marking.toml), and the same code plans
    from those marks, taken as sure. It does not read inside formulas and rules. For `change` it also votes on each
    clause's kind. Code keeps its lists of words, some of which come from the banks. For `fix`, memory is the lessons
    of the cases before, and without it each case starts afresh.
    """
    file, sizes = file or CASES / JOBS[job][0], Sizes(sample, memory_sample, seed, quiet)
    if job == "accounting":
        _in_odoo(file, sizes, customised, model)
        return
    cases = sample_of(_faults(file) if job == "fix" else read_cases(file), JOBS[job][1], sample, seed)
    with closing(open_model(model)) as opened, tempfile.TemporaryDirectory(prefix="teliti-") as data:
        attempt = getattr(Developer(opened, install, Path(data)), job)
        compare(job if install else f"{job} (static stages)", cases, attempt, sizes)


def _faults(file: Path) -> list[Case]:
    corpus = json.loads(file.read_text(encoding="utf-8"))
    return [{**case, "files": corpus["bases"][case["base"]]} for case in corpus["cases"] if case["expect"] == "FAIL"]


def _in_odoo(file: Path, sizes: Sizes, customised: bool, model: str) -> None:
    with start_model(model) as served, open_books() as books:
        served.wait_until_warm()
        run_inside(
            books, f"examine(env, {str(file.resolve())!r}, {served.url!r}, {sizes!r}, {customised})", "switching_off.py"
        )
