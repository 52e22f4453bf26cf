"""Pick each token, under a grammar that looks at as few of them as it can."""

import ctypes
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teliti_agent.llm.interface import BadPrompt

Logits = NDArray[np.float32]
Tokens = NDArray[np.intp]

SHORTLIST = 256
# llama.cpp's own defaults, for a temperature above 0.
TOP_K, TOP_P, MIN_P = 40, 0.95, 0.05
_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])


def likeliest(logits: Logits, count: int) -> Tokens:
    """In the order of their ids."""
    count = min(count, len(logits))
    return np.sort(np.argpartition(logits, -count)[-count:])


class Sampler:
    """For one reply. Holding a whole vocabulary to a grammar takes longer than a small model needs for a token.

    So the model's own pick is tested first, then its shortlist, and only then the rest.
    """

    def __init__(self, engine: ModuleType, vocab: Any, grammar: str | None, temperature: float) -> None:
        self._engine = engine
        self._grammar = engine.llama_sampler_init_grammar(vocab, grammar.encode(), b"root") if grammar else None
        if grammar and not self._grammar:
            raise BadPrompt("The grammar is not valid GBNF with a rule named root.")
        self._chance = self._chain(temperature) if temperature else None

    def pick(self, logits: Logits) -> int:
        """At temperature 0, the likeliest token that the grammar allows."""
        token = self._draw(np.arange(len(logits)), logits) if self._chance else int(logits.argmax())
        if not self._grammar:
            return token
        for tokens in _widening(token, logits):
            if len(allowed := self._allowed(tokens)):
                token = self._draw(allowed, logits[allowed])
                self._engine.llama_sampler_accept(self._grammar, token)
                return token
        raise BadPrompt("The grammar asks for text that the model has no token for.")

    def close(self) -> None:
        for sampler in filter(None, (self._grammar, self._chance)):
            self._engine.llama_sampler_free(sampler)
        self._grammar = self._chance = None

    def _allowed(self, tokens: Tokens) -> Tokens:
        candidates = _candidates(tokens, np.zeros(len(tokens), np.float32))
        self._apply(self._grammar, candidates)
        return np.compress(candidates["logit"] == 0, tokens)

    def _draw(self, tokens: Tokens, logits: Logits) -> int:
        if not self._chance:
            return int(tokens[logits.argmax()])
        candidates = _candidates(tokens, logits)
        array = self._apply(self._chance, candidates)
        return int(array.data[array.selected].id)

    def _apply(self, sampler: Any, candidates: NDArray[np.void]) -> Any:
        data = candidates.ctypes.data_as(self._engine.llama_token_data_p)
        array = self._engine.llama_token_data_array(data=data, size=len(candidates), selected=-1, sorted=False)
        self._engine.llama_sampler_apply(sampler, ctypes.byref(array))
        return array

    def _chain(self, temperature: float) -> Any:
        engine = self._engine
        chain = engine.llama_sampler_chain_init(engine.llama_sampler_chain_default_params())
        for link in (
            engine.llama_sampler_init_top_k(TOP_K),
            engine.llama_sampler_init_top_p(TOP_P, 1),
            engine.llama_sampler_init_min_p(MIN_P, 1),
            engine.llama_sampler_init_temp(temperature),
            engine.llama_sampler_init_dist(engine.LLAMA_DEFAULT_SEED),
        ):
            engine.llama_sampler_chain_add(chain, link)
        return chain


def _widening(first: int, logits: Logits) -> Iterator[Tokens]:
    yield np.array([first])
    yield likeliest(logits, SHORTLIST)
    yield np.arange(len(logits))


def _candidates(tokens: Tokens, logits: Logits) -> NDArray[np.void]:
    candidates = np.zeros(len(tokens), _CANDIDATE)
    candidates["id"], candidates["logit"] = tokens, logits
    return candidates
