"""`teliti mcp`: the Model Context Protocol, over standard input and output."""

import os

import click

from teliti_agent.cli.options import model_option


@click.command()
@model_option
def mcp(model: str | None) -> int:
    """Serve the verifier, the index of Odoo's source and the builder to an editor's agent, over stdio."""
    from teliti_agent.editor.server import serve  # The SDK takes a second to import, which --help need not wait for.

    if model:
        os.environ["TELITI_MODEL"] = model  # For the commands that the tools run.
    serve()
    return 0
