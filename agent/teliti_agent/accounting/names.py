"""Matches the way people write a partner's name to the names on record."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

MOST_CANDIDATES = 8

# Each legal form, by the words that mark it. Only a PT can be Tbk or Persero.
_FORMS = {
    **dict.fromkeys(("pt", "tbk", "persero"), "pt"),
    **dict.fromkeys(("fa", "firma"), "firma"),
    **dict.fromkeys(("ltd", "limited", "pte", "pty"), "ltd"),
    **dict.fromkeys(("sdn", "bhd"), "bhd"),
    **{form: form for form in ("cv", "ud", "pd", "perum", "inc", "llc", "corp", "gmbh", "bv")},
}
_AND = ("dan", "and")
# Words that so many names hold that they tell none apart.
_COMMON = frozenset(
    "abadi agung bank bapak baru bersama company customer global group grup ibu indah indo indonesia international"  # noqa: SIM905
    " internasional jasa jaya karya klien koperasi makmur mandiri mas mbak mitra nusantara pak pelanggan pemasok"
    " perkasa persada perusahaan pratama prima raya sejahtera sentosa shop store sukses supplier the toko utama"
    " vendor warung yayasan".split()
)


@dataclass(frozen=True)
class Ranking:
    """Ids of records. `sure`, where there is one, also leads the candidates."""

    sure: int | None = None
    candidates: tuple[int, ...] = ()

    @classmethod
    def of(cls, sure: int | None, scores: Mapping[int, float]) -> "Ranking":
        order = sorted((key for key in scores if scores[key]), key=lambda key: (key != sure, -scores[key], key))
        return cls(sure, tuple(order[:MOST_CANDIDATES]))


@dataclass(frozen=True)
class Name:
    words: tuple[str, ...]
    form: str = ""

    @classmethod
    def read(cls, text: str) -> "Name":
        words, form = words_of(text), ""
        for end in (0, -1):
            while len(words) > 1 and words[end] in _FORMS:
                mark = words.pop(end)
                form = form or _FORMS[mark]
        return cls(tuple(words), form)

    @property
    def letters(self) -> str:
        return "".join(self.words)

    def may_be(self, other: "Name") -> bool:
        return self.form == other.form or not (self.form and other.form)

    def pattern(self) -> str:
        """A regular expression for every equal name, in lower case without spaces and punctuation."""
        forms, link = f"({'|'.join(_FORMS)})*", f"({'|'.join(_AND)})?"
        return f"^{forms}{link.join(self.words)}{forms}$"

    def fragments(self) -> list[str]:
        """Pieces of the name, of which a typo leaves most intact."""
        size = 2 if len(self.letters) <= 5 else 3
        starts = range(max(1, len(self.letters) - size + 1))
        return list(dict.fromkeys(self.letters[start : start + size] for start in starts))[:30]


def words_of(text: str) -> list[str]:
    """Without case, accents and punctuation. "P.T." is one word, and "PPh21" is two."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)).casefold()
    plain = re.sub(r"\bp\.\s?t\b", "pt ", plain)
    plain = re.sub(r"(?<=\b[^\W\d])\.(?=[^\W\d]\b)|['’]", "", plain)
    return [word for word in re.findall(r"[^\W\d_]+|\d+", plain) if word not in _AND]


def match_partner(text: str, names: Mapping[int, str], complete: bool = True) -> Ranking:
    """With `complete` false, other names may hold the same words, so only an equal name is sure."""
    given = Name.read(text)
    if not given.words:
        return Ranking()
    known = {key: Name.read(name) for key, name in names.items()}
    scores = {key: _score(given, name) for key, name in known.items()}
    return Ranking.of(_sure(given, known, complete), scores)


def _sure(given: Name, known: Mapping[int, Name], complete: bool) -> int | None:
    found = [key for key, name in known.items() if name.letters == given.letters]
    if given.form and (same_form := [key for key in found if known[key].form == given.form]):
        found = same_form
    if not found and complete and is_distinctive(given.words):
        found = [key for key, name in known.items() if set(given.words) <= set(name.words)]
        if len(found) == 1 and not _shortens(given, known[found[0]]):
            return None
    return found[0] if len(found) == 1 and given.may_be(known[found[0]]) else None


def is_distinctive(words: Sequence[str]) -> bool:
    return any(len(word) >= 3 and word.isalpha() and word not in _COMMON and word not in _FORMS for word in words)


def _shortens(given: Name, name: Name) -> bool:
    """PT Budi is not Budi Santoso, and Jaya Maju is not Maju Jaya."""
    rest = iter(name.words)
    return given.form in ("", name.form) and all(word in rest for word in given.words)


def _score(given: Name, name: Name) -> float:
    score = nearness(given.words, name.words)
    return score - 5 if score and not given.may_be(name) else score


def nearness(given: Sequence[str], name: Sequence[str]) -> float:
    """Up to 400 for an equal name, and 0 for one that is not near at all."""
    left, right = "".join(given), "".join(name)
    ratio = fuzz.ratio(left, right)
    if left == right:
        return 400
    if not right:
        return 0
    if set(given) <= set(name):
        return 200 + ratio
    if _is_typo(left, right) or all(any(_is_short_for(a, b) or _is_typo(a, b) for b in name) for a in given):
        return 100 + ratio
    if is_distinctive(name) and all(any(a == b or (len(b) > 3 and _is_typo(a, b)) for a in given) for b in name):
        return 10 + ratio
    return 0


def _is_short_for(given: str, word: str) -> bool:
    return given == word or (len(given) >= 3 and word.startswith(given))


def _is_typo(given: str, word: str) -> bool:
    length = min(len(given), len(word))
    return length >= 3 and OSA.distance(given, word) <= (1 if length < 8 else 2)
