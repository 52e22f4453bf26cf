"""`teliti eval`: how a language model scores on Teliti's questions, beside the compact model."""

import json
import sys
from contextlib import closing

import click

from teliti_agent.cli.report import printable
from teliti_agent.evaluation.cases import load_cases
from teliti_agent.evaluation.scoring import CONFIDENT, Score, Tally, answer, compact_score, score
from teliti_agent.llm.choice import open_model
from teliti_agent.llm.server import ServerModel

_ROW = "{:14}{:>7}{:>13}{:>9}{:>11}{:>13}"


@click.command()
@click.option("--model", envvar="TELITI_MODEL", help="compact, a hub name, a GGUF file or a server's URL[#NAME].")
@click.option("--quick", is_flag=True, help="Ask only three questions of each kind.")
@click.option("--json", "as_json", is_flag=True, help="Print the score and every answer as JSON.")
def eval(model: str | None, quick: bool, as_json: bool) -> None:
    """Score a language model on the narrow questions that Teliti asks. It needs no Odoo."""
    cases = load_cases(quick)
    with closing(open_model(model)) as opened:
        name = f"{opened.describe()} on {opened.kind()}" if isinstance(opened, ServerModel) else opened.name
        with click.progressbar(cases, label="Asking", show_pos=True, file=sys.stderr, hidden=as_json) as asked:
            yours = score(name, [answer(opened, case) for case in asked])
    compact = compact_score(cases)
    if as_json:
        beside = compact.model_dump(include={"model", "kinds", "total"})
        click.echo(json.dumps({**yours.model_dump(), "compact": beside}, indent=1))
    else:
        click.echo(_table(yours, compact))


def _table(yours: Score, compact: Score) -> str:
    def cells(tally: Tally) -> tuple[str, int]:
        return f"{tally.right}/{tally.asked}", tally.confidently_wrong

    rows = [(kind, tally, compact.kinds[kind]) for kind, tally in yours.kinds.items()]
    lines = [
        f"Model: {printable(yours.model)}\n",
        f"{'':16}{'This model':33}Compact model",
        _ROW.format("Question", "Right", "Sure, wrong", "Seconds", "Right", "Sure, wrong"),
        *(
            _ROW.format(kind, *cells(mine), f"{mine.seconds:.2f}", *cells(other))
            for kind, mine, other in [*rows, ("all", yours.total, compact.total)]
        ),
        f"\nSure means at least {CONFIDENT:.0%} of the vote. Seconds are the median for one question.",
    ]
    return "\n".join(lines)
