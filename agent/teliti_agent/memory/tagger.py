"""Mark a new request as the example bank marks its own, with the odds of each mark."""

import copy
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
from safetensors import safe_open

from teliti_agent.memory.encoder import Encoder, Vectors, load_encoder, softmax
from teliti_agent.memory.words import Words

Odds = dict[str, float]

# The bank's longest requests have about this many tokens. A longer one is read in parts.
WINDOW = 220

# Which list a tag's value comes from.
VALUES = {"f": "type", "type": "type", "type>": "type", "host": "model", "to": "model", "to>": "model", "x": "kind"}
VALUES |= {"sub": "part", "op": "op", "unit": "unit", "role": "role", "do": "do"}


@dataclass(frozen=True)
class Span:
    """Words `first` up to `last`, which is excluded."""

    tag: str
    first: int
    last: int
    text: str
    odds: float

    def overlaps(self, other: "Span") -> bool:
        return self.first < other.last and other.first < self.last


class Tagging:
    """Several taggers' readings of one request, averaged. They part ways where the bank is silent."""

    def __init__(self, words: Words, members: Sequence["Member"], states: Sequence[Vectors]) -> None:
        self.words = words
        self._readings = list(zip(members, states, strict=True))
        self._names = members[0].names
        # Column 0 is "no mark"; then each tag has one column for its first word and one for the rest.
        self._odds: Vectors = np.mean([member.marks(state) for member, state in self._readings], axis=0)
        self.spans = self._decode()

    def odds(self, *tags: str) -> Vectors:
        """For each word, the odds that it bears one of these tags."""
        starts = [1 + 2 * self._names["tag"].index(tag) for tag in tags]
        return np.asarray(self._odds[:, [*starts, *(start + 1 for start in starts)]].sum(axis=1))

    def peak(self, span: Span, *tags: str) -> float:
        """The highest odds that one of these words bears one of these tags."""
        return float(self.odds(*tags)[span.first : span.last].max())

    def having(self, *tags: str) -> list[Span]:
        return [span for span in self.spans if span.tag in tags]

    def opening(self, tag: str) -> Vectors:
        """For each word, the odds that a mark with this tag starts there."""
        return self._odds[:, 1 + 2 * self._names["tag"].index(tag)]

    def value(self, span: Span, head: str) -> Odds:
        """The odds of each value in one of the lists, such as `type`, for a span, the likeliest first."""
        odds = np.mean([m.head(head, state[span.first : span.last].mean(axis=0)) for m, state in self._readings], 0)
        return {self._names[head][i]: float(odds[i]) for i in np.argsort(-odds)}

    def intent(self) -> Odds:
        """The odds of each intent of the whole request, the likeliest first."""
        odds = np.mean([member.head("intent", state.max(axis=0)) for member, state in self._readings], 0)
        return {self._names["intent"][i]: float(odds[i]) for i in np.argsort(-odds)}

    def roles(self, start: int, end: int) -> Odds:
        """The odds of each tag, and of none (""), for the words between two positions of the text."""
        inside = [word for word, (a, b) in enumerate(self.words.bounds) if a < end and start < b]
        columns = self._odds[inside].mean(axis=0)
        odds = np.append(columns[0], columns[1::2] + columns[2::2])
        return {["", *self._names["tag"]][i]: float(odds[i]) for i in np.argsort(-odds)}

    def markup(self) -> str:
        return " ".join(f"[{span.text}|{span.tag} {span.odds:.2f}]" for span in self.spans)

    def span(self, tag: str, first: int, last: int) -> Span:
        text = self.words.text[self.words.bounds[first][0] : self.words.bounds[last - 1][1]]
        return Span(tag, first, last, text, float(self.odds(tag)[first:last].mean()))

    def span_at(self, tag: str, start: int, end: int) -> Span | None:
        """The words that begin between two positions of the text."""
        inside = [word for word, (begins, _) in enumerate(self.words.bounds) if start <= begins < end]
        return self.span(tag, inside[0], inside[-1] + 1) if inside else None

    def between(self, earlier: Span, later: Span) -> str:
        return self.words.text[self.words.bounds[earlier.last - 1][1] : self.words.bounds[later.first][0]]

    def runs(self, tag: str, chosen: Sequence[bool]) -> list[Span]:
        """Each run of chosen words, as a span."""
        groups = (list(group) for key, group in groupby(range(len(chosen)), chosen.__getitem__) if key)
        return [self.span(tag, group[0], group[-1] + 1) for group in groups]

    def marked(self, first: int, last: int, tag: str) -> "Tagging":
        """The same reading, but sure that these words are one mark with this tag, or with "" that they bear none."""
        odds, column = self._odds.copy(), 1 + 2 * self._names["tag"].index(tag) if tag else 0
        odds[first:last] = 0
        odds[first, column] = odds[first + 1 : last, column + bool(tag)] = 1
        return self._with(odds)

    def without(self, first: int, last: int, tag: str) -> "Tagging":
        """The same reading, but sure that these words do not bear this tag."""
        odds, column = self._odds.copy(), 1 + 2 * self._names["tag"].index(tag)
        odds[first:last, column : column + 2] = 0
        odds[first:last, 0] += 1e-6
        return self._with(odds / odds.sum(axis=1, keepdims=True))

    def _with(self, odds: Vectors) -> "Tagging":
        other = copy.copy(self)
        other._odds = odds
        other.spans = other._decode()
        return other

    def _decode(self) -> list[Span]:
        """The likeliest marks, by Viterbi."""
        columns = self._odds.shape[1]
        moves = allowed_moves(columns)
        scores, trail = np.where(np.arange(columns) == 0, 0.0, -np.inf), []
        for row in np.log(self._odds + 1e-9):
            paths = scores[:, None] + moves
            trail.append(paths.argmax(axis=0))
            scores = paths.max(axis=0) + row
        column, last, spans = int(scores.argmax()), len(trail), []
        for position in reversed(range(len(trail))):
            if column % 2:
                spans.append(self.span(self._names["tag"][column // 2], position, last))
            if column % 2 or not column:
                last = position
            column = int(trail[position][column])
        return spans[::-1]


def allowed_moves(columns: int) -> Vectors:
    """The log-weight of one word's column following another's. A mark cannot go on unless it has begun."""
    moves = np.zeros((columns, columns), dtype=np.float32)
    for rest in range(2, columns, 2):
        moves[:, rest] = -1e4
        moves[rest - 1 : rest + 1, rest] = 0
    return moves


class Member:
    """One trained tagger: low-rank corrections to the encoder, a two-way LSTM, a CRF, and a head for each list."""

    def __init__(self, file: Path) -> None:
        with safe_open(file, "np") as tensors:
            self._weights = {name: tensors.get_tensor(name).astype(np.float32) for name in tensors.keys()}  # noqa: SIM118
            about = json.loads(tensors.metadata()["about"])
        self.names: dict[str, list[str]] = about["names"]
        self.layers: int = about["layers"]
        self.bank: str = about["bank"]

    def read(self, encoder: Encoder, words: Words) -> Vectors:
        pooled = self._encode(encoder, words.spellings())
        inputs = np.hstack([pooled, words.shapes()])
        return np.hstack([pooled, self._lstm(inputs, "l0"), self._lstm(inputs[::-1], "l0_reverse")[::-1]])

    def head(self, name: str, states: Vectors) -> Vectors:
        return softmax(states @ self._weights[f"heads.of_{name}.weight"].T + self._weights[f"heads.of_{name}.bias"])

    def marks(self, states: Vectors) -> Vectors:
        """Each word's odds of each column, over all the ways to mark the request (forward-backward)."""
        scores = self.head("tag", states).astype(float) + 1e-12
        moves = np.exp(self._weights["moves"] + allowed_moves(scores.shape[1]))
        ahead, behind = [np.eye(len(moves))[0]], [np.ones(len(moves))]
        for first, last in zip(scores, scores[::-1], strict=True):
            ahead.append((odds := ahead[-1] @ moves * first) / odds.sum())
            behind.append((odds := moves @ (behind[-1] * last)) / odds.sum())
        both = np.array(ahead[1:]) * np.array(behind[-2::-1])
        return np.asarray(both / both.sum(axis=1, keepdims=True), dtype=np.float32)

    def _encode(self, encoder: Encoder, words: list[str]) -> Vectors:
        ids, firsts = encoder.pieces(words)
        if len(ids) > WINDOW:
            middle = len(words) // 2
            stops = (i + 1 for i in range(middle // 2, middle + middle // 2) if words[i] in ".¶")
            cut = min(stops, key=lambda stop: abs(stop - middle), default=middle)
            return np.vstack([self._encode(encoder, words[:cut]), self._encode(encoder, words[cut:])])
        states = encoder.states(ids, self.layers, self._weights)[:-1]
        return np.asarray(np.add.reduceat(states, firsts) / np.diff([*firsts, len(states)])[:, None], np.float32)

    def _lstm(self, inputs: Vectors, way: str) -> Vectors:
        given, kept, *biases = (
            self._weights[f"lstm.{part}_{way}"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        hidden = cell = np.zeros(kept.shape[1], dtype=np.float32)
        outputs = []
        for row in inputs @ given.T + sum(biases):
            gates = (row + kept @ hidden).reshape(4, -1)
            enter, stay, _, leave = 0.5 + 0.5 * np.tanh(gates / 2)
            cell = stay * cell + enter * np.tanh(gates[2])
            hidden = leave * np.tanh(cell)
            outputs.append(hidden)
        return np.array(outputs)


class Tagger:
    def __init__(self, encoder: Encoder, files: Sequence[Path]) -> None:
        self.encoder = encoder
        self.members = [Member(file) for file in files]

    def tag(self, text: str) -> Tagging:
        words = Words.split(text)
        return Tagging(words, self.members, [member.read(self.encoder, words) for member in self.members])


@cache
def tagger_for(bank: Path) -> Tagger:
    return Tagger(load_encoder(), sorted(bank.glob("tagger-*.safetensors")))


def digest(bank: Path) -> str:
    """Names the examples that a tagger learnt from."""
    files = sorted([*bank.glob("*.txt"), *bank.glob("*.tsv")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
