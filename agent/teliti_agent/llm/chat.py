"""OpenAI's chat completion, with llama.cpp's `grammar`, answered by a local model."""

import json
import re
import time
import uuid
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field

from teliti_agent.llm.interface import CONTEXT_TOKENS
from teliti_agent.llm.local import RIVALS, LocalModel, Step

# One long reply holds up every run behind it.
MAX_TOKENS = 512
_LITERAL = r'"(?:[^"\\]|\\.)*"'
_CHOICE = re.compile(rf"\s*root\s*::=\s*{_LITERAL}(?: *\| *{_LITERAL})*\s*")


def _text(value: str) -> str:
    if "\x00" in value:
        raise ValueError("it holds a NUL character")
    return value


Text = Annotated[str, AfterValidator(_text)]


class Message(BaseModel):
    role: Literal["system", "user", "assistant"]
    content: Text


class Chat(BaseModel):
    """Settings that are not named here are ignored. Those that would change a reply's shape are refused."""

    messages: list[Message] = Field(min_length=1, max_length=256)
    grammar: Text | None = Field(None, max_length=8192)
    temperature: float | None = Field(0, ge=0, le=2)
    max_tokens: int | None = Field(None, ge=1)
    logprobs: bool | None = False
    top_logprobs: int | None = Field(0, ge=0, le=RIVALS)
    stream: Literal[False] | None = False
    n: Literal[1] | None = 1
    stop: None = None
    tools: None = None
    response_format: None = None


def complete(model: LocalModel, chat: Chat) -> dict[str, Any]:
    """Raises `BadPrompt` for a prompt that is too long, or a grammar that does not parse."""
    options = choices_of(chat.grammar or "")
    messages = [message.model_dump() for message in chat.messages]
    # Only multiple-choice questions come again with the same start, and a state takes up to 0.4 GB of disk.
    fixed = bool(options) and len(messages) > 1
    with model.writing(messages, chat.grammar, chat.temperature or 0, keep_state=fixed) as writing:
        room = min(chat.max_tokens or MAX_TOKENS, MAX_TOKENS, CONTEXT_TOKENS - writing.prompt_tokens)
        steps = list(islice(_until_decided(writing.steps, options), room))
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": b"".join(step.token for step in steps).decode(errors="replace")},
        "logprobs": {"content": [_odds(step, chat.top_logprobs or 0) for step in steps]} if chat.logprobs else None,
        "finish_reason": "stop" if steps[-1].ends else "length",
    }
    return {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model.name,
        "choices": [choice],
        "usage": {
            "prompt_tokens": writing.prompt_tokens,
            "completion_tokens": len(steps),
            "total_tokens": writing.prompt_tokens + len(steps),
        },
    }


def choices_of(grammar: str) -> list[bytes]:
    """The options of a grammar that is one choice among literals. Any other grammar has none."""
    if not _CHOICE.fullmatch(grammar):
        return []
    try:
        return list({json.loads(literal).encode() for literal in re.findall(_LITERAL, grammar)})
    except ValueError:  # GBNF has escapes that JSON lacks.
        return []


def _until_decided(steps: Iterable[Step], options: list[bytes]) -> Iterator[Step]:
    """Once one option is left the grammar forces the rest, so that comes as one certain token, without the model."""
    written = b""
    for step in steps:
        yield step
        written += step.token
        if step.ends:
            return
        if len(alive := [option for option in options if option.startswith(written)]) == 1:
            rest = alive[0].removeprefix(written)
            yield Step(rest, {rest.decode(errors="replace"): 0.0}, ends=True)
            return


def _odds(step: Step, count: int) -> dict[str, Any]:
    likeliest = sorted(step.rivals.items(), key=lambda rival: -rival[1])[:count]
    return {
        "token": step.text,
        "logprob": step.rivals[step.text],
        "bytes": list(step.token),
        "top_logprobs": [{"token": text, "logprob": odds, "bytes": list(text.encode())} for text, odds in likeliest],
    }
