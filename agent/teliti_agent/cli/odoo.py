"""`teliti odoo`: Odoo's own command line."""

import sys

import click

from teliti_agent.hosting.addon import addon_variables
from teliti_verifiers.runtime.development import run_odoo


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def odoo(arguments: tuple[str, ...]) -> None:
    """Run Odoo itself, on a private development database. The arguments and the exit status are Odoo's."""
    sys.exit(run_odoo(arguments, addon_variables()))
