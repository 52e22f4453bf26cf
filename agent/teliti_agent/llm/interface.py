"""What Teliti asks of a language model: to weigh the options of one narrow question, or to write a few lines."""

import json
import math
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from teliti_verifiers.errors import CannotJudge

CONTEXT_TOKENS = 2048
# The room that every prompt leaves for a reply.
REPLY_TOKENS = 64

# The share of an option that none of the model's likely tokens leads to. It keeps a logarithm finite.
UNSEEN = 1e-6

Schema = Mapping[str, Any]


class BadPrompt(CannotJudge):
    """The fault lies with what was asked, not with the model."""


class Overflow(BadPrompt):
    """The prompt, or the prompt with its reply, is longer than the model's context."""


@dataclass(frozen=True)
class Prompt:
    """Fixed text first, so that its state can be reused; only `question` and `options` vary."""

    instruction: str
    examples: tuple[tuple[str, str], ...]
    question: str
    options: tuple[str, ...] = ()

    def messages(self) -> list[dict[str, str]]:
        turns = [("system", self.instruction)]
        for question, answer in self.examples:
            turns += [("user", question), ("assistant", answer)]
        return [{"role": role, "content": text} for role, text in [*turns, ("user", self.question)]]

    def grammar(self) -> str:
        """GBNF that admits exactly the options. Its string escapes are a superset of JSON's."""
        literals = (json.dumps(option, ensure_ascii=False) for option in self.options)
        return "root ::= " + " | ".join(literals)


@dataclass(frozen=True)
class Vote:
    shares: Mapping[str, float]
    tokens: int


@dataclass(frozen=True)
class Reply:
    text: str
    """Empty if the model did not finish within the limit, or if what it wrote is not valid."""
    prompt_tokens: int
    tokens: int
    """Those of the prompt and of the reply."""


class LanguageModel(Protocol):
    name: str

    def count(self, text: str) -> int:
        """The text's tokens by the model's own tokenizer, or an upper bound where a server hides that."""

    def vote(self, prompt: Prompt) -> Vote: ...

    def write(self, prompt: Prompt, grammar: str, limit: int) -> Reply:
        """A reply of at most `limit` tokens that keeps to a GBNF grammar. The prompt's options are not used."""

    def fill(self, prompt: Prompt, schema: Schema, limit: int) -> Reply:
        """JSON of at most `limit` tokens that keeps to a JSON Schema. The model does not see the schema."""

    def stream(self, prompt: Prompt, limit: int) -> Generator[str, None, None]:
        """Free text of at most `limit` tokens, as it is written. Closing stops the model, which is held till then."""

    def close(self) -> None:
        """Give back the model's memory. A later vote takes it again."""


def weigh(options: Sequence[str], tokens: Iterable[tuple[str, Mapping[str, float]]]) -> dict[str, float]:
    """Share out probability among the options, along the tokens that the model wrote.

    Each item of `tokens` is a written token with the log-probabilities of its rivals. Reading stops
    once one option is left, so a lazy backend never computes tokens that the grammar forces.
    """
    shares = dict.fromkeys(options, 1 / len(options))
    alive, written = list(options), ""
    for token, rivals in tokens:
        odds = dict.fromkeys(alive, UNSEEN)
        for rival, logprob in rivals.items():
            # An empty token ends the reply, and so stands for the option that is complete.
            fits = [o for o in alive if (o.startswith(written + rival) if rival else o == written)]
            for option in fits:
                odds[option] += math.exp(logprob) / len(fits)
        scale = sum(shares[option] for option in alive) / sum(odds.values())
        shares.update({option: odd * scale for option, odd in odds.items()})
        written += token
        alive = [option for option in alive if option.startswith(written)]
        if len(alive) < 2 or not token:
            break
    return shares
