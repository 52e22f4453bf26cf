"""The `teliti` command: finds a subcommand, and turns each way of failing into the Contract's exit status."""

import importlib
import signal
import sys

import click

from teliti_agent.llm.cores import limit_blas

CANNOT_JUDGE, INTERRUPTED = 2, 130

# Each lives in the module of its name. They load on demand, so that help and `verify` start at once.
COMMANDS = {
    "new": "Write a module from a request, and verify it.",
    "change": "Make the smallest edit to a module, and prove its upgrade.",
    "fix": "Repair what the verifier finds in a module.",
    "log": "List the steps that Teliti took in a module.",
    "diff": "Show what Teliti changed in a module.",
    "undo": "Take back Teliti's last change to a module.",
    "memory": "List or forget the repairs and corrections that are remembered.",
    "deploy": "Put a module that passes into an addons folder and a database.",
    "mcp": "Serve the verifier, the index and the builder to an editor's agent.",
    "verify": "Check that modules install and work on Odoo 19.",
    "explain": "Explain a rule of the verifier, or list them.",
    "up": "Run the accounting assistant: PostgreSQL, the model and Odoo.",
    "serve": "Serve the language model, for an Odoo of your own.",
    "eval": "Score a language model on the questions that Teliti asks.",
    "setup": "Prepare the addon for an Odoo of your own.",
    "odoo": "Run Odoo itself, on a private development database.",
    "doctor": "Show what is in use and what is missing.",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        limit_blas()
        command: click.Command = getattr(importlib.import_module(f"teliti_agent.cli.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=Commands, epilog="Exit status: 0 PASS, 1 FAIL, 2 could not judge, 3 needs an answer or declines.")
@click.version_option(package_name="teliti")
def teliti() -> None:
    """A local agent for Odoo 19 that proves its work."""


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(teliti(standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(CANNOT_JUDGE)
    except (click.Abort, KeyboardInterrupt):
        click.echo("teliti: interrupted", err=True)
        sys.exit(INTERRUPTED)
    except Exception as error:
        # Here, because it brings the verifier with it, which help does without.
        from teliti_verifiers.errors import CannotJudge

        known = isinstance(error, CannotJudge | OSError)
        click.echo(f"teliti: {error}" if known else f"teliti: internal error, please report it: {error!r}", err=True)
        # Python's own status for a crash is 1, which here would read as FAIL.
        sys.exit(CANNOT_JUDGE)
