"""A passage is a paragraph, or a few short ones, from one page and under one heading."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from teliti_agent.library.layout import CELLS, MARKER, Block, blocks_of
from teliti_agent.library.vocabulary import listed

LONGEST, SHORT = 800, 450
MOST_HEADINGS, MOST_LINES = 4, 16
_STOP = re.compile(r"(?<!\w)(\w*)[.!?][\"”')]* +(?=[A-Z“\"(])")


@dataclass(frozen=True)
class Passage:
    page: int
    heading: str
    text: str
    """A line for each paragraph, list item or row. A table's first row is repeated where the table goes on."""


@dataclass(frozen=True)
class Statement:
    """A sentence, list item or row. `lead` is the line that opens its list or table."""

    text: str
    lead: str = ""


def passages_of(text: str) -> list[Passage]:
    passages: list[Passage] = []
    for heading, blocks in _sections(blocks_of(text)):
        lines, page, columns = list[str](), blocks[0].page, ""
        for block in blocks:
            if not block.is_row or block.text.count(CELLS) != columns.count(CELLS):
                columns = block.text if block.is_row and len(block.text) < SHORT else ""
            tied = block.is_row or bool(lines and (lines[-1].endswith(":") or _is_item(block.text)))
            for piece in _pieces(block.text):
                full = sum(map(len, lines)) + len(piece) > (LONGEST if tied else SHORT) or len(lines) == MOST_LINES
                if lines and (full or block.page != page):
                    passages.append(Passage(page, heading, "\n".join(lines)))
                    lines = [columns] if _names_columns(columns) and piece != columns else []
                lines.append(piece)
                page = block.page
        passages.append(Passage(page, heading, "\n".join(lines)))
    return passages


def statements_of(text: str) -> Iterator[Statement]:
    """Of a passage's text. A row that only names the columns is the `lead` of the others."""
    lead, lines = "", text.split("\n")
    for above, line, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if CELLS not in line:
            lead = lead if _is_item(line) or above.endswith(":") else ""
            sentences = _sentences(line)
            yield from (Statement(sentence, lead) for sentence in sentences)
            lead = sentences[-1] if line.endswith(":") else lead
        elif CELLS not in above and CELLS in below and _names_columns(line):
            lead = line
        else:
            yield Statement(line, lead)


def _sections(blocks: Sequence[Block]) -> Iterator[tuple[str, list[Block]]]:
    """Headings with no text between them are all kept. Too many of them are a list."""
    path: list[Block] = []
    for is_heading, group in groupby(blocks, lambda block: bool(block.level)):
        run = list(group)
        if is_heading and len(run) > MOST_HEADINGS:
            yield _named(path), run[:-1]
            run = run[-1:]
        if is_heading:
            path = [*(block for block in path if block.level < min(each.level for each in run)), *run]
        else:
            yield _named(path), run


def _named(path: Sequence[Block]) -> str:
    return " › ".join(block.text for block in path)


def _is_item(line: str) -> bool:
    marker = MARKER.match(line)
    return bool(marker and not marker[1] and (len(line) < 160 or not line[0].isdecimal()))


def _names_columns(row: str) -> bool:
    return bool(row) and not re.search(r"\d[.,]\d|\d ?%|\| \d+\b(?! \w)", row)


def _pieces(paragraph: str) -> Iterator[str]:
    piece = ""
    for sentence in _sentences(paragraph) if len(paragraph) > LONGEST else [paragraph]:
        for part in textwrap.wrap(sentence, LONGEST, break_on_hyphens=False) if len(sentence) > LONGEST else [sentence]:
            if piece and len(piece) + len(part) > SHORT:
                yield piece
                piece = ""
            piece = f"{piece} {part}".lstrip()
    yield piece


def _sentences(line: str) -> list[str]:
    marker = MARKER.match(line)
    stops = _STOP.finditer(line, marker.end() if marker else 0)
    ends = [
        s.end()
        for s in stops
        if s[1].casefold() not in listed("abbreviation") and not (len(s[1]) == 1 and s[1].isalpha())
    ]
    return [line[start:end].strip() for start, end in zip([0, *ends], [*ends, len(line)], strict=True)]
