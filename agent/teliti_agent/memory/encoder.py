"""Multilingual MiniLM in NumPy: a vector for each word in its context, and one for a phrase."""

import shutil
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

from teliti_agent.llm import hub
from teliti_verifiers.environment.cache import provide, provided

Vectors = NDArray[np.float32]

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FOLDER = "encoder-minilm"
LAYERS, HEADS, WIDTH = 12, 12, 384
FIRST, LAST, UNKNOWN = 0, 2, 3
# Four fifths of the file, of which a request needs a few rows.
WORD_TABLE = "embeddings.word_embeddings.weight"


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = SentencePieceProcessor(model_file=str(folder / "sentencepiece.bpe.model"))
        self._file = folder / "model.safetensors"

    def weight(self, name: str) -> Vectors:
        return self._weights[name]

    def pieces(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """Token ids for the words, and the position of each word's first token."""
        ids, firsts = [FIRST], []
        for word in words:
            firsts.append(len(ids))
            # The encoder's table has one special token more than the tokenizer's, whose 0 is "unknown".
            ids += [piece + 1 if piece else UNKNOWN for piece in self._tokenizer.encode(word)[:6]] or [UNKNOWN]
        return [*ids, LAST], firsts

    def embed(self, ids: Sequence[int]) -> Vectors:
        with self._opened() as file:
            table = file.get_slice(WORD_TABLE)
            rows = np.concatenate([table[i : i + 1] for i in ids])
        rows += self.weight("embeddings.position_embeddings.weight")[: len(ids)]
        return self._norm(rows + self.weight("embeddings.token_type_embeddings.weight")[0], "embeddings")

    def states(self, ids: Sequence[int], layers: int = LAYERS, changes: dict[str, Vectors] | None = None) -> Vectors:
        """Run the first `layers` layers. `changes` holds low-rank corrections, `NAME.down` and `NAME.up`."""
        return self.states_of_each([ids], layers, changes)[0]

    def states_of_each(
        self, texts: Sequence[Sequence[int]], layers: int = LAYERS, changes: dict[str, Vectors] | None = None
    ) -> list[Vectors]:
        """Short texts go faster together, as each weight is then read once. None attends to another."""

        def dense(x: Vectors, name: str) -> Vectors:
            y: Vectors = x @ self.weight(f"{name}.weight").T + self.weight(f"{name}.bias")
            return y + x @ changes[f"{name}.down"] @ changes[f"{name}.up"] if changes else y

        x = np.concatenate([self.embed(ids) for ids in texts])
        ends = np.cumsum([len(ids) for ids in texts])[:-1]
        for name in (f"encoder.layer.{i}" for i in range(layers)):
            parts = (np.split(dense(x, f"{name}.attention.self.{part}"), ends) for part in ("query", "key", "value"))
            mixed = np.concatenate(list(map(_attend, *parts)))
            x = self._norm(x + dense(mixed, f"{name}.attention.output.dense"), f"{name}.attention.output")
            wide = dense(x, f"{name}.intermediate.dense")
            wide = 0.5 * wide * (1 + np.tanh(0.7978846 * (wide + 0.044715 * wide * wide * wide)))  # GELU
            x = self._norm(x + dense(wide, f"{name}.output.dense"), f"{name}.output")
        return np.split(x, ends)

    def phrase(self, text: str) -> Vectors:
        """A unit vector, near those of phrases that mean the same in either language."""
        mean = self.states(self.pieces(text.split()[:32])[0]).mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)

    @cached_property
    def _weights(self) -> dict[str, Vectors]:
        with self._opened() as file:
            return {name: file.get_tensor(name) for name in set(file.keys()) - {WORD_TABLE}}

    def _opened(self) -> Any:
        """For each use anew. A map that stayed would hold the weights twice, and grow with each new word."""
        return safe_open(self._file, "np")

    def _norm(self, x: Vectors, name: str) -> Vectors:
        x = (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(axis=-1, keepdims=True) + 1e-12)
        return np.asarray(x * self.weight(f"{name}.LayerNorm.weight") + self.weight(f"{name}.LayerNorm.bias"))


def _attend(*parts: Vectors) -> Vectors:
    query, key, value = (part.reshape(len(part), HEADS, -1).swapaxes(0, 1) for part in parts)
    attention = softmax(query @ key.swapaxes(1, 2) * (WIDTH / HEADS) ** -0.5)
    return (attention @ value).swapaxes(0, 1).reshape(-1, WIDTH)


def softmax(scores: Vectors) -> Vectors:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def encoder_is_ready() -> bool:
    return provided(FOLDER) is not None


@cache
def load_encoder() -> Encoder:
    def fetch(folder: Path) -> None:
        files = ("sentencepiece.bpe.model", "model.safetensors")
        source = hub.download(ENCODER, files)
        for file in files:
            (source / file).rename(folder / file)
        shutil.rmtree(source)

    return Encoder(provide(FOLDER, fetch))
