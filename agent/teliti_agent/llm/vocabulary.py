"""Count tokens by a model's vocabulary, for a server that shows that but has no route to its tokenizer."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any

Count = Callable[[str], int]

# Models cut a text into words in different ways. This cuts at least as finely as the common ones, so it errs high.
_WORDS = re.compile(r"'(?:[stmd]|re|ve|ll)| ?[^\W\d_]{1,64}|\d| ?(?:[^\s\w]|_){1,64}|\s{1,64}(?![^\s\d])|\s")
# A byte-level vocabulary spells each byte as a visible character.
_HIDDEN = [*range(33), *range(127, 161), 173]
_SPELLING = {byte: 256 + place for place, byte in enumerate(_HIDDEN)}


def counter(metadata: Mapping[str, Any]) -> Count | None:
    """From a GGUF file's metadata. None for a kind of tokenizer other than byte-level BPE and SentencePiece."""
    kind, merges, pieces, scores = (
        metadata.get(f"tokenizer.ggml.{key}") for key in ("model", "merges", "tokens", "scores")
    )
    if kind == "gpt2" and merges:
        ranks = {merge: float(rank) for rank, merge in enumerate(merges)}
        return _by_words(lambda word: len(_merged(word.encode().decode("latin-1").translate(_SPELLING), ranks, " ")))
    if kind == "llama" and pieces and scores:
        ranks = {piece: -float(score) for piece, score in zip(pieces, scores, strict=True)}

        def count(word: str) -> int:
            return sum(
                1 if each in ranks else len(each.encode()) for each in _merged(word.replace(" ", "▁"), ranks, "")
            )

        words = _by_words(count)
        return lambda text: words(f" {text}")
    return None


def _by_words(count: Count) -> Count:
    remembered = lru_cache(4096)(count)
    return lambda text: sum(map(remembered, _WORDS.findall(text)))


def _merged(word: str, ranks: Mapping[str, float], joint: str) -> list[str]:
    """Join the neighbours of the lowest rank, until none have one."""
    parts = list(word)
    while found := [(ranks[key], at) for at, pair in enumerate(pairwise(parts)) if (key := joint.join(pair)) in ranks]:
        at = min(found)[1]
        parts[at : at + 2] = [parts[at] + parts[at + 1]]
    return parts
