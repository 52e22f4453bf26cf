"""Draw the ratios of the figures' first table, each against its target."""

import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten

import click
from jinja2 import Environment, StrictUndefined

DOCS = Path(__file__).parents[2] / "docs"
TEMPLATE = Path(__file__).with_name("figures.svg.jinja")
_RATIO = re.compile(r"(\d[\d,]*(?:\.\d+)?) ?×")


@dataclass(frozen=True)
class Bar:
    work: str
    against: str
    target: float
    result: float


def bars_in(page: str) -> list[Bar]:
    table = re.search(r"(?m)(?:^\|.*\n?)+", page)
    lines = re.sub(r"\[([^]]*)\]\([^)]*\)|[`*]", r"\1", table[0] if table else "").splitlines()
    cells = [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]
    bars = []
    for row in (dict(zip(cells[0], row, strict=False)) for row in cells[2:]):
        ratios = [_RATIO.match(row.get(column, "")) for column in ("Target", "Result")]
        if all(ratios):
            bars.append(Bar(row["Work"], row["Against"], *(float(each[1].replace(",", "")) for each in ratios)))
    return bars


@click.command()
@click.argument("page", type=click.Path(exists=True, dir_okay=False, path_type=Path), default=DOCS / "figures.md")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=DOCS / "images/figures.svg")
def chart(page: Path, out: Path) -> None:
    """Draw each row of the page's first table whose Target and Result both begin with a ratio. More is better."""
    if not (bars := bars_in(page.read_text(encoding="utf-8"))):
        raise click.ClickException(f"The first table of {page} has no Target and Result such as 9× and 12×.")
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    jinja.filters["shorten"] = lambda text, width: shorten(text, width, placeholder="…")
    out.write_text(jinja.from_string(TEMPLATE.read_text(encoding="utf-8")).render(bars=bars), encoding="utf-8")
    click.echo(f"{len(bars)} ratios drawn in {out}")
