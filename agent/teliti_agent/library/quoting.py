"""Check what is quoted against the text that was read from the file, before it was cut into passages."""

from collections.abc import Iterable, Mapping
from functools import cache

from teliti_agent.language import Language, say
from teliti_agent.library.files import PAGE_BREAK
from teliti_agent.library.layout import CELLS
from teliti_agent.library.passages import Passage
from teliti_verifiers.ledger.outcome import Check, LedgerFinding

_LAYOUT = dict.fromkeys(map(ord, "|*#"))


def check_quotes(quoted: Iterable[tuple[int, Passage]], texts: Mapping[int, str], language: Language) -> Check:
    """Each passage comes with its document's key in `texts`."""
    pages = {document: text.split(PAGE_BREAK) for document, text in texts.items()}

    @cache
    def source(document: int, first: int, last: int) -> str:
        return _squeezed("".join(pages[document][first - 1 : last]))

    def is_there(document: int, page: int, at: int, line: str) -> bool:
        words = _squeezed(line)
        # A table that goes on from an earlier page is given its first row again.
        return words in source(document, page, page) or (
            not at and CELLS in line and words in source(document, 1, page)
        )

    findings = []
    for document, passage in quoted:
        page = passage.page
        if not all(is_there(document, page, at, line) for at, line in enumerate(passage.text.split("\n"))):
            message = say(
                language,
                f"A passage is not what page {page} says. Press Read Again on its document.",
                f"Ada kutipan yang tidak sama dengan halaman {page}. Tekan Baca Ulang pada dokumennya.",
            )
            findings.append(LedgerFinding("quotes", "quote-differs", "error", str(document), page, message))
    return Check("quotes", "failed" if findings else "passed", tuple(findings[:3]))


def _squeezed(text: str) -> str:
    return "".join(text.split()).translate(_LAYOUT)
