"""A PDF page as text, with a tab between cells and an empty line between paragraphs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from teliti_agent.library.pdf_runs import Run, runs_of

CELL = "\t"
# The gaps, in ems, that part words and cells.
SPACE, COLUMN = 0.15, 1.0
# A step this much longer than the shortest between two lines parts paragraphs.
PARAGRAPH = 1.25
# More lines than this, side by side, are columns of text and no cells.
TALLEST_CELL = 8


@dataclass
class _Line:
    top: float
    last: Run
    cell: float
    """Where its last cell starts."""
    text: str


def page_text(page: Any, generic: Any) -> str:
    lines = _lines(runs_of(page, generic))
    steps = [(above.last.y - below.top) / below.last.size for above, below in pairwise(lines)]
    usual = min((step for step in steps if step > 0.9), default=0)
    ends = ["\n" * (1 if 0 < step < usual * PARAGRAPH else 2) for step in steps]
    # A wide gap in one line alone is no table.
    rows = [CELL in line.text for line in lines]
    texts = (
        line.text.replace(CELL, CELL if sum(rows[max(at - 1, 0) : at + 2]) > 1 else " ")
        for at, line in enumerate(lines)
    )
    return "".join(re.sub(" +", " ", text) + end for text, end in zip(texts, [*ends, ""], strict=False))


def _lines(runs: Sequence[Run]) -> list[_Line]:
    lines: list[_Line] = []
    for run in runs:
        line, near = lines[-1] if lines else None, run.size * 0.6
        beside = [each for each in lines[-TALLEST_CELL - 1 :] if each.top < run.y + near]
        if line and not run.text.strip():
            line.text += run.text and " "
        elif line and abs(run.y - line.last.y) < near:
            gap = (run.x - line.last.end) / run.size
            between = CELL if gap > COLUMN else " " if gap > SPACE else ""
            line.text, line.last = line.text + between + run.text, run
            line.cell = run.x if between == CELL else line.cell
        elif line and 0 < len(beside) <= TALLEST_CELL and beside[-1] is line and run.x > line.last.end:
            # Back up and to the right: the lines above were one cell, and this is the next.
            text = " ".join(each.text for each in beside) + CELL + run.text
            lines[-len(beside) :] = [_Line(beside[0].top, run, run.x, text)]
        elif line and _in_last_cell(line, run):
            line.text, line.last = f"{line.text} {run.text}", run
        elif run.text.strip():
            lines.append(_Line(run.y, run, run.x, run.text))
    return lines


def _in_last_cell(line: _Line, run: Run) -> bool:
    return CELL in line.text and abs(run.x - line.cell) < run.size and 0 < line.last.y - run.y < run.size * 2
