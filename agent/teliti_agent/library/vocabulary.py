"""Words of both languages: their roots, their synonyms, and the lists in `words.toml`."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

Phrase = tuple[str, ...]

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_FOLDER = Path(__file__).parent


def words_of(text: str) -> list[str]:
    bare = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return [word.replace(".", "").replace(",", "") for word in _WORD.findall(bare.casefold())]


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in _lists()[name].split())


@lru_cache(50_000)
def roots(word: str) -> frozenset[str]:
    """The word, and all that it may be built on in either language. Two words are akin if they share one."""
    if not word.isalpha():
        return frozenset([word])
    affixes = _lists()["affixes"]
    english = {word[: -len(end)] + new for end, new in affixes["english"] if word.endswith(end)}
    found = {word, word.removesuffix("nya")}
    found |= {stem.removesuffix(end) for stem in found for end in affixes["suffixes"]}
    for _ in range(2):
        found |= {new + stem[len(old) :] for stem in found for old, new in affixes["prefixes"] if stem.startswith(old)}
    shortest = 3 if len(word) > 6 else 4
    kept = {root for root in found | english if len(root) >= shortest or word in (root, root + "s")}
    return frozenset(kept - listed("empty") | {word})


def synonyms(phrase: Phrase) -> set[Phrase]:
    """What the glossary has for these words, or failing that for words akin to them."""
    entries = [
        entry for root in roots(phrase[0]) for entry in _glossary().get(root, ()) if len(entry[0]) == len(phrase)
    ]
    akin = [entry for entry in entries if all(roots(a) & roots(b) for a, b in zip(entry[0], phrase, strict=True))]
    return {other for _, others in [entry for entry in akin if entry[0] == phrase] or akin for other in others}


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads((_FOLDER / "words.toml").read_text(encoding="utf-8"))


@cache
def _glossary() -> dict[str, list[tuple[Phrase, list[Phrase]]]]:
    entries = defaultdict(list)
    for line in (_FOLDER / "glossary.txt").read_text(encoding="utf-8").splitlines():
        phrases = [tuple(words_of(phrase)) for phrase in line.partition("#")[0].split(",") if phrase.strip()]
        for phrase in phrases:
            for root in roots(phrase[0]):
                entries[root].append((phrase, phrases))
    return entries
