"""Lines as they were typed or printed, made into headings, whole paragraphs and table rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from teliti_agent.library.files import PAGE_BREAK
from teliti_agent.library.vocabulary import listed

CELLS = " | "
MARKER = re.compile(r"(?:[-*•●▪◦–]|\(?(?:\d{1,2}|[a-zA-Z]|[IVX]+)[.)]|(\d{1,2}(?:\.\d{1,2})+)\.?)(?:\s+|$)")
# Lines that are wider than this were not wrapped. One that the next word would take past FULL of the width was.
WIDEST, FULL = 140, 0.85
LONGEST_HEADING, LONGEST_PARAGRAPH = 100, 20_000
_RULE = re.compile(r"[-=_*+|: ─-╿]{3,}")
_BARE_NUMBER = re.compile(r"(\d{1,2}) ")
_HASHES = re.compile(r"(#{1,6}) +")
_GAP = re.compile(r"\s*\t\s*| {3,}|(?<![.,:;?!]) {2}")


@dataclass
class Block:
    page: int
    text: str
    is_row: bool = False
    level: int = 0
    """Of a heading, from 1."""
    apart: bool = False
    """Whether an empty line comes before it."""


def blocks_of(text: str) -> list[Block]:
    pages = _without_margins([page.split("\n") for page in text.split(PAGE_BREAK)])
    lines = [line for number, page in enumerate(pages, 1) for line in _lines(number, page)]
    lengths = sorted(len(line.text) for line in lines if not line.is_row)
    blocks = _unwrapped(lines, lengths[len(lengths) * 9 // 10] if lengths else 0)
    for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        block.level = _level(before, block, after) if after and len(block.text) <= LONGEST_HEADING else 0
    return blocks


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """A page's number goes. A running head or foot stays only where it first stands."""
    filled = [[at for at, line in enumerate(page) if line.strip()] for page in pages]
    edges = [{at: _unnumbered(page[at]) for at in (*a[:2], *a[-2:])} for page, a in zip(pages, filled, strict=True)]
    counts, seen = Counter(words for edge in edges for words in set(edge.values())), {""}
    running = {words for words, count in counts.items() if count >= max(2, len(pages) * 0.6)}
    for page, edge, lines in zip(pages, edges, filled, strict=True):
        for inwards in lines[:2], lines[:-3:-1]:
            for at in inwards:
                if edge[at] not in running or edge[at] not in seen or page[at].endswith("."):
                    break
                page[at] = ""
        seen.update(edge.values())
    return pages


def _unnumbered(line: str) -> str:
    words = re.findall(r"\w+", line.casefold())
    if listed("page").intersection(words) or (len(words) == 1 and len(words[0]) < 4):
        words = [word for word in words if not word.isdecimal() and word not in listed("page") | {"of", "dari"}]
    return " ".join(words)


def _lines(page: int, lines: Sequence[str]) -> Iterator[Block]:
    cells = [_cells(line.strip()) for line in lines]
    # Two spaces part cells only beside a line that plainly has some.
    plain = [
        len(row) > 1 and bool(re.search(r"[|\t]|   ", line.strip())) for row, line in zip(cells, lines, strict=True)
    ]
    apart = True
    for at, line in enumerate(lines):
        if not line.strip():
            apart = True
        elif not _RULE.fullmatch(line.strip()):
            is_row = len(cells[at]) > 1 and any(plain[max(at - 1, 0) : at + 2])
            words = (CELLS if is_row else " ").join(" ".join(cell.split()) for cell in cells[at])
            if words := words.replace("**", "").strip():
                yield Block(page, words, is_row, apart=apart)
            apart = False


def _cells(line: str) -> list[str]:
    if "|" in line:
        return line.strip("|").split("|")
    marker = found[0] if (found := MARKER.match(line)) else ""
    first, *others = _GAP.split(re.sub(r"(?<=\S)\s+:\s+", ": ", line.removeprefix(marker)))
    return [marker + first, *others]


def _unwrapped(lines: Sequence[Block], width: int) -> list[Block]:
    blocks: list[Block] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if above and len(blocks[-1].text) < LONGEST_PARAGRAPH and _goes_on(blocks[-1], above, line, width):
            ending = blocks[-1].text[-2:]
            blocks[-1].text += ("" if ending[0].isalnum() and ending[1:] == "-" else " ") + line.text
        else:
            blocks.append(Block(**vars(line)))
    return blocks


def _goes_on(block: Block, above: Block, line: Block, width: int) -> bool:
    if above.page != line.page or above.is_row or line.is_row or _HASHES.match(above.text) or _HASHES.match(line.text):
        return False
    ended = above.text.endswith((".", ":", ";", "?", "!"))
    full = 30 < width <= WIDEST and len(f"{above.text} {line.text.split()[0]}") > width * FULL
    if MARKER.match(line.text):
        return full and not (ended or line.apart or MARKER.match(block.text)) and line.text[0].isdecimal()
    if line.text[0].islower() and not ended:
        return full or not line.apart
    return full and not line.apart and not above.text.isupper() > line.text.isupper()


def _level(before: Block | None, block: Block, after: Block) -> int:
    if hashes := _HASHES.match(block.text):
        block.text = block.text[hashes.end() :]
        return len(hashes[1])
    marker = MARKER.match(block.text) or _BARE_NUMBER.match(block.text)
    words = block.text[marker.end() if marker else 0 :]
    if block.is_row or not words[:1].isupper() or words[-1] in ".,;:" or block.text[0] in "-*•●▪◦–":
        return 0
    first, *others = words.casefold().split()
    if others and first in listed("chapter") | listed("article") and (others[0][0].isdecimal() or len(others[0]) < 5):
        return 2 if first in listed("chapter") else 4
    in_list = before and not before.level and not before.text.endswith((".", "?")) and not before.is_row
    if marker and ((in_list and not block.apart) or (before and before.text.endswith(":"))):
        return 0
    if _counts_on(block, after) or (before and _counts_on(before, block)):
        return 0
    if (": " in words and before) or re.search(r"\d[.,]\d{3}|%", words) or len(others) > 11:
        return 0
    if marker:
        return 3 + (marker[1] or "").count(".")
    stands_out = words.isupper() or (block.apart and (after.apart or after.is_row or len(after.text) > 60))
    return (3 if before else 1) if stands_out else 0


def _counts_on(item: Block, following: Block) -> bool:
    """Whether these are 2. and 3., or b. and c., of one list."""
    first, second = (re.match(r"(\w)[.)] ", block.text) for block in (item, following))
    return bool(first and second and ord(second[1]) == ord(first[1]) + 1)
