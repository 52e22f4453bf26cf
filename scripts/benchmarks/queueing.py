"""The assistant under faults, and under a crowd."""

import statistics
from collections import Counter
from itertools import cycle, islice

import click
from rush import trials
from rush.errands import flood
from rush.invariants import BREACHES
from rush.site import open_site

seed_option = click.option("--seed", default=8)
model_option = click.option("--model", help="Have two `teliti serve` run this one, in place of the scripted servers.")


@click.command()
@click.option("--requests", default=200, type=click.IntRange(4))
@click.option("--kills", "count", default=9)
@seed_option
@model_option
def kills(requests: int, count: int, seed: int, model: str | None) -> None:
    """Kill the model servers, Odoo's workers and PostgreSQL at random points, and then check the books."""
    with open_site(clerks=4, model=model) as site:
        outcome = trials.kills(site, requests, list(islice(cycle(trials.VICTIMS), count)), seed)
        restarts = len(site.sql("SELECT FROM teliti_event WHERE name = 'restart'"))
        for answer, times in site.sql("SELECT answer, count(*) FROM teliti_run WHERE state = 'failed' GROUP BY 1"):
            click.echo(f"failed {times}: {answer.splitlines()[0]}")
    for victim in dict(outcome.recoveries):
        seconds = [each for name, each in outcome.recoveries if name == victim]
        click.echo(f"{victim}: {len(seconds)} kills, the running runs ended within {max(seconds):.1f} s")
    click.echo(f"runs started again: {restarts}")
    _conclude(outcome)


@click.command()
@click.option("--users", default=20, type=click.IntRange(2))
@click.option("--requests", default=100, type=click.IntRange(4))
@click.option("--workers", default=2, type=click.IntRange(1, 16), help="Odoo's HTTP workers.")
@seed_option
@model_option
def crowd(users: int, requests: int, workers: int, seed: int, model: str | None) -> None:
    """Users at once on multi-worker Odoo with two model servers: Odoo's own pages, and an overfull queue."""
    with open_site(users, workers, model) as site:
        refusals = Counter(flood(site))
        outcome = trials.crowd(site, requests, seed)
        # Afterwards, when the list is at least as long as it was under load.
        idle = [trials.page_seconds(site) for _ in range(20)]
        served, memory = sorted(site.front.served.values()), site.memory()
    for refusal, times in refusals.items():
        click.echo(f"{times} users were told: {refusal}")
    for name, seconds in ("idle", idle), ("under load", outcome.pages):
        click.echo(f"invoice list, {name}: median {statistics.median(seconds):.3f} s, slowest {max(seconds):.3f} s")
    click.echo(f"replies by each model server: {served}; memory at the end {memory / 1e9:.2f} GB")
    _conclude(outcome)


def _conclude(outcome: trials.Outcome) -> None:
    states = ", ".join(f"{state} {count}" for state, count in outcome.states.most_common())
    click.echo(f"{outcome.states.total()} requests in {outcome.seconds:.0f} s: {states}")
    click.echo("; ".join(f"{name} {len(outcome.breaches.get(name, ()))}" for name in BREACHES))
    if outcome.breaches:
        raise click.ClickException(f"Broken: {outcome.breaches}")
