"""`teliti explain`: what a rule means, with an example."""

from difflib import get_close_matches

import click

from teliti_verifiers import CannotJudge
from teliti_verifiers.rules import catalogue, reference


@click.command()
@click.argument("name", metavar="[RULE]", required=False)
@click.option("--all", "everything", is_flag=True, help="Print the whole reference, as Markdown.")
def explain(name: str | None, everything: bool) -> int:
    """Explain a rule of `teliti verify`, with a bad and a good example. Without RULE, list them."""
    rules = catalogue()
    if everything:
        click.echo(reference())
    elif name is None:
        for rule in rules.values():
            click.echo(f"{rule.name:<24}{rule.summary}")
    else:
        click.echo(rules[known_rule(name)].as_text())
    return 0


def known_rule(typed: str, where: str = "") -> str:
    name = typed.strip("[] ").lower().replace("_", "-")
    if name not in catalogue():
        close = get_close_matches(name[:100], catalogue(), 1, 0.5)
        hint = f"Did you mean {close[0]!r}?" if close else "`teliti explain` lists them."
        raise CannotJudge(f"{where}There is no rule {typed!r}. {hint}")
    return name
