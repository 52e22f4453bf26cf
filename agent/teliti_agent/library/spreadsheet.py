"""A document's points as an XLSX. Its text is always written as text, so none becomes a formula or a link."""

import io
import re
from collections.abc import Sequence
from decimal import Decimal

import xlsxwriter

from teliti_agent.language import Language, say
from teliti_agent.library.points import KINDS, Point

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


def file_name(document: str) -> str:
    return (re.sub(r"[^\w .,()-]+", " ", document)[:100].strip(" .") or "Teliti") + ".xlsx"


def spreadsheet_of(points: Sequence[Point], language: Language) -> bytes:
    """What is no point goes on a second sheet, so that the reader can see what was left out."""
    sheets = (
        (say(language, "Points", "Poin"), _COLUMNS, [point for point in points if point.kinds]),
        (say(language, "Other Text", "Teks Lain"), _COLUMNS[:_TEXT_COLUMNS], [p for p in points if not p.kinds]),
    )
    with xlsxwriter.Workbook(content := io.BytesIO(), {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True})
        text, number = (book.add_format({"valign": "top"} | own) for own in ({"text_wrap": True}, {"num_format": 3}))
        cents = book.add_format({"valign": "top", "num_format": 4})
        for name, columns, rows in filter(lambda sheet: sheet[2], sheets):
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(rows), len(columns) - 1)
            for column, (english, indonesian, width) in enumerate(columns):
                sheet.set_column(column, column, width)
                sheet.write_string(0, column, say(language, english, indonesian), bold)
            for row, point in enumerate(rows, 1):
                for column, cell in enumerate(_cells(point, language)[: len(columns)]):
                    if isinstance(cell, int | Decimal):
                        sheet.write_number(row, column, cell, cents if cell % 1 else number)
                    elif cell:
                        sheet.write_string(row, column, cell, text)
    return content.getvalue()


def _cells(point: Point, language: Language) -> list[str | int | Decimal | None]:
    kinds = ", ".join(say(language, *KINDS[kind]) for kind in point.kinds)
    amounts, rates, times = map("; ".join, (point.amounts, point.rates, point.times))
    said = point.statement
    return [point.page, point.heading, said.text, said.lead, kinds, amounts, point.rupiah, rates, times]
