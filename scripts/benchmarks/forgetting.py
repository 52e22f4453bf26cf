"""Switch memory off, and have the model do the reading that it did."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

import numpy as np
from marking import Marker

from teliti_agent.changing import kinds, prompts
from teliti_agent.changing.clauses import Clause
from teliti_agent.changing.examples import Examples
from teliti_agent.judge import Judge, normalised
from teliti_agent.llm.interface import LanguageModel
from teliti_agent.memory.encoder import Vectors
from teliti_agent.memory.markup import Example
from teliti_agent.memory.tagger import VALUES, Tagger, Tagging
from teliti_agent.memory.words import Words

UNSAID = {"type": "char", "model": "other", "kind": "other", "owner": "main"}
# How alike every wording is to the examples, when none is consulted: as a fair match is.
ALIKE = 0.8


class Marked:
    """Stands in for a trained tagger, sure of the marks that it is given. A word's state is its position."""

    def __init__(self, example: Example, words: Words, names: dict[str, list[str]]) -> None:
        self.names = names
        self._columns = [0] * len(words.bounds)
        self._values = [{**UNSAID, "intent": example.intent} for _ in words.bounds]
        owner = "main"
        for mark in example.marks:
            inside = [at for at, (start, end) in enumerate(words.bounds) if start < mark.end and mark.start < end]
            value, _, model = mark.value.partition(":")
            for at in inside:
                self._columns[at] = 1 + 2 * names["tag"].index(mark.tag) + (at != inside[0])
                self._values[at] |= {"owner": owner, "model": model or "other"}
                self._values[at] |= {VALUES[mark.tag]: value} if value else {}
            owner = "sub" if mark.tag == "sub" else owner

    def marks(self, states: Vectors) -> Vectors:
        return np.eye(1 + 2 * len(self.names["tag"]), dtype=np.float32)[self._columns]

    def head(self, name: str, state: Vectors) -> Vectors:
        odds = state @ np.array([[each.get(name) == value for value in self.names[name]] for each in self._values])
        return (odds + 1e-4) / (odds + 1e-4).sum()


@contextmanager
def without_taggers(model: LanguageModel) -> Iterator[None]:
    """Only their lists of names are used. Nobody reads inside a formula or rule, so a request with one stops."""

    @cache
    def tag(tagger: Tagger, text: str) -> Tagging:
        names, words, example = tagger.members[0].names, Words.split(text), Example(text, ())
        if "intent" in names or "topic" in names["tag"]:
            example = Marker(model, "accounting" if "intent" in names else "fields", names.get("model", ())).mark(text)
        return Tagging(words, [Marked(example, words, names)], [np.eye(len(words.bounds))])

    with patch.object(Tagger, "tag", tag):
        yield


@contextmanager
def without_change_examples() -> Iterator[None]:
    """The model votes on each clause's kind. Code still finds a clause's slots by the bank's vocabulary."""

    def choose(words: str, readings: Sequence[Clause], previous: str, judge: Judge) -> Clause | None:
        if not (fair := {clause.kind: clause for clause in readings if clause.score > kinds.FAINT}):
            return None
        shares = judge.vote(prompts.kind(words))
        fits = {kind: math.exp(-clause.cost / kinds.TEMPERATURE) for kind, clause in fair.items()}
        odds = normalised({kind: shares[prompts.KIND_WORDS[kind]] * fits[kind] for kind in fair})
        best = next(iter(odds))
        return fair[best] if odds[best] > 0.5 else kinds._ask(words, list(odds)[:3], fair, judge)

    with patch.object(Examples, "nearest", lambda *_, **__: (ALIKE, 0)), patch.object(kinds, "choose", choose):
        yield
