"""`teliti setup`: what the addon needs in an Odoo that Teliti does not start."""

import click

from teliti_agent.hosting.addon import addons_path
from teliti_agent.memory.encoder import load_encoder
from teliti_verifiers.environment.cache import cache_dir


@click.command()
def setup() -> None:
    """Download the addon's text encoder, and print the folder to add to Odoo's addons_path.

    Run it as the user that runs Odoo, with the same TELITI_CACHE if you set one.
    """
    load_encoder()
    click.echo(f"The encoder is ready in {cache_dir()}. Add this folder to addons_path:", err=True)
    click.echo(addons_path())
