"""`teliti verify`: take modules through the stages, and exit with the worst verdict."""

import json
from pathlib import Path

import click

from teliti_verifiers import STAGES, Options, Verdict, find_modules
from teliti_verifiers import verify as verify_module

STATUS = {Verdict.PASS: 0, Verdict.FAIL: 1, Verdict.ERROR: 2}


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--static", is_flag=True, help="Leave out the runtime stage, so that no database is needed.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option(
    "--addons-path", "addons", metavar="P", multiple=True, help="Folders of other addons, separated by commas."
)
@click.option("--only", multiple=True, type=click.Choice(STAGES), metavar="STAGE", help="Run just this stage.")
@click.option("--skip", multiple=True, type=click.Choice(STAGES), metavar="STAGE", help="Leave this stage out.")
@click.option("--no-sandbox", is_flag=True, help="Run the module's code with your own rights.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=Options.timeout,
    show_default=True,
    metavar="S",
    help="Seconds that the runtime stage may take for one module.",
)
def verify(
    paths: tuple[Path, ...],
    static: bool,
    as_json: bool,
    addons: tuple[str, ...],
    only: tuple[str, ...],
    skip: tuple[str, ...],
    no_sandbox: bool,
    timeout: float,
) -> int:
    """Check that modules install and work on Odoo 19. PATH is a module, or a folder of modules.

    The stages are ast, manifest, model, view, xpath, security, dependency and runtime.
    """
    modules = list(dict.fromkeys(module for path in paths for module in find_modules(path)))
    stages = [stage for stage in only or STAGES if stage not in skip and not (static and stage == "runtime")]
    folders = [Path(folder).expanduser() for entry in addons for folder in entry.split(",") if folder]
    # Modules that are named together may depend on each other.
    folders += dict.fromkeys(module.absolute().parent for module in modules)
    options = Options(sandbox=not no_sandbox, timeout=timeout)
    reports = []
    for module in modules:
        if as_json:
            reports.append(verify_module(module, stages=stages, addons_paths=folders, options=options))
            if reports[-1].error:
                click.echo(f"teliti: {reports[-1].error}", err=True)
            continue
        # Imported here because rich takes as long to load as a small module takes to check.
        from teliti_agent.cli.report import show_report, stage_progress

        with stage_progress(str(module)) as on_stage:
            reports.append(
                verify_module(module, stages=stages, addons_paths=folders, options=options, on_stage=on_stage)
            )
        show_report(reports[-1], str(module))
    if as_json:
        click.echo(json.dumps({"modules": [report.as_json() for report in reports]}, indent=2))
    return max(STATUS[report.verdict] for report in reports)
