"""The verifier's benchmarks: false alarms on real addons, agreement with real installs, and speed."""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from functools import cache, partial
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import click
from mutations import Mutation, mutations

from teliti_verifiers import Report, Verdict, verify
from teliti_verifiers.chain import STATIC_STAGES
from teliti_verifiers.environment.cache import provide
from teliti_verifiers.environment.progress import run
from teliti_verifiers.index import Index

TELITI = Path(sys.executable).with_name("teliti")
SAMPLE = Path(__file__).parents[2] / "fixtures/modules/tool_rental"
OCA = """
    account_fiscal_year==19.0.1.0.0.7 account_move_template==19.0.1.0.0.6 auditlog==19.0.2.0.1
    base_cron_exclusion==19.0.1.0.0.6 base_exception==19.0.1.0.0.5 base_technical_user==19.0.1.0.0.2
    base_tier_validation==19.0.1.4.6 base_user_role==19.0.1.3.3 contract==19.0.1.2.1.2 date_range==19.0.1.0.1
    helpdesk_mgmt==19.0.1.3.2 mail_tracking==19.0.1.0.6.2 partner_firstname==19.0.1.0.3
    partner_identification==19.0.1.2.0.3 partner_multi_relation==19.0.1.1.3.1 report_xlsx==19.0.1.0.2.2
    web_m2x_options==19.0.1.0.1.5 web_notify==19.0.1.0.1
""".split()  # noqa: SIM905
# Those that pass both ways, and whose tests are quick.
MUTATED = (
    "auditlog",
    "base_cron_exclusion",
    "base_exception",
    "base_user_role",
    "partner_firstname",
    "partner_identification",
)
jobs_option = click.option("--jobs", default=2, help="Modules at a time.")


def oca_addons() -> Path:
    def fetch(folder: Path) -> None:
        wheels = [f"odoo-addon-{each}" for each in OCA]
        run("Downloading the OCA addons", [sys.executable, "-m", "pip", "download", "--no-deps", "-d", folder, *wheels])
        for wheel in folder.glob("*.whl"):
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(folder)

    return provide(f"bench-oca-{len(OCA)}", fetch) / "odoo/addons"


@cache
def _index(folder: Path) -> Index:
    return Index([folder])


def _verify(stages: tuple[str, ...], module: Path) -> Report:
    return verify(module, stages=stages, index=_index(module.parent))


def _errors(report: Report) -> list[str]:
    errors = (each for each in report.findings if each.severity == "error")
    return [
        *(f"{each.file}:{each.line} [{each.rule}] {each.message[:200]}" for each in errors),
        *filter(None, [report.error]),
    ]


@click.command()
@click.argument("which", type=click.Choice(["odoo", "oca"]))
@click.option("--runtime", is_flag=True, help="Install, test and use them, in place of the static stages.")
@jobs_option
def addons(which: str, runtime: bool, jobs: int) -> None:
    """Every error in Odoo's own addons, or in some of the OCA's."""
    modules = [each.path for each in Index().core.values()] if which == "odoo" else sorted(oca_addons().iterdir())
    verdicts = Counter[str]()
    with Pool(jobs) as pool:
        for report in pool.imap(partial(_verify, ("runtime",) if runtime else STATIC_STAGES), modules):
            verdicts[report.verdict.value] += 1
            if runtime:
                click.echo(f"{report.name}: {report.stages[-1].note} ({report.stages[-1].seconds:.0f} s)")
            for error in _errors(report):
                click.echo(f"{report.name}/{error}")
    click.echo(f"{len(modules)} addons: " + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))


def _case(stages: tuple[str, ...] | None, bases: dict[str, dict[str, str]], case: dict[str, Any]) -> Verdict:
    files = dict(bases[case["base"]])
    for file, old, new in case["edits"]:
        files[file] = files[file].replace(old, new, 1) if old else new
    with tempfile.TemporaryDirectory() as folder:
        for file, text in files.items():
            (path := Path(folder, case["base"], file)).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return verify(Path(folder, case["base"]), stages=stages).verdict


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--runtime", is_flag=True, help="Run all stages, not only the static ones.")
@jobs_option
def faults(file: Path, runtime: bool, jobs: int) -> None:
    """How many faulty modules fail, and how many sound ones do not pass. It names none, to keep them unseen."""
    corpus = json.loads(file.read_text(encoding="utf-8"))
    with Pool(jobs) as pool:
        verdicts = pool.map(partial(_case, None if runtime else STATIC_STAGES, corpus["bases"]), corpus["cases"], 1)
    wanted = Counter(case["expect"] for case in corpus["cases"])
    right = Counter(
        case["expect"] for case, got in zip(corpus["cases"], verdicts, strict=True) if got == case["expect"]
    )
    click.echo(
        f"caught {right['FAIL']}/{wanted['FAIL']}, false alarms {wanted['PASS'] - right['PASS']}/{wanted['PASS']}"
    )


