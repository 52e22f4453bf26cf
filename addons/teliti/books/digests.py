"""A document's points as an XLSX."""

import re
from collections.abc import Sequence

from teliti_agent.language import Language, say
from teliti_agent.library.points import KINDS, Point

from .workbook import Cell, Sheet, workbook

_COLUMNS = (
    ("Page", "Halaman", 9),
    ("Section", "Bagian", 32),
    ("Point", "Poin", 80),
    ("Under", "Konteks", 32),
    ("Kind", "Jenis", 22),
    ("Amounts", "Nominal", 18),
    ("Amount in Rupiah", "Nilai Rupiah", 18),
    ("Rates", "Tarif", 10),
    ("Deadline or Period", "Tenggat atau Jangka Waktu", 26),
)
_TEXT_COLUMNS = 4


def of_points(document: str, points: Sequence[Point], language: Language) -> tuple[str, bytes]:
    """What is no point goes on a second sheet, so that the reader can see what was left out."""
    columns = [(say(language, english, indonesian), width) for english, indonesian, width in _COLUMNS]
    found = [_cells(point, language) for point in points if point.kinds]
    others = [_cells(point, language)[:_TEXT_COLUMNS] for point in points if not point.kinds]
    sheets: list[Sheet] = [
        (say(language, "Points", "Poin"), columns, found),
        (say(language, "Other Text", "Teks Lain"), columns[:_TEXT_COLUMNS], others),
    ]
    name = re.sub(r"[^\w .,()-]+", " ", document)[:100].strip(" .") or "Teliti"
    return f"{name}.xlsx", workbook(*(sheet for sheet in sheets if sheet[2]), prose=True)


def _cells(point: Point, language: Language) -> list[Cell]:
    kinds = ", ".join(say(language, *KINDS[kind]) for kind in point.kinds)
    amounts, rates, times = map("; ".join, (point.amounts, point.rates, point.times))
    said = point.statement
    cells: list[Cell] = [point.page, point.heading, said.text, said.lead, kinds, amounts, point.rupiah, rates, times]
    return [None if cell == "" else cell for cell in cells]
