"""A request as tokens: its quotations, the phrases that mean the same in any change, and the stems of the rest."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

BANK = Path(__file__).parent / "bank"
VIEWS = ("form", "list", "search", "searchable")
VOID = ("filler", "joiner", "comma", "stop", "purpose")
"""The sorts that a clause's wording is compared without."""
SEPARATORS = ("joiner", "comma", "stop")
_TOKEN = re.compile(
    r"""(?<!\w)(?:"[^"\n]+"|'[^'\n]+'|“[^”\n]+”|‘[^’\n]+’|`[^`\n]+`)(?!\w)|\w+(?:\.\w+|(?<=\d),\d+|-nya\b)*|\n|[^\w\s'’]"""
)
OPTION_WORDS = ("option", "choice", "opsi", "pilihan")
FIELD_WORDS = ("field", "kolom", "column")
_LONGEST = 5


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    text: str
    sort: str
    """A key of `words.toml`, or `quoted`, `comma`, `stop`, or else empty."""

    @property
    def stem(self) -> str:
        return "not" if self.sort == "not" else stem(self.text)


def stem(word: str) -> str:
    """Only to compare with: "ditampilkan", "tampilin" and "tampil" are one word."""
    word = re.sub(r"(?<=\w{2})-nya$|(?<=\w{3})nya$", "", word.casefold())
    return re.sub(r"^di(?=\w{3})|(?<=\w{4})(kan|in)$|(?<=[a-z]{3}[^s])s$", "", word)


@cache
def phrases() -> dict[str, list[tuple[str, ...]]]:
    listed = tomllib.loads((BANK / "words.toml").read_text(encoding="utf-8"))
    return {sort: [tuple(phrase.split()) for phrase in text.split(",")] for sort, text in listed.items()}


@cache
def _sorts() -> dict[tuple[str, ...], str]:
    """A phrase is known as it is written, and a single word by its stem too."""
    listed = [(phrase, sort) for sort, each in phrases().items() for phrase in each if sort != "value"]
    stems = {(stem(phrase[0]),): sort for phrase, sort in listed if len(phrase) == 1 and sort in ("small", *VIEWS)}
    return stems | dict(listed)


def split(text: str) -> list[Token]:
    """Word by word, which is how names are looked for."""
    tokens = []
    for found in _TOKEN.finditer(text):
        word = found[0]
        quoted = len(word) > 2 and word[0] in "\"'“‘`"
        sort = "quoted" if quoted else "comma" if word == "," else "stop" if word in ".;!?\n" else ""
        tokens.append(Token(*found.span(), word[1:-1].strip() if quoted else word, sort))
    return tokens


def phrase_at(tokens: Sequence[Token], position: int) -> tuple[int, str]:
    """The length and the sort of the longest listed phrase that starts here."""
    if tokens[position].sort:
        return 1, tokens[position].sort
    if tokens[position].text.casefold() == "sama" and _means_same(tokens, position):
        return 1, ""
    for length in range(min(_LONGEST, len(tokens) - position), 0, -1):
        run = tokens[position : position + length]
        if not any(token.sort for token in run) and (sort := _sorts().get(tuple(t.text.casefold() for t in run))):
            return length, sort
    bare = re.sub(r"(?<=\w{3})-?nya$", "", tokens[position].text.casefold())
    by_stem = _sorts().get((tokens[position].stem,), "")
    return 1, _sorts().get((bare,)) or (by_stem if by_stem in ("small", *VIEWS) else "")


def _means_same(tokens: Sequence[Token], position: int) -> bool:
    """ "Sama" joins two things, unless it ends "tidak boleh sama"."""
    return position + 1 == len(tokens) or (
        position > 0 and tokens[position - 1].stem in ("boleh", "yang", "yg", "sampai", "sampe")
    )


def joined(text: str, run: Sequence[Token], sort: str) -> Token:
    written = run[0].text if len(run) == 1 else text[run[0].start : run[-1].end]
    return Token(run[0].start, run[-1].end, written, sort)


def in_phrases(text: str, tokens: Sequence[Token]) -> list[Token]:
    found, position = [], 0
    while position < len(tokens):
        length, sort = phrase_at(tokens, position)
        found.append(joined(text, tokens[position : position + length], sort))
        position += length
    return found


def is_plain_value(words: str) -> bool:
    """Whether words for today, the user or a tick say no more than that, unlike "today plus a week"."""
    known = {stem(word) for sort in ("value", "filler") for phrase in phrases()[sort] for word in phrase}
    return all(token.stem in known for token in split(words) if token.text != "-")