def _judge(folder: Path, case: tuple[int, tuple[str, Path, Mutation]]) -> tuple[str, Report, Report]:
    number, (operator, addon, mutation) = case
    module = Path(shutil.copytree(addon, folder / str(number) / addon.name, ignore=shutil.ignore_patterns("i18n")))
    content = (module / mutation.file).read_bytes()
    (module / mutation.file).write_bytes(content[: mutation.start] + mutation.text + content[mutation.end :])
    line = content.count(b"\n", 0, mutation.start) + 1
    title = f"{number}: {operator}, {addon.name}/{mutation.file}:{line}"
    return title, verify(module, stages=STATIC_STAGES), verify(module, stages=["runtime"])


@click.command("mutations")
@click.option("--count", default=300)
@click.option("--seed", default=3)
@click.option("--keep", type=click.Path(path_type=Path), help="Leave the mutated modules in this new folder.")
@jobs_option
def agreement(count: int, seed: int, keep: Path | None, jobs: int) -> None:
    """How often the static verdict is the runtime stage's, on seeded mutations of OCA addons."""
    cases, pairs = mutations([oca_addons() / name for name in MUTATED], count, seed), Counter[tuple[Verdict, Verdict]]()
    with tempfile.TemporaryDirectory() as scratch, Pool(jobs) as pool:
        for title, static, runtime in pool.imap(partial(_judge, keep or Path(scratch)), enumerate(cases)):
            pairs[static.verdict, runtime.verdict] += 1
            if static.verdict != runtime.verdict:
                reason = (_errors(static) or _errors(runtime))[0]
                click.echo(f"{title}: static {static.verdict}, runtime {runtime.verdict}: {reason}")
    for (first, second), number in sorted(pairs.items()):
        click.echo(f"static {first}, runtime {second}: {number}")
    agreed = sum(number for (first, second), number in pairs.items() if first == second != Verdict.ERROR)
    click.echo(f"agree {agreed}/{len(cases)} = {agreed / len(cases):.1%}")


def _seconds(*command: object) -> float:
    started = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True)
    if done.returncode > 1:
        raise click.ClickException(done.stderr.decode())
    return time.perf_counter() - started


def _odl() -> Path:
    def install(folder: Path) -> None:
        run("Installing odl", [sys.executable, "-m", "pip", "install", "--target", folder, "odoo-linter==0.1.0a17"])

    return provide("bench-odl", install) / "bin/odl"


@click.command("verify")
@click.option("--runs", default=7)
def verify_speed(runs: int) -> None:
    """A whole `teliti verify --static` against `odl check` on the same Odoo, in turns, and its growth with a folder."""
    odoo = ",".join(map(str, Index().source.addons_paths))
    for module in (SAMPLE, *(oca_addons() / name for name in ("auditlog", "helpdesk_mgmt", "contract"))):
        ours = TELITI, "verify", "--static", module
        theirs = _odl(), "check", "--odoo-version", "19.0", "--addons-path", odoo, module
        turns = [(_seconds(*ours), _seconds(*theirs)) for _ in range(runs + 1)][1:]
        teliti, odl = map(statistics.median, zip(*turns, strict=True))
        click.echo(f"{module.name}: teliti {teliti:.2f} s, odl {odl:.2f} s, ratio {teliti / odl:.2f}")
    for size in (25, 50, 100, 200):
        with tempfile.TemporaryDirectory() as folder:
            for number in range(size):
                _renamed(Path(folder), number)
            seconds = _seconds(TELITI, "verify", "--static", folder)
        click.echo(f"{size} modules: {seconds:.1f} s, {1000 * seconds / size:.0f} ms each")


def _renamed(folder: Path, number: int) -> None:
    """A copy of the sample with its own models. They depend on each other in runs of five."""
    for file in filter(Path.is_file, SAMPLE.rglob("*")):
        text = file.read_text(encoding="utf-8").replace("rental", f"rental{number}")
        text = text.replace('["mail"]', f'["tool_rental{number - 1}"]') if number % 5 else text
        target = folder / f"tool_rental{number}" / file.relative_to(SAMPLE)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, encoding="utf-8")
