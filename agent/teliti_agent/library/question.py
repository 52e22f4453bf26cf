"""A question as it is searched for: its meaning, and each of its words with all that may stand for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from teliti_agent.library.index import encode
from teliti_agent.library.vocabulary import Phrase, listed, synonyms, words_of
from teliti_agent.memory.encoder import Encoder, Vectors

MOST_TERMS, LONGEST_PHRASE = 16, 3


@dataclass(frozen=True)
class Term:
    word: str
    synonyms: frozenset[Phrase]
    """Of the word, and of the phrase that it is part of."""
    is_earlier: bool
    """Whether only the question that this one follows has it."""

    @property
    def phrases(self) -> set[Phrase]:
        return {(self.word,), *self.synonyms}


@dataclass(frozen=True)
class Query:
    vector: Vectors
    terms: tuple[Term, ...]

    @classmethod
    def of(cls, text: str, encoder: Encoder, earlier: str = "") -> Self:
        own = words_of(text)
        words = own + words_of(earlier)
        found = {word: set[Phrase]() for word in subjects(words)}
        for start in range(len(words)):
            for size in range(1, LONGEST_PHRASE + 1):
                phrase = tuple(words[start : start + size])
                for word in subjects(phrase):
                    found[word] |= set(filter(None, map(subjects, synonyms(phrase))))
        terms = [Term(word, frozenset(others), word not in own) for word, others in found.items()]
        return cls(encode([f"{earlier} {text}".strip()], encoder)[0], tuple(terms[:MOST_TERMS]))


def subjects(words: Sequence[str]) -> Phrase:
    return tuple(word for word in words if word not in listed("empty"))
