"""The one writer of XLSX files. Text is always written as text, so none becomes a formula or a link."""

import datetime
import io
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import xlsxwriter

Cell = str | float | Decimal | datetime.date | None
Sheet = tuple[str, Sequence[tuple[str, int]], Iterable[Sequence[Cell]]]
"""A name, each column's heading and width, and the rows."""

# Excel's own formats, which follow the reader's separators.
_WHOLE, _CENTS = 3, 4


def workbook(*sheets: Sheet, prose: bool = False) -> bytes:
    """With `prose`, text wraps, the rows can be filtered, and a whole number shows no decimals."""
    with xlsxwriter.Workbook(content := io.BytesIO(), {"constant_memory": True}) as book:
        bold, aligned = book.add_format({"bold": True}), {"valign": "top"} if prose else {}
        text = book.add_format(aligned | {"text_wrap": prose})
        day, whole, cents = (book.add_format(aligned | {"num_format": each}) for each in ("yyyy-mm-dd", _WHOLE, _CENTS))
        for name, columns, rows in sheets:
            sheet, row = book.add_worksheet(name), 0
            sheet.freeze_panes(1, 0)
            for column, (heading, width) in enumerate(columns):
                sheet.set_column(column, column, width)
                _write_text(sheet, 0, column, heading, bold)
            for row, cells in enumerate(rows, 1):
                for column, cell in enumerate(cells):
                    if isinstance(cell, str):
                        _write_text(sheet, row, column, cell, text)
                    elif isinstance(cell, datetime.date):
                        sheet.write_datetime(row, column, cell, day)
                    elif cell is not None:
                        sheet.write_number(row, column, cell, whole if prose and not cell % 1 else cents)
            if prose:
                sheet.autofilter(0, 0, row, len(columns) - 1)
    return content.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter 3.1 takes such a string for its own XML, and writes it unescaped. It does escape fragments.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)
