"""Rank passages by how near their meaning is to a question's, and by how many of its words they have."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from teliti_agent.library.index import SCALE, SHARD, Shard, key_of
from teliti_agent.library.passages import Statement, statements_of
from teliti_agent.library.question import Query, Term
from teliti_agent.library.vocabulary import Phrase, listed, roots, words_of
from teliti_agent.memory.encoder import Vectors

MOST = 3
# Set on fixtures/cases/documents-tuning.jsonl. A best score from FOUND to SURE is shown as a near miss at best.
MEANING, FOUND, SURE = 0.6, 0.34, 0.48
# A passage that scores less than this share of the best one is not shown beside it.
BESIDE = 0.65
# A sentence is picked out when it is ahead of the next by more than one common word.
AHEAD = 0.5
SYNONYM, COMMON, ABSENT = 0.9, 0.4, 2


@dataclass(frozen=True)
class Hit:
    shard: int
    place: int
    score: float


def search(query: Query, shards: Iterable[Shard]) -> list[Hit]:
    """The best first, or none if nothing is near enough. No shard is held on to."""
    words = {word for term in query.terms for phrase in term.phrases for word in phrase}
    wanted = list({root for word in words for root in roots(word)})
    keys, vector = np.array(list(map(key_of, wanted)), np.uint32), query.vector / SCALE
    meanings, masks, count = [], [], 0
    for shard in shards:
        meanings.append(meaning := np.full(SHARD, -np.inf, np.float32))
        meaning[: len(shard.starts)] = np.maximum.reduceat(shard.vectors.astype(np.float32) @ vector, shard.starts)
        at = shard.keys.searchsorted(keys, side="right") - 1
        masks.append(shard.masks[at] * (shard.keys[at] == keys))
        count += len(shard.starts)
    if not count or not words:
        return []
    by_root = dict(zip(wanted, np.array(masks).T, strict=True))
    having = {word: reduce(np.bitwise_or, (by_root[root] for root in roots(word))) for word in words}
    scores = MEANING * np.concatenate(meanings) + (1 - MEANING) * _coverage(query.terms, having, count)
    best = np.argsort(-scores, kind="stable")[:MOST]
    if scores[best[0]] < FOUND:
        return []
    shown = (int(place) for place in best if scores[place] >= scores[best[0]] * BESIDE)
    return [Hit(place // SHARD, place % SHARD, float(scores[place])) for place in shown]


def _coverage(terms: Sequence[Term], having: Mapping[str, NDArray[np.uint64]], count: int) -> Vectors:
    """For each passage, the share of the question's words that it has, the rare ones counting for more."""

    def passages(*phrases: Phrase) -> NDArray[np.uint8]:
        whole = reduce(np.bitwise_or, (reduce(np.bitwise_and, map(having.__getitem__, each)) for each in phrases))
        return np.unpackbits(whole.astype("<u8").view(np.uint8), bitorder="little")

    matches = np.array([np.maximum(passages((t.word,)), SYNONYM * passages(*t.phrases)) for t in terms])
    found = np.count_nonzero(matches, axis=1)
    weights = np.log1p((count + 1) / (found + 1)) * list(map(_weight, terms, found))
    return np.asarray(weights @ matches / weights.sum(), np.float32)


def _weight(term: Term, found: int) -> float:
    """A word that no passage has, nor any of its synonyms, is a sign that the documents are silent on it."""
    if term.word in listed("common") or term.word.isdecimal() or term.is_earlier:
        return COMMON
    return ABSENT if term.synonyms and not found else 1


def matching_statement(query: Query, text: str) -> str:
    """The sentence or row of a passage that has plainly more of the question's words than the others, if any."""

    def count(statement: Statement) -> float:
        had = {root for word in words_of(f"{statement.lead} {statement.text}") for root in roots(word)}
        met = (term for term in query.terms if any(all(roots(w) & had for w in each) for each in term.phrases))
        return sum(_weight(term, 1) for term in met if not term.is_earlier)

    ranked = sorted(((count(statement), statement.text) for statement in statements_of(text)), reverse=True)
    return ranked[0][1] if len(ranked) > 1 and ranked[0][0] - ranked[1][0] > AHEAD else ""
