"""How like an example a request is, in meaning and in wording, once names and figures are set aside."""

from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz

from teliti_agent.accounting.names import Name
from teliti_agent.accounting.recall import load_tagger
from teliti_agent.memory.encoder import Vectors, load_encoder
from teliti_agent.memory.tagger import Odds, Tagging

KEPT_EXAMPLES = 4096
SAME_WORD = 80
_VALUES = ("partner", "ref", "date", "due", "price", "unit", "qty", "total", "maybe")
_FILLERS = frozenset(
    "a an the of for to this that it s me my our please pls can could you"  # noqa: SIM905
    " tolong tlg mohon dong ya deh sih ini itu untuk utk ke dari yang yg saya kita kami".split()
)


@dataclass(frozen=True)
class Gist:
    words: tuple[str, ...]
    vector: Vectors
    intent: Odds

    def meaning(self, other: "Gist") -> float:
        return float(self.vector @ other.vector)

    def found_in(self, other: "Gist") -> float:
        """The share of its words that the other has too."""
        found = [any(_same(word, each) for each in other.words) for word in self.words]
        return sum(found) / len(found) if found else 0


def _same(word: str, other: str) -> bool:
    return fuzz.ratio(word.removesuffix("nya"), other.removesuffix("nya")) >= SAME_WORD


def gist(tagging: Tagging) -> Gist:
    text, before = tagging.words.text, ""
    kept: list[str] = []
    # Capitals mark a name only where some words go without.
    cased = any(word.islower() for word in text.split())
    for (start, end), value in zip(tagging.words.bounds, tagging.odds(*_VALUES), strict=True):
        word = text[start:end]
        if word == ":" and len(kept) > 1:
            break  # What follows is the matter to work on, as in "translate this: ...".
        is_name = Name.read(f"{before} {word}").form or (cased and before and word.istitle())
        if word.isalpha() and value < 0.5 and not is_name:
            kept.append(word.casefold())
        before = word
    words = tuple(word for word in kept if word not in _FILLERS)
    return Gist(words, load_encoder().phrase(" ".join(kept) or text), tagging.intent())


@lru_cache(KEPT_EXAMPLES)
def gist_of_example(text: str) -> Gist:
    """Kept by its text, so an edited example is read afresh."""
    return gist(load_tagger().tag(text))
