"""`teliti verify`: take modules through the stages, and exit with the worst verdict."""

import math
import os
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import click

from teliti_agent.cli.options import addons_path_option, listed, screenshots_option
from teliti_verifiers import STAGES, CannotJudge, Options, Report, Verdict, find_modules, fix
from teliti_verifiers import verify as verify_module
from teliti_verifiers.chain import OnStage, all_stages
from teliti_verifiers.environment.disk import write_whole, writing_in
from teliti_verifiers.formats import FORMATS
from teliti_verifiers.index import Index
from teliti_verifiers.module import module_of, search_path
from teliti_verifiers.settings import settings_for

STATUS = {Verdict.PASS: 0, Verdict.FAIL: 1, Verdict.ERROR: 2}
SUFFIXES = {".json": "json", ".sarif": "sarif", ".xml": "junit"}


@dataclass(frozen=True)
class Task:
    module: Path
    stages: list[str]
    folders: tuple[Path, ...]
    options: Options


def _paths(context: click.Context, parameter: click.Parameter, typed: tuple[str, ...]) -> tuple[Path, ...]:
    # An unset shell variable must not mean the working folder, least of all with --fix.
    if "" in typed:
        raise click.BadParameter("One is empty. Write . for this folder.")
    return tuple(map(Path, typed))


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, callback=_paths)
@click.option("--static", is_flag=True, help="Leave out the runtime stage, so that no database is needed.")
@click.option("--fix", "mend", is_flag=True, help="First apply the safe fixes, in place.")
@click.option("--json", "as_json", is_flag=True, help="Short for --format json.")
@click.option("--format", "form", type=click.Choice(["text", *FORMATS], case_sensitive=False), help="[default: text]")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write that format to a file, and print text. Without --format, .json, .sarif or .xml decides.",
)
@addons_path_option
@click.option("--only", multiple=True, metavar="STAGE", help="Run just this stage.")
@click.option("--skip", multiple=True, metavar="STAGE", help="Leave this stage out.")
@click.option("--ignore", multiple=True, metavar="RULE", help="Suppress this rule's findings.")
@click.option("--files", is_flag=True, help="PATHs are changed files: verify the modules that hold them.")
@screenshots_option
@click.option("--no-sandbox", is_flag=True, help="Run the module's code with your own rights.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="S",
    help=f"Seconds that the runtime stage may take for one module.  [default: {Options.timeout}]",
)
def verify(
    paths: tuple[Path, ...],
    static: bool,
    mend: bool,
    as_json: bool,
    form: str | None,
    output: Path | None,
    folders: tuple[Path, ...],
    only: tuple[str, ...],
    skip: tuple[str, ...],
    ignore: tuple[str, ...],
    files: bool,
    screenshots: Path | None,
    no_sandbox: bool,
    timeout: float | None,
) -> int:
    """Check that modules install and work on Odoo 19. PATH is a module, or a folder of modules.

    The stages are ast, manifest, model, view, xpath, security, dependency and runtime. Settings are read from
    [tool.teliti] in the nearest pyproject.toml.
    """
    if timeout and not math.isfinite(timeout):
        raise click.BadParameter("It must be a number of seconds.", param_hint="--timeout")
    form = _format("json" if as_json else None, form, output)
    found = filter(None, map(module_of, paths)) if files else (each for path in paths for each in find_modules(path))
    modules = list({os.path.abspath(module): module for module in found}.values())  # noqa: PTH100 (links keep their names)
    # Modules that are named together may depend on each other.
    siblings = dict.fromkeys(module.absolute().parent for module in modules)
    tasks = []
    for module in modules:
        settings = settings_for(module)
        if settings.excludes(module) and (files or module not in paths):
            continue
        left_out = _stages([*listed(skip), *(() if only else settings.skip), *(["runtime"] if static else [])])
        ignored = [
            *_rules([(rule, "*") for rule in listed(ignore)], ""),
            *_rules(settings.ignored_in(module), f"{settings.file}: "),
        ]
        options = Options(not no_sandbox, timeout or settings.timeout or Options.timeout, tuple(ignored), screenshots)
        stages = [stage for stage in _stages(listed(only)) or all_stages() if stage not in left_out]
        if screenshots and "runtime" not in stages:
            raise click.UsageError("--screenshots needs the runtime stage, which is left out.")
        tasks.append(Task(module, stages, search_path(module, [*folders, *settings.addons_path, *siblings]), options))
    if not tasks and not files:
        raise CannotJudge(f"{settings_for(modules[0]).file} excludes every module here.")
    # All before any is judged, since one module's fix may be what another needs.
    for task in tasks if mend else ():
        for each in fix(task.module, stages=task.stages, addons_paths=task.folders, options=task.options):
            edited = ", ".join(dict.fromkeys(str(task.module / edit.file) for edit in each.edits))
            click.echo(_printable(f"fixed {edited} [{each.rule}] {each.message}"), err=True)
    reports = _as_text(tasks) if form == "text" or output else _quietly(tasks)
    if output:
        with writing_in(output, "choose another --output"):
            output.parent.mkdir(parents=True, exist_ok=True)
            write_whole(output, f"{FORMATS[form](reports)}\n".encode())
    elif form != "text":
        click.echo(FORMATS[form](reports))
    return max((STATUS[report.verdict] for report in reports.values()), default=0)


def _format(short: str | None, form: str | None, output: Path | None) -> str:
    if short and form not in (None, short):
        raise click.UsageError(f"--json and --format {form} do not go together.")
    chosen = short or form or (SUFFIXES.get(output.suffix.lower(), "text") if output else "text")
    if output and chosen == "text":
        raise click.UsageError("--output needs --format json, sarif or junit.")
    return chosen


def _stages(names: list[str]) -> list[str]:
    if unknown := [name for name in names if name.lower() not in map(str.lower, all_stages())]:
        raise CannotJudge(f"There is no stage {unknown[0]!r}. The stages are {', '.join(all_stages())}.")
    return [stage for stage in all_stages() if stage.lower() in map(str.lower, names)]


def _rules(ignored: Iterable[tuple[str, str]], where: str) -> list[tuple[str, str]]:
    """Another package's stage has rules that Teliti cannot know."""
    from teliti_agent.cli.explain import known_rule

    return [(rule if len(all_stages()) > len(STAGES) else known_rule(rule, where), files) for rule, files in ignored]


@cache
def _index(folders: tuple[Path, ...]) -> Index:
    return Index(folders)


def _run(task: Task, on_stage: OnStage | None = None) -> Report:
    return verify_module(
        task.module, stages=task.stages, options=task.options, on_stage=on_stage, index=_index(task.folders)
    )


def _quietly(tasks: list[Task]) -> dict[Path, Report]:
    reports = {task.module: _run(task) for task in tasks}
    for error in dict.fromkeys(report.error for report in reports.values() if report.error):
        click.echo(_printable(f"teliti: {error}"), err=True)
    return reports


def _as_text(tasks: list[Task]) -> dict[Path, Report]:
    # Imported here because rich takes as long to load as a small module takes to check.
    from teliti_agent.cli.report import show_report, show_summary, stage_progress

    reports = {}
    for task in tasks:
        # A folder of modules that takes a second each needs no lines between the verdicts.
        quiet = len(tasks) > 1 and "runtime" not in task.stages
        with nullcontext() if quiet else stage_progress(str(task.module)) as on_stage:
            reports[task.module] = _run(task, on_stage)
        show_report(reports[task.module], str(task.module))
    show_summary(list(reports.values()))
    return reports


def _printable(text: str) -> str:
    from teliti_agent.cli.report import printable

    return printable(text)
