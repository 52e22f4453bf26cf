"""The words by which a request points at something said before: "itu", "the first one", "yang satunya"."""

import re
from typing import Literal

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.descriptions import PLAIN, words_of
from teliti_agent.accounting.marks import POSSIBLE, Marks

_PLACES = {
    **dict.fromkeys(("pertama", "kesatu", "awal", "first"), 0),
    **dict.fromkeys(("kedua", "second"), 1),
    **dict.fromkeys(("ketiga", "third"), 2),
    **dict.fromkeys(("keempat", "fourth"), 3),
    **dict.fromkeys(("kelima", "fifth"), 4),
    **dict.fromkeys(("terakhir", "last", "latest", "terbaru"), -1),
}
_BEFORE = {"sebelumnya", "sblmnya", "sebelum", "previous", "earlier", "before"}
_OTHER = {"satunya", "lain", "lainnya", "other"}
_SPOKEN = {"tadi", "td", "barusan", "just", "itu", "that", *_PLACES, *_BEFORE, *_OTHER}
_RESULT = {"hasil", "hasilnya", "hitungan", "perhitungan", "dihitung", "result", "calculation", "calculated"}
_KINDS = "invoice|faktur|bill|tagihan|nota|draft|entry|jurnal"
_POINTING = re.compile(
    rf"\b(?:yang|yg|the|{_KINDS}) (?=(?:one |paling )?(\w+)\b(?! (?:line|item|of|quarter|month|week|year)))"
)
_BECOMING = re.compile(r"\b(?:jadi|jd|menjadi|ke|to|\w*harusnya|should be)\b", re.IGNORECASE)

Purpose = Literal["post", "show", "change", "add", "repeat", "book", "partner"]


class Anaphor:
    def __init__(self, marks: Marks, request: Request) -> None:
        self._marks, self._request = marks, request
        self.phrase = self.phrase_of("this")
        # Memory can miss a pointing word, and "the first" must never be taken for the latest.
        said = (match for match in _POINTING.finditer(marks.text.casefold()) if self._is_free(*match.span(1)))
        pointing = (match[1] for match in said if match[0].strip() in ("yang", "yg", "the") or match[1] in _SPOKEN)
        self._words = {*re.findall(r"\w+", self.phrase.casefold()), *pointing}
        self.places = {_PLACES[word] for word in self._words & _PLACES.keys()}
        """Positions among the subjects, the earliest first. The last is -1."""
        self.means_the_other = bool(self._words & _OTHER)
        self.means_the_previous = bool(self._words & _BEFORE)
        self.means_a_result = bool(self._words & _RESULT)

    @property
    def points_back(self) -> bool:
        """Whether the request means something that was said, rather than the record on the screen."""
        return bool(self._request.referred or self._words & _SPOKEN)

    @property
    def is_elliptical(self) -> bool:
        """As "the PT A one" and "yang PT A" are, which can only mean what was talked of."""
        return self.points_back or bool(re.search(r"\b(?:yang|yg|one|punya)\b", self._marks.text, re.IGNORECASE))

    def phrase_of(self, tag: str) -> str:
        tagging = self._marks.tagging
        return " ".join(span.text for span in tagging.runs(tag, (tagging.odds(tag) > POSSIBLE).tolist()))

    def describing_words(self, purpose: Purpose) -> set[str]:
        """Not those that give a new value: "make it consulting" says nothing of which draft is meant."""
        text, tagging = self._marks.text, self._marks.tagging
        if purpose in ("post", "show"):
            return words_of(text) - PLAIN
        values = ("partner", "acct", "dr", "cr", "ref", *(("item",) if purpose != "change" else ()))
        becoming = _BECOMING.search(text) if purpose == "change" else None
        end = becoming.start() if becoming else len(text)
        bounds = zip(tagging.words.bounds, tagging.odds(*values), strict=True)
        free = " ".join(text[start:stop] for (start, stop), odds in bounds if odds < 0.5 and stop <= end)
        return (words_of(self.phrase) | (set() if purpose in ("repeat", "book") else words_of(free))) - PLAIN

    def strange_words(self) -> set[str]:
        """Those that describe something, and are none of the usual ways to point."""
        return {word for word in words_of(" ".join(self._words)) - PLAIN - _SPOKEN - _RESULT if self._describes(word)}

    def _describes(self, word: str) -> bool:
        """As in "the blue one". "Harganya" and "the price" point at a part of whatever is at hand."""
        pattern = rf"\b(?:yang|yg|{_KINDS}) {word}\b|\b{word}(?:'?s)? (?:one|tadi|{_KINDS})\b"
        return bool(re.search(pattern, self._marks.text.casefold()))

    def _is_free(self, start: int, end: int) -> bool:
        roles = self._marks.tagging.roles(start, end)
        return roles[""] + roles["this"] > 0.5
