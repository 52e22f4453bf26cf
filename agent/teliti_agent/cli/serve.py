"""`teliti serve`: the language model, loaded once, for the addon to reach over HTTP."""

import os
import sys

import click

from teliti_agent.accounting import prompts
from teliti_agent.llm.choice import SERVER, provide_model
from teliti_agent.llm.local import LocalModel
from teliti_agent.llm.serving import ModelServer
from teliti_verifiers.errors import CannotJudge

# The first vote reads the weights from disk, and a prompt's first use its fixed text. Neither should be a user's.
WARM_UP = (prompts.treatment, prompts.posting, prompts.direction, prompts.intent)


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8070, show_default=True, help="0 takes any free port.")
@click.option("--model", envvar="TELITI_MODEL", help="compact, a hub name or a GGUF file.")
def serve(port: int, model: str | None) -> None:
    """Serve the language model on loopback, in OpenAI's protocol, until Ctrl-C. Prints the URL once it is ready."""
    if model and SERVER.match(model):
        raise CannotJudge("That model is a server already: put its URL in Teliti's settings in Odoo.")
    with ModelServer(port) as server:
        local = LocalModel(*provide_model(model))
        for prompt in WARM_UP:
            local.vote(prompt("halo"))
        try:
            click.echo(f"Serving {local.name}", err=True)
            click.echo(server.url)
            server.serve(local)
        except KeyboardInterrupt:
            sys.stderr.flush()
            os._exit(0)  # An orderly exit would free the model under a thread that is still using it.
