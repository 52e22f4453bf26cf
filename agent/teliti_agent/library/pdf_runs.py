"""The runs of letters on a PDF page, each with the place where it starts and ends.

PyPDF2 guesses where spaces go, and so writes "Rp5.0 00". Here the reader only decodes letters: each move is noted, and
then turned into a long step down, at which the reader reports the letters so far.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

# In ems. A font that names no widths is taken to have letters of the usual one.
USUAL_WIDTH, SPACE, COLUMN = 0.5, 0.15, 1.0
# Between cells. A tab would not do, as some fonts decode their space as one.
CELL = "\x1f"
_STEP = 10_000.0
_UNMOVED: Sequence[float] = (1, 0, 0, 1, 0, 0)


@dataclass
class Run:
    x: float
    y: float
    size: float
    scale: float
    """From the font's units along the line."""
    text: str = ""
    end: float = 0


def runs_of(page: Any) -> list[Run]:
    pen = _Pen()
    page.extract_text(visitor_operand_before=pen.before, visitor_operand_after=pen.after, visitor_text=pen.report)
    return pen.runs


class _Pen:
    def __init__(self) -> None:
        self.runs: list[Run] = []
        self._line, self._moves = _UNMOVED, 0
        self._settings = {b"TL": 0.0, b"Tc": 0.0, b"Tz": 100.0}
        self._run: Run | None = None
        self._drawn: list[Any] = []
        self._widths: dict[int, tuple[Any, int, dict[int, float]]] = {}

    def before(self, operator: bytes, operands: list[Any], cm: Sequence[float], tm: object) -> None:
        if operator in self._settings:
            self._settings[operator] = float(operands[0])
            operands[0] = _STEP if operator == b"TL" else operands[0]
        elif operator == b"BT":
            self._line = _UNMOVED
        elif operator == b"Tm":
            self._line, self._moves = list(map(float, operands[:6])), self._moves + 1
            operands[:] = 1, 0, 0, 1, 0, -_STEP * self._moves**2
        elif operator in (b"Td", b"TD"):
            self._move(*map(float, operands[:2]))
            self._settings |= {b"TL": -float(operands[1])} if operator == b"TD" else {}
            operands[:] = 0, -_STEP * self._moves
        elif operator in (b"T*", b"'", b'"'):
            self._move(0, -self._settings[b"TL"])
        elif operator == b"Tj":
            self._draw(operands, cm)
        elif operator == b"TJ":
            self._draw(operands[0], cm)
            operands[0] = [
                piece if isinstance(piece, bytes | str) else gap(-float(piece) / 1000) for piece in operands[0]
            ]

    def after(self, operator: bytes, operands: list[Any], cm: Sequence[float], tm: object) -> None:
        if operator in (b"'", b'"'):
            self._draw(operands[-1:], cm)

    def report(self, text: str, cm: object, tm: object, font: Any, size: float) -> None:
        if (run := self._run) and text:
            run.end = run.x + run.scale * self._width(font or {}, size)
            run.text, run.size = text.strip("\n").replace("\t", " "), abs(run.size * size) or 1
            self.runs.append(run)
            self._run, self._drawn = None, []

    def _move(self, x: float, y: float) -> None:
        self._line, self._moves = _times((1, 0, 0, 1, x, y), self._line), self._moves + 1

    def _draw(self, pieces: Sequence[Any], cm: Sequence[float]) -> None:
        """Places are measured along the line and across it, so a page may be drawn sideways."""
        self._drawn += pieces
        if not self._run:
            right, up, *upright, x, y = _times(self._line, cm)
            scale = math.hypot(right, up) or 1
            self._run = Run((x * right + y * up) / scale, (y * right - x * up) / scale, math.hypot(*upright), scale)

    def _width(self, font: Any, size: float) -> float:
        if id(font) not in self._widths:
            wide = "/DescendantFonts" in font
            own = font["/DescendantFonts"][0].get_object() if wide else font
            self._widths[id(font)] = font, 1 + wide, {code: float(width) / 1000 for code, width in _widths(own)}
        _, step, widths = self._widths[id(font)]
        total = 0.0
        for piece in self._drawn:
            if isinstance(piece, bytes | str):
                raw = piece if isinstance(piece, bytes) else piece.encode("latin-1", "replace")
                codes = (int.from_bytes(raw[at : at + step]) for at in range(0, len(raw), step))
                total += sum(widths.get(code, USUAL_WIDTH) * size + self._settings[b"Tc"] for code in codes)
            else:
                total -= float(piece) / 1000 * size
        return total * self._settings[b"Tz"] / 100


def gap(ems: float) -> str:
    return CELL if ems > COLUMN else " " if ems > SPACE else ""


def _times(first: Sequence[float], then: Sequence[float]) -> Sequence[float]:
    """Of two matrices, in PDF's six numbers. NumPy's threads would not fit the reader's memory limit."""
    rows = (*first[0:2], 0), (*first[2:4], 0), (*first[4:6], 1)
    return [x * then[at] + y * then[at + 2] + shift * then[at + 4] for x, y, shift in rows for at in (0, 1)]


def _widths(font: Any) -> Iterator[tuple[int, Any]]:
    if "/Widths" in font and "/FirstChar" in font:
        yield from enumerate((width.get_object() for width in font["/Widths"]), font["/FirstChar"])
    entries = (entry.get_object() for entry in (font["/W"] if "/W" in font else ()))  # noqa: SIM401 (it resolves)
    for first, second in zip(entries, entries, strict=False):
        if isinstance(second, list):
            yield from enumerate(second, first)
        else:
            yield from dict.fromkeys(range(first, min(second, 2**16) + 1), next(entries, 0)).items()
