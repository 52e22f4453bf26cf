"""How wide the letters of a PDF's font are."""

from collections.abc import Iterator
from typing import Any

# In ems, for a font that names no widths.
USUAL_WIDTH = 0.5


class Widths:
    def __init__(self, font: Any) -> None:
        self._step = 1 + ("/DescendantFonts" in font)
        own = font["/DescendantFonts"][0].get_object() if self._step > 1 else font
        # A Type 3 font has units of its own.
        unit = float(entry(font, "/FontMatrix", [0.001])[0])
        self._ems = {code: float(width.get_object()) * unit for code, width in _listed(own)}

    def measure(self, string: bytes | str) -> tuple[float, int, int]:
        """Its width in ems, its letters, and those of them that word spacing applies to."""
        raw = string if isinstance(string, bytes) else string.encode("latin-1", "replace")
        codes = [int.from_bytes(raw[at : at + self._step]) for at in range(0, len(raw), self._step)]
        return sum(self._ems.get(code, USUAL_WIDTH) for code in codes), len(codes), codes.count(32) * (self._step == 1)


def _listed(font: Any) -> Iterator[tuple[int, Any]]:
    yield from enumerate(entry(font, "/Widths", ()), entry(font, "/FirstChar", 0))
    entries = (each.get_object() for each in entry(font, "/W", ()))
    for first, second in zip(entries, entries, strict=False):
        if isinstance(second, list):
            yield from enumerate(second, first)
        else:
            yield from dict.fromkeys(range(first, min(second, 2**16) + 1), next(entries)).items()


def entry(dictionary: Any, key: str, default: Any) -> Any:
    """Unlike `get`, this follows a reference."""
    return dictionary[key] if key in dictionary else default  # noqa: SIM401
