"""What each phrase means: the fixed vocabulary, the sources' own words, their fields' labels and the chart's names."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from teliti_agent.accounting.dates import MONTHS
from teliti_agent.querying.schema import Catalogue, Source

Phrase = tuple[str, ...]
Meaning = Mapping[str, str]

WORD = re.compile(r"\w+(?:['’]\w+)?|[<>=≤≥%&+]")
LONGEST_PHRASE = 8
_ENDINGS = ("nya", "kah", "lah", "2", "ny")
_PREFIXES, _SUFFIXES = ("", "di", "me", "mem", "men", "meng", "nge"), ("", "kan", "in", "i", "ing", "s", "ed")
_VERBAL = {"filler", "show", "sort", "breakdown", "verb", "flow"}
_TIME_WORDS = {
    *("kemarin", "sebelumnya", "berjalan", "semester", "depan", "lalu", "terakhir"),
    *("previous", "yesterday", "today", "tomorrow", "next", "past"),
    *(name for name in MONTHS if len(name) > 4),
}


@dataclass(frozen=True)
class _Fixed:
    phrases: Mapping[Phrase, Meaning]
    spellings: Mapping[str, str]
    accounts: Mapping[str, str]


@cache
def _fixed() -> _Fixed:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    spellings, accounts = (
        {other: word for word, others in data[table].items() for other in others.split()}
        for table in ("spellings", "accounts")
    )
    phrases = {
        tuple(spellings.get(word, word) for word in phrase.split()): meaning_of(key)
        for key, text in data["phrases"].items()
        for pattern in text.split(",")
        for phrase in _choices(pattern)
    }
    return _Fixed(phrases, spellings, accounts)


def _choices(pattern: str) -> Iterator[str]:
    return map("".join, product(*(part.split("|") for part in re.split(r"[{}]", pattern))))


def meaning_of(key: str) -> Meaning:
    return dict(feature.partition("=")[::2] for feature in key.split())


def chart_words(name: str) -> str:
    """A name of an account, with everyday words changed for the chart's."""
    return " ".join(_fixed().accounts.get(word, word) for word in name.casefold().split())


class Vocabulary:
    def __init__(self, catalogue: Catalogue, sources: Iterable[Source] = ()) -> None:
        """The labels of the fields of `sources` count too, where no other meaning has those words."""
        fixed = _fixed()
        named = {phrase: {"topic": each.code} for each in catalogue.sources.values() for phrase in _called(each)}
        known = {phrase: meaning for phrase, meaning in fixed.phrases.items() if "unsupported" not in meaning}
        self._phrases: dict[Phrase, Meaning] = {**fixed.phrases, **named, **known}
        for source in sources:
            # "Not Paid" is a choice of Odoo's, but people mean "not fully paid".
            own = {
                phrase: meaning
                for phrase, meaning in _labels(source)
                if "choice" not in meaning or self._is_new(phrase)
            }
            self._phrases = own | self._phrases
        self._words = {word for phrase in self._phrases for word in phrase} | _TIME_WORDS
        chart = {_phrase(name) for account in catalogue.accounts.values() for name in account.names}
        self._names = {word for name in chart for word in name} | set(fixed.accounts)
        # "Piutang usaha" asks for receivables, and "hutang bank" for an account.
        whole = {name for name in chart if len(name) > 1 and self._is_new(name)}
        self._phrases = dict.fromkeys(whole, meaning_of("name=account")) | self._phrases

    def meaning(self, phrase: Phrase) -> Meaning | None:
        return self._phrases.get(phrase)

    def _is_new(self, phrase: Phrase) -> bool:
        return any((word,) not in self._phrases for word in phrase)

    def plain(self, written: str) -> str:
        """Without its case, its ending or its abbreviation."""
        word, _, ending = written.casefold().replace("’", "'").partition("'")
        if ending == "t" or word in ("havent", "hasnt", "arent", "isnt", "didnt"):
            return "not"
        spellings, known = _fixed().spellings, self._words | self._names
        stems = (word, *(word.removesuffix(ending) for ending in _ENDINGS if len(word) > len(ending) + 2))
        stem = next((each for stem in stems if (each := spellings.get(stem, stem)) in known), None) or self._root(word)
        return f"{stem} {stem}" if word == f"{stem}2" and stem in ("rata", "masing", "kira") else stem

    def _root(self, word: str) -> str:
        """A verb keeps its meaning under most affixes, as in "direkap", "jumlahin" and "showing". A noun does not."""
        roots = (word.removeprefix(start).removesuffix(end) for start in _PREFIXES for end in _SUFFIXES)
        return next((root for root in roots if len(root) > 3 and _VERBAL & set(self._phrases.get((root,), ()))), word)

    def corrected(self, word: str) -> str | None:
        """The one word of the vocabulary that an unknown word is a slip for."""
        known = self._words | self._names
        if len(word) < 5 or not word.isalpha() or word in known:
            return None
        alike = sorted(each for each in known if each[0] == word[0] and len(each) > 3)
        hits = process.extract(word, alike, scorer=OSA.distance, score_cutoff=1, limit=None)
        nearest = {each: self._phrases.get((each,), {"word": str(MONTHS.get(each, each))}) for each, _, _ in hits}
        meanings = {next(iter(meaning.items())) for meaning in nearest.values()}
        # A word that is taken for filler is lost, so that needs a longer likeness.
        if len(meanings) != 1 or ("filler" in meanings.pop() and len(word) < 6):
            return None
        return max(nearest, key=len)


def _phrase(text: str) -> Phrase:
    return tuple(_fixed().spellings.get(word, word) for word in WORD.findall(text.casefold()))


def _called(source: Source) -> Iterator[Phrase]:
    for phrase in filter(None, map(_phrase, source.words)):
        yield from (phrase, (*phrase[:-1], f"{phrase[-1]}s"))


def _labels(source: Source) -> Iterator[tuple[Phrase, Meaning]]:
    for column in source.columns.values():
        for label in column.labels:
            yield _phrase(label), {"field": column.name}
        for value, labels in column.choices.items():
            for label in labels:
                yield _phrase(label), {"choice": value, "among": column.name}
