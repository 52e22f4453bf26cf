"""A request as the tagger sees it: words, and what their spelling and spacing add to their meaning."""

import re
from dataclasses import dataclass

import numpy as np

from teliti_agent.memory.encoder import Vectors

WORD = re.compile(r"\n|\w+|[^\w\s]")
SHAPES = 7


@dataclass(frozen=True)
class Words:
    text: str
    bounds: tuple[tuple[int, int], ...]

    @classmethod
    def split(cls, text: str) -> "Words":
        return cls(text, tuple(match.span() for match in WORD.finditer(text)))

    def spellings(self) -> list[str]:
        """What the encoder reads. Case goes, as people use it at random; `shapes` keeps what it may tell."""
        return [self.text[a:b].casefold().replace("_", " ").replace("\n", "¶") for a, b in self.bounds]

    def shapes(self) -> Vectors:
        rows, seen = [], set[str]()
        for start, end in self.bounds:
            word = self.text[start:end]
            stem = word.casefold().removesuffix("nya").removesuffix("s")
            rows.append(
                [
                    word.istitle(),
                    word.isupper(),
                    "_" in word,
                    word.isdigit(),
                    start > 0 and not self.text[start - 1].isspace(),
                    self.text[end : end + 1].strip() != "",
                    word.isalpha() and stem in seen,
                ]
            )
            seen.add(stem)
        return np.array(rows, dtype=np.float32)
