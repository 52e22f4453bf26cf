"""`teliti up`: PostgreSQL, the model and Odoo with the addon, until it is stopped."""

import signal
from contextlib import suppress
from pathlib import Path

import click

from teliti_agent.cli.options import model_option
from teliti_agent.cli.report import show_report
from teliti_agent.hosting.assistant import Assistant, Settings, run_assistant
from teliti_agent.hosting.tryout import DoesNotPass
from teliti_verifiers import find_modules


@click.command()
@click.option("--temporary", is_flag=True, help="Start from new books, and keep nothing.")
@click.option("--port", type=click.IntRange(1, 65535), default=8069, show_default=True, help="Odoo's port.")
@click.option("--database", default="teliti", show_default=True, help="The name of the books.")
@click.option("--admin-password", envvar="TELITI_ADMIN_PASSWORD", help="Set it. New books without one are given one.")
@model_option
@click.option("--workers", type=click.IntRange(0, 16), default=0, help="Odoo's worker processes. 0 is threaded.")
@click.option("--module", "modules", metavar="PATH", multiple=True, help="Install or upgrade this module, to try it.")
def up(
    temporary: bool,
    port: int,
    database: str,
    admin_password: str | None,
    model: str | None,
    workers: int,
    modules: tuple[str, ...],
) -> int:
    """Run the accounting assistant on loopback, for an Indonesian company, until Ctrl-C or SIGTERM."""
    # A shell script's background job starts with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if "" in modules:
        raise click.BadParameter("One is empty. Write . for this folder.", param_hint="--module")
    tried = tuple(module.absolute() for path in modules for module in find_modules(Path(path).expanduser()))
    settings = Settings(database, port, admin_password, model, workers, temporary, tried)
    try:
        with run_assistant(settings) as assistant, suppress(KeyboardInterrupt):
            _announce(assistant)
            assistant.watch()
    except DoesNotPass as failure:
        show_report(failure.report, str(failure.module))
        click.echo("teliti: kept books take only a module that passes. --temporary loads it as it is.", err=True)
        return 1
    return 0


def _announce(assistant: Assistant) -> None:
    settings = assistant.settings
    known = "as given" if settings.admin_password else "as before (--admin-password sets a new one)"
    rows = {
        "Login": assistant.login,
        "Password": assistant.new_password or known,
        "Model": assistant.model.name,
        **({"Modules": ", ".join(assistant.modules)} if assistant.modules else {}),
        "Data": "temporary" if settings.temporary else assistant.books.folder,
        "Log": assistant.books.log,
    }
    click.echo("\n".join([f"Teliti is ready at {assistant.url}", *(f"  {key:9} {rows[key]}" for key in rows)]))
