"""`teliti deploy`: ship the content that passed, as a zip or to an addons folder and a database."""

import json
import zipfile
from functools import partial
from pathlib import Path

import click
from rich.text import Text

from teliti_agent.cli import report
from teliti_agent.cli.asking import is_at_a_terminal
from teliti_agent.cli.options import addons_path_option, json_option
from teliti_agent.data import data_dir
from teliti_agent.deploying.deployment import Deployment, Failed
from teliti_agent.deploying.server import Declined
from teliti_agent.deploying.target import Target, read_target
from teliti_verifiers import CannotJudge
from teliti_verifiers.module import one_module

ENDINGS = {"PASS": (0, "green"), "FAIL": (1, "red"), "QUESTION": (3, "yellow"), "DECLINED": (3, "yellow")}


class Unanswered(Exception):
    pass


def _path(context: click.Context, parameter: click.Parameter, typed: str | None) -> Path | None:
    # An unset shell variable must not mean the working folder.
    if typed == "":
        raise click.BadParameter("It is empty. Write . for this folder.")
    return None if typed is None else Path(typed).expanduser()


@click.command()
@click.argument("module", callback=_path)
@click.option("--addons", metavar="FOLDER", callback=_path, help="The addons folder that the module goes into.")
@click.option("--database", metavar="NAME", help="The database that it is installed or upgraded in.")
@click.option("--config", metavar="FILE", callback=_path, help="The target's odoo.conf. Without it, PG* variables.")
@click.option("--zip", "package", metavar="FILE", callback=_path, help="Write a package instead.")
@addons_path_option
@click.option("--backups", metavar="DIR", callback=_path, help="[default: deploy.backups in Teliti's data folder]")
@click.option("--yes", is_flag=True, help="Do not ask.")
@click.option("--allow-loss", is_flag=True, help="With --yes, go on even if the upgrade deletes stored values.")
@click.option(
    "--timeout", type=click.IntRange(1, 10**6), default=3600, metavar="S", help="For one upgrade.", show_default=True
)
@json_option
def deploy(
    module: Path,
    addons: Path | None,
    database: str | None,
    config: Path | None,
    package: Path | None,
    folders: tuple[Path, ...],
    backups: Path | None,
    yes: bool,
    allow_loss: bool,
    timeout: int,
    as_json: bool,
) -> int:
    """Verify a snapshot of MODULE, and ship just that: to --addons and --database, or as a --zip.

    The upgrade is rehearsed on a copy first. If it fails or is killed, the target stays as it was. Stop Odoo before
    you answer.
    """
    if bool(package) == bool(addons or database or config) or bool(addons) != bool(database):
        raise click.UsageError("Give either --addons and --database, or --zip.")
    deployment = Deployment(module)
    try:
        deployment.module = one_module(module)
        if addons and database:
            target = read_target(addons, database, config, folders)
            confirm = partial(_confirm, deployment, target, yes, allow_loss)
            deployment.to_target(target, backups or data_dir() / "deploy.backups", timeout, confirm, early=yes)
            done = f"is in {target.addons} and {database}. Start Odoo again. The backup is in {deployment.backup}"
        elif package:
            if package.exists() and not zipfile.is_zipfile(package):
                raise CannotJudge(f"{package} is there already, and is no zip.")
            deployment.to_zip(package, folders)
            done = f"is in {package}"
        verdict, reason = "PASS", f"{_title(deployment)} {done}"
    except Failed as error:
        verdict, reason = "FAIL", f"{error} Nothing was {'written' if package else 'changed'}."
    except Declined as error:
        verdict, reason = "DECLINED", f"{error} Nothing was changed."
    except Unanswered as error:
        verdict, reason = "QUESTION", str(error)
    except (CannotJudge, OSError) as error:
        if as_json:
            click.echo(json.dumps({"verdict": "ERROR", "reason": str(error), **deployment.as_json()}, indent=2))
        raise
    status, colour = ENDINGS[verdict]
    if as_json:
        click.echo(json.dumps({"verdict": verdict, "reason": reason, **deployment.as_json()}, indent=2))
    else:
        verified = deployment.report.findings if deployment.report else ()
        report.show_findings(list(dict.fromkeys([*verified, *deployment.findings])), str(module))
        report.terminal().print(Text.assemble((verdict, f"bold {colour}"), f" {report.printable(reason)}"))
    return status


def _title(deployment: Deployment) -> str:
    return f"{deployment.module.name} {deployment.version} (content {str(deployment.digest)[:12]})"


def _confirm(deployment: Deployment, target: Target, yes: bool, allow_loss: bool) -> None:
    if yes and (allow_loss or not deployment.losses):
        return
    old = deployment.installed_version
    question = [
        f"{_title(deployment)} passed, and so did its rehearsal on a copy of {target.database}.",
        f"  Database  {target.database} at {deployment.address}: " + (f"upgrade from {old}" if old else "install"),
        f"  Folder    {target.addons / deployment.module.name}",
        *(f"  Warning   {finding.message}" for finding in deployment.findings),
        *(f"  DELETES   stored values of {name}: {count}" for name, count in deployment.losses.items()),
    ]
    text = report.printable("\n".join(question))
    if yes or not is_at_a_terminal():
        flags = "--yes --allow-loss" if deployment.losses else "--yes"
        raise Unanswered(
            f"{text}\nNothing was changed. To deploy it, pass {flags}, or run at a terminal without --yes."
        )
    if not click.confirm(f"{text}\nOdoo must be stopped by now. Back up and deploy?", err=True):
        raise Declined("The answer was no.")
