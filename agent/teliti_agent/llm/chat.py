"""OpenAI's chat completion, with llama.cpp's `grammar` or a JSON Schema, answered by a local model."""

import json
import re
import time
import uuid
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field

from teliti_agent.llm.interface import BadPrompt
from teliti_agent.llm.local import RIVALS, LocalModel, Step, decoded
from teliti_agent.llm.schema import grammar_of

# One long reply holds up every run behind it, so a longer one has to be asked for.
DEFAULT_TOKENS = 512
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


class NamedSchema(BaseModel):
    definition: dict[str, Any] = Field(alias="schema")


class Format(BaseModel):
    type: Literal["json_schema"]
    json_schema: NamedSchema


class Chat(BaseModel):
    """Settings that are not named here are ignored. Those that would change a reply's shape are refused."""

    messages: list[Message] = Field(min_length=1, max_length=256)
    grammar: Text | None = Field(None, max_length=8192)
    temperature: float | None = Field(0, ge=0, le=2)
    max_tokens: int | None = Field(None, ge=1)
    logprobs: bool | None = False
    top_logprobs: int | None = Field(0, ge=0, le=RIVALS)
    stream: bool | None = False
    cache_prompt: bool | None = False
    n: Literal[1] | None = 1
    stop: None = None
    tools: None = None
    response_format: Format | None = None


def complete(model: LocalModel, chat: Chat, check: Callable[[], None]) -> dict[str, Any]:
    """`check` is called after each token, and may raise to stop the model. A bad request raises `BadPrompt`."""
    steps = []
    with _replying(model, chat) as (read, written):
        for step in written:
            steps.append(step)
            check()
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": "".join(text for _, text in decoded(steps))},
        "logprobs": {"content": [_odds(step, chat.top_logprobs or 0) for step in steps]} if chat.logprobs else None,
        "finish_reason": "stop" if steps[-1].ends else "length",
    }
    return {**_head(model, "chat.completion"), "choices": [choice], "usage": _usage(read, len(steps))}


def complete_in_pieces(model: LocalModel, chat: Chat) -> Generator[dict[str, Any], None, None]:
    """The first piece comes before any inference, so a bad request is known before a reply is begun."""
    head, count, reason = _head(model, "chat.completion.chunk"), 0, "length"

    def piece(**parts: object) -> dict[str, Any]:
        return {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": None, **parts}]}

    with _replying(model, chat) as (read, written):
        yield piece(delta={"role": "assistant"})
        for step, text in decoded(written):
            count, reason = count + 1, "stop" if step.ends else "length"
            odds = {"content": [_odds(step, chat.top_logprobs or 0)]} if chat.logprobs else None
            yield piece(delta={"content": text}, logprobs=odds)
    yield {**piece(finish_reason=reason), "usage": _usage(read, count)}


@contextmanager
def _replying(model: LocalModel, chat: Chat) -> Iterator[tuple[int, Iterator[Step]]]:
    """The prompt's length, and the reply's steps."""
    if chat.grammar and chat.response_format:
        raise BadPrompt("Give a grammar or a response_format, not both.")
    grammar = grammar_of(chat.response_format.json_schema.definition) if chat.response_format else chat.grammar
    options = choices_of(chat.grammar or "")
    messages = [message.model_dump() for message in chat.messages]
    # A chat's start grows with each turn, and a state takes up to 0.4 GB of disk. A narrow question's comes again.
    fixed = bool(options or chat.response_format or chat.cache_prompt) and len(messages) > 1
    with model.writing(messages, grammar, chat.temperature or 0, fixed, rivals=bool(chat.logprobs)) as writing:
        decided = writing._replace(steps=_until_decided(writing.steps, options))
        yield writing.prompt_tokens, decided.take(chat.max_tokens or DEFAULT_TOKENS)


def _head(model: LocalModel, kind: str) -> dict[str, Any]:
    return {"id": f"chatcmpl-{uuid.uuid4().hex}", "object": kind, "created": int(time.time()), "model": model.name}


def _usage(read: int, written: int) -> dict[str, int]:
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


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
