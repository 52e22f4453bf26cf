"""The runs of letters on a PDF page, each with the place where it starts and ends.

PyPDF2 and pypdf guess where spaces go, each version in its own way, and one writes "Rp5.0 00". So the page's drawing is
followed here, and the library only turns the strings into letters.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from teliti_agent.library.pdf_fonts import Widths, entry

Matrix = Sequence[float]

DEEPEST_FORM = 8
_END = "\x1e\uffff"
_UNMOVED: Matrix = (1, 0, 0, 1, 0, 0)
_SETTINGS = {b"TL": "leading", b"Tc": "spacing", b"Tw": "word_spacing", b"Tz": "stretch"}


@dataclass(frozen=True)
class Run:
    """Places are measured along its line and across it, so a page may be drawn sideways."""

    x: float
    y: float
    end: float
    size: float
    text: str = ""


@dataclass(frozen=True)
class _State:
    matrix: Matrix = _UNMOVED
    font: Any = None
    size: float = 1
    leading: float = 0
    spacing: float = 0
    word_spacing: float = 0
    stretch: float = 100


def runs_of(page: Any, generic: Any) -> list[Run]:
    """`generic` is the library's module of that name."""
    if "/Contents" not in page or "/Resources" not in page:
        return []
    return _Drawing(page, generic, page["/Resources"], _State()).runs(page["/Contents"])


class _Drawing:
    def __init__(self, page: Any, generic: Any, resources: Any, state: _State, depth: int = 0) -> None:
        self._page, self._generic, self._resources, self._depth = page, generic, resources, depth
        self._state, self._saved = state, list[_State]()
        self._line = self._pen = _UNMOVED
        self._widths = {name: Widths(font.get_object()) for name, font in entry(resources, "/Font", {}).items()}
        self._runs: list[Run] = []
        self._strings: list[tuple[list[Any], bytes]] = []

    def runs(self, content: Any) -> list[Run]:
        stream = self._generic.ContentStream(content, self._page.pdf, "bytes")
        for operands, operator in stream.operations:
            self._follow(operator, operands)
        if not any(operator == b"Tf" for _, operator in self._strings):
            return self._runs
        stream.operations, stream[self._generic.NameObject("/Resources")] = self._strings, self._resources
        # With a visitor, pypdf does not first write the operations out again.
        texts = self._page.extract_xform_text(stream, visitor_text=lambda *seen: None).split(_END)[:-1]
        pairs = zip(self._runs, texts, strict=True)
        return [replace(run, text=run.text + text.replace("\t", " ")) for run, text in pairs]

    def _follow(self, operator: bytes, operands: Any) -> None:
        state = self._state
        if operator == b"q":
            self._saved.append(state)
        elif operator == b"Q" and self._saved:
            self._state = self._saved.pop()
        elif operator == b"cm":
            self._state = replace(state, matrix=_times(operands, state.matrix))
        elif operator == b"Tf":
            self._state = replace(state, font=operands[0], size=float(operands[1]))
        elif operator in _SETTINGS:
            setting: dict[str, Any] = {_SETTINGS[operator]: float(operands[0])}
            self._state = replace(state, **setting)
        elif operator in (b"BT", b"Tm"):
            self._line = self._pen = _times(operands if operator == b"Tm" else _UNMOVED, _UNMOVED)
        elif operator in (b"Td", b"TD"):
            self._line = self._pen = _times((1, 0, 0, 1, *operands), self._line)
            self._state = replace(state, leading=-float(operands[1])) if operator == b"TD" else state
        elif operator in (b"T*", b"'", b'"'):
            self._line = self._pen = _times((1, 0, 0, 1, 0, -state.leading), self._line)
        elif operator == b"Do":
            self._draw_form(entry(entry(self._resources, "/XObject", {}), operands[0], {}))
        if operator in (b"Tj", b"TJ", b"'", b'"') and state.font:
            for piece in operands[0] if operator == b"TJ" else operands[-1:]:
                self._draw(piece)

    def _draw(self, piece: Any) -> None:
        """A string, or a number that moves the pen back."""
        state = self._state
        if isinstance(piece, bytes | str):
            ems, letters, spaces = self._widths.get(state.font, Widths({})).measure(piece)
            advance = (ems * state.size + letters * state.spacing + spaces * state.word_spacing) * state.stretch / 100
            right, up, *upright, x, y = _times(self._pen, state.matrix)
            scale = math.hypot(right, up) or 1
            along, across = (x * right + y * up) / scale, (y * right - x * up) / scale
            self._add(Run(along, across, along + advance * scale, abs(state.size) * math.hypot(*upright) or 1), piece)
        else:
            advance = -float(piece) / 1000 * state.size * state.stretch / 100
        self._pen = _times((1, 0, 0, 1, advance, 0), self._pen)

    def _draw_form(self, form: Any) -> None:
        if entry(form, "/Subtype", "") == "/Form" and self._depth < DEEPEST_FORM:
            state = replace(self._state, matrix=_times(entry(form, "/Matrix", _UNMOVED), self._state.matrix))
            resources = entry(form, "/Resources", self._resources)
            for run in _Drawing(self._page, self._generic, resources, state, self._depth + 1).runs(form):
                self._add(run)

    def _add(self, run: Run, *string: Any) -> None:
        self._runs.append(run)
        self._strings += [([self._state.font, 1], b"Tf")] * len(string)
        self._strings += [([piece], b"Tj") for piece in (*string, _END)]


def _times(first: Sequence[Any], then: Matrix) -> Matrix:
    a, b, c, d, x, y = map(float, first[:6])
    return [
        u * then[at] + v * then[at + 2] + w * then[at + 4]
        for u, v, w in ((a, b, 0), (c, d, 0), (x, y, 1))
        for at in (0, 1)
    ]
