"""What is kept of passages for searching: up to 64 of them are packed together, as a shard."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from teliti_agent.library.layout import CELLS
from teliti_agent.library.passages import Passage, Statement, statements_of
from teliti_agent.library.vocabulary import listed, roots, words_of
from teliti_agent.memory.encoder import Encoder, Vectors

FORMAT = 1
SHARD = 64
# No part of a unit vector comes near a third, so this fills a byte.
SCALE = 400
MOST_WORDS, MOST_STATEMENTS, BATCH = 64, 24, 16


@dataclass(frozen=True)
class Shard:
    keys: NDArray[np.uint32]
    """Of each root in the passages, in order."""
    masks: NDArray[np.uint64]
    """For each key, a bit for each passage that has it."""
    vectors: NDArray[np.int8]
    """One for each statement, and one for each passage as a whole."""
    starts: NDArray[np.int32]
    """Each passage's first vector."""

    @classmethod
    def of(cls, passages: Sequence[Passage], encoder: Encoder) -> Self:
        masks: dict[int, int] = defaultdict(int, {0: 0})
        for place, passage in enumerate(passages):
            for word in set(words_of(f"{passage.heading} {passage.text}")) - listed("empty"):
                for root in roots(word):
                    masks[key_of(root)] |= 1 << place
        texts = [_texts(passage) for passage in passages]
        vectors = encode([text for some in texts for text in some], encoder)
        keys = sorted(masks)
        return cls(
            np.array(keys, np.uint32),
            np.array([masks[key] for key in keys], np.uint64),
            np.clip(np.rint(vectors * SCALE), -127, 127).astype(np.int8),
            np.cumsum([0, *map(len, texts[:-1])], dtype=np.int32),
        )

    def pack(self) -> bytes:
        return safetensors.numpy.save(vars(self), {"format": str(FORMAT)})

    @classmethod
    def unpack(cls, raw: bytes) -> Self:
        return cls(**safetensors.numpy.load(raw))


def key_of(root: str) -> int:
    return zlib.crc32(root.encode())


def encode(texts: Sequence[str], encoder: Encoder) -> Vectors:
    ids = [encoder.pieces(text.casefold().split()[:MOST_WORDS])[0] for text in texts]
    batches = (encoder.states_of_each(ids[at : at + BATCH]) for at in range(0, len(ids), BATCH))
    means = np.array([states.mean(axis=0) for batch in batches for states in batch])
    return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True), np.float32)


def _in_full(statement: Statement) -> str:
    """A row with the name of each column, or a list's item with the words that open the list."""
    names, cells = statement.lead.split(CELLS), statement.text.split(CELLS)
    if len(names) == len(cells) > 1:
        return ", ".join(map(" ".join, zip(names, cells, strict=True)))
    return f"{statement.lead} {statement.text}".strip()


def _texts(passage: Passage) -> list[str]:
    topic = passage.heading.rpartition(" › ")[2]
    return [f"{topic}: {passage.text}", *map(_in_full, islice(statements_of(passage.text), MOST_STATEMENTS))]
