"""Choose what reaches a prompt: by priority, within a budget, counted with the model's own tokenizer."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from teliti_agent.llm.interface import CONTEXT_TOKENS, Prompt
from teliti_agent.memory.words import WORD

# A CPU reads some 80 tokens a second, so a prompt that merely fits would be too slow.
WORTH_READING = 600
# What a chat template adds, at most: to the whole prompt, and to each of its turns.
FRAME_TOKENS, TURN_TOKENS = 40, 8
# A first guess for figures and Indonesian. Each count corrects it.
BYTES_A_TOKEN = 2.2
MOST_TRIES = 4
SHORT = 240
# A message counts half as much for every so many that came after it.
HALF_LIFE = 10
_GAP = "\n\n"


class TooLong(Exception):
    """The instruction and the request alone leave no room for the reply."""


@dataclass(frozen=True)
class Piece:
    name: str
    whole: str
    short: str


@dataclass(frozen=True)
class Context:
    prompt: Prompt
    texts: Mapping[str, str]
    """What was chosen, by each piece's name."""
    tokens: int
    """Those of the whole prompt, with room for its template."""

    def account(self, pieces: Sequence[Piece]) -> str:
        """What became of each piece, for the log."""
        fates = (
            "dropped" if (text := self.texts.get(piece.name)) is None else "whole" if text == piece.whole else "short"
            for piece in pieces
        )
        named = (f"{piece.name} ({fate})" for piece, fate in zip(pieces, fates, strict=True))
        return f"{self.tokens} tokens: " + ", ".join(["instruction", "request", *named])


def choose(prompt: Prompt, pieces: Sequence[Piece], reply_tokens: int, count: Callable[[str], int]) -> Context:
    """Put what fits of `pieces`, which come by priority, before the prompt's question. The first ends up nearest it."""
    turns = [turn["content"] for turn in prompt.messages()]
    frame = FRAME_TOKENS + TURN_TOKENS * len(turns)

    def tokens(question: str) -> int:
        return frame + count(_GAP.join([*turns[:-1], question]))

    bare = tokens(prompt.question)
    room = min(WORTH_READING, CONTEXT_TOKENS - reply_tokens - bare)
    if room < 0:
        raise TooLong
    allowance = room * BYTES_A_TOKEN
    for tries_left in reversed(range(MOST_TRIES)):
        # No tokenizer needs more than a token for a byte, which makes the last try a safe one.
        if not (texts := _pack(pieces, allowance if tries_left else min(allowance, room))):
            break
        question = _GAP.join([*reversed(texts.values()), prompt.question])
        if (used := tokens(question) - bare) <= room:
            return Context(replace(prompt, question=question), texts, bare + used)
        allowance = 0.9 * sum(map(_size, texts.values())) * room / used
    return Context(prompt, {}, bare)


def _pack(pieces: Sequence[Piece], allowance: float) -> dict[str, str]:
    """All that fit when short, and then as many of those whole as the rest allows."""
    totals = accumulate(_size(piece.short) for piece in pieces)
    kept = [piece for piece, total in zip(pieces, totals, strict=True) if total <= allowance]
    texts = {piece.name: piece.short for piece in kept}
    spare = allowance - sum(map(_size, texts.values()))
    for piece in kept:
        if (more := _size(piece.whole) - _size(piece.short)) <= spare:
            texts[piece.name], spare = piece.whole, spare - more
    return texts


def _size(text: str) -> int:
    return len((text + _GAP).encode())


def shorten(text: str, longest: int = SHORT) -> str:
    """Its start, cut where no figure loses its end."""
    if len(text) <= longest:
        return text
    head = text[:longest]
    if (end := max(head.rfind("\n"), head.rfind(". ") + 1)) > longest // 3:
        return f"{head[:end]} …"
    words = head.split(" ")[:-1]
    while words and any(letter.isdigit() for letter in words[-1]):
        words.pop()
    return " ".join([*words, "…"])


def relevant(request: str, texts: Sequence[str], most: int) -> list[int]:
    """The places of those `texts`, given newest first, that share rare words with the request. The best is first."""
    wanted = _words(request)
    shared = [_words(text) & wanted for text in texts]
    uses = Counter(word for words in shared for word in words)
    # A word that many messages hold tells none of them apart.
    rare = {word: math.log(1 + len(texts) / uses[word]) for word in uses if uses[word] <= max(2, len(texts) / 4)}
    scores = [sum(rare.get(word, 0) for word in words) / 2 ** (age / HALF_LIFE) for age, words in enumerate(shared)]
    return sorted((place for place, score in enumerate(scores) if score), key=lambda place: -scores[place])[:most]


def _words(text: str) -> set[str]:
    """Shorter ones are mostly grammar."""
    return {word for word in WORD.findall(text.casefold()) if len(word) > 4}
