"""Whether a message answers the question that is open, or is a request of its own."""

import re
from collections.abc import Sequence

_FILLER = {"yang", "yg", "the", "one", "aja", "saja", "untuk", "utk", "for", "dong", "please", "pls", "maksudnya"}
_ALIKE = {
    **dict.fromkeys(("iya", "y", "ok", "oke", "betul", "benar", "yep", "yeah", "yes", "ya"), ("yes", "ya")),
    **dict.fromkeys(("nggak", "gak", "ga", "tdk", "n", "nope", "no", "tidak"), ("no", "tidak")),
}
_REQUESTS = re.compile(
    r"\b(?:buat\w+|bikin\w*|hitung\w*|tagihkan|catat\w*|cari\w*|post\w*|ganti\w*|ubah\w*|lihat|tampilkan|berapa|batal\w*"
    r"|ingat|audit|jurnal|invoice|create|make|calculate|record|find|show|change|cancel|remember|what|how|never)\b|\?",
    re.IGNORECASE,
)
LONGEST_VALUE = 6


def answer_in(text: str, options: Sequence[str]) -> str | None:
    """The option that the text means or, where there are none, the text if it is a bare value."""
    if not options:
        return text if len(text.split()) <= LONGEST_VALUE and not _REQUESTS.search(text) else None
    return text if text in options else _exactly(text, options) or _partly(text, options)


def _exactly(text: str, options: Sequence[str]) -> str | None:
    said = text.casefold().rstrip(".!")
    return next((option for option in options if option.strip().casefold() in (said, *_ALIKE.get(said, ()))), None)


def _partly(text: str, options: Sequence[str]) -> str | None:
    """ "Yang Jaya" is PT Maju Jaya. A yes or a no is never a part of another option."""
    said = _words(text) - _FILLER
    fitting = [option for option in options if said <= _words(option)]
    return fitting[0] if said - _ALIKE.keys() and len(fitting) == 1 and not _REQUESTS.search(text) else None


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+(?:[.,]\d+)*", text.casefold()))
