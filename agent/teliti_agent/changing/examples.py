"""Memory's reading of a clause: the labelled examples that are worded most like it, once names are masked."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from teliti_agent.changing.words import BANK, VOID, Token, in_phrases, split
from teliti_agent.memory.encoder import Vectors, load_encoder
from teliti_agent.memory.markup import Example, read_bank
from teliti_verifiers.environment.cache import provide

# The slots of a wording, and what stands for each where the encoder or the model reads it.
SLOTS = {"field": "X", "choice": "option Z", "text": '"Y"', "view": "view", "search": "searchable", "place": "after W"}
MISSING_CUE = 0.15


@dataclass(frozen=True)
class Wording:
    """A clause without its names and its politeness."""

    stems: tuple[str, ...]
    spoken: str
    cues: frozenset[str]
    """The words that tell one kind of change from another."""
    negations: int

    @classmethod
    def of(cls, tokens: Sequence[Token]) -> "Wording":
        kept = [token for token in tokens if token.sort not in VOID]
        stems = tuple(token.sort.upper() if token.sort in SLOTS else token.stem for token in kept)
        spoken = " ".join(SLOTS.get(token.sort) or token.text.casefold() for token in kept)
        cues = frozenset(token.stem for token in kept if not token.sort)
        return cls(stems, spoken, cues, stems.count("not"))


class Examples:
    def __init__(self, file: Path) -> None:
        self._listed = [(example.intent, Wording.of(_tokens(example))) for example in read_bank(file)]
        self._by_kind: dict[tuple[str, int], list[int]] = defaultdict(list)
        self.cues: dict[tuple[str, int], set[str]] = defaultdict(set)
        """By kind and number of negations: "not" turns the words of one kind into those of another."""
        self.borders: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
        """For each kind that has a text, the stems that stand before one, and after."""
        for number, (kind, wording) in enumerate(self._listed):
            self._by_kind[kind, wording.negations].append(number)
            self.cues[kind, wording.negations] |= wording.cues
            if "TEXT" in (stems := ("", *wording.stems, "")):
                for side, step in enumerate((-1, 1)):
                    self.borders[kind][side].add(stems[stems.index("TEXT") + step])
        self.all_cues = set().union(*self.cues.values())

    def respelt(self, token: Token) -> Token:
        """One slip in a long word, and not at its start, where it might be a prefix that reverses it."""
        if token.sort or len(token.stem) < 5 or token.stem in self.all_cues:
            return token
        alike = [cue for cue in sorted(self.all_cues) if cue[:2] == token.stem[:2] and len(cue) > 4]
        found = process.extractOne(token.stem, alike, scorer=OSA.distance, score_cutoff=1)
        return Token(token.start, token.end, found[0], "") if found else token

    def nearest(self, kind: str, wording: Wording, by_meaning: bool = False) -> tuple[float, int]:
        """How alike the kind's nearest example is, up to 1, and how many of its cues the wording lacks."""
        numbers = self._by_kind.get((kind, wording.negations), [])
        grams, found = _grams(wording.stems), [(0.0, 1)]
        meanings = self._vectors[numbers] @ _meaning(wording.spoken) if by_meaning else None
        for position, number in enumerate(numbers):
            other = self._listed[number][1]
            alike = len(grams & _grams(other.stems)) / (len(grams) * len(_grams(other.stems)) or 1) ** 0.5
            alike = alike if meanings is None else (alike + float(meanings[position])) / 2
            missing = len(other.cues - wording.cues)
            found.append((alike - MISSING_CUE * missing, missing))
        return max(found)

    @cached_property
    def _vectors(self) -> Vectors:
        texts = [wording.spoken for _, wording in self._listed]

        def encode(folder: Path) -> None:
            np.save(folder / "vectors.npy", np.array([_meaning(text) for text in texts]))

        name = f"changes-{hashlib.sha256(repr(texts).encode()).hexdigest()[:16]}"
        vectors: Vectors = np.load(provide(name, encode) / "vectors.npy")
        return vectors


@cache
def load_examples() -> Examples:
    return Examples(BANK / "changes.txt")


def _tokens(example: Example) -> list[Token]:
    tokens, position = [], 0
    for mark in example.marks:
        gap = example.text[position : mark.start]
        tokens += [*in_phrases(gap, split(gap)), Token(0, 0, "", mark.tag)]
        position = mark.end
    rest = example.text[position:]
    return [*tokens, *in_phrases(rest, split(rest))]


@lru_cache(maxsize=4096)
def _grams(stems: tuple[str, ...]) -> frozenset[str]:
    """A slot is one character, so that it counts for less than a word."""
    text = f" {' '.join(stem[0] if stem.isupper() else stem for stem in stems)} "
    return frozenset(text[start : start + size] for size in (3, 4) for start in range(len(text) - size + 1))


@lru_cache(maxsize=1024)
def _meaning(text: str) -> Vectors:
    return load_encoder().phrase(text or "?")
