"""The model as a baseline uses it: Teliti's own engine and settings, with room for a whole history."""

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from teliti_agent.llm import local
from teliti_agent.llm.choice import provide_model

PROMPTS = Path(__file__).parent / "prompts"
# All that the compact model was trained for.
CONTEXT_TOKENS = 8192


def load_prompt(name: str) -> dict[str, Any]:
    return tomllib.loads((PROMPTS / f"{name}.toml").read_text(encoding="utf-8"))


class Chat:
    """The engine keeps what it has read, so each turn reads only what is new."""

    def __init__(self, model: local.LocalModel, instruction: str, examples: Sequence[str]) -> None:
        """`examples` alternate between the user and the model. They are read at once, so that no request waits."""
        self._model, self._instruction, self._examples = model, instruction, examples
        self.reply(["?"], 1)

    def reply(self, history: Sequence[str], limit: int, grammar: str | None = None) -> str:
        turns = enumerate([*self._examples, *history])
        messages = [{"role": "assistant" if at % 2 else "user", "content": text} for at, text in turns]
        with self._model.writing([{"role": "system", "content": self._instruction}, *messages], grammar) as writing:
            return "".join(text for _, text in local.decoded(writing.take(limit)))


@contextmanager
def open_chat(model: str, instruction: str, examples: Sequence[str]) -> Iterator[Chat]:
    with (
        patch.object(local, "CONTEXT_TOKENS", CONTEXT_TOKENS),
        closing(local.LocalModel(*provide_model(model))) as opened,
    ):
        yield Chat(opened, instruction, examples)
