"""OpenAI's chat completions with llama.cpp's `grammar`, and the two servers that add a tokenizer to them."""

import json
import math
from collections.abc import Generator, Iterable
from typing import Any, NamedTuple

from teliti_agent.llm.endpoint import Endpoint
from teliti_agent.llm.interface import REPLY_TOKENS, Prompt, Schema, Vote, weigh
from teliti_agent.llm.schema import grammar_of

RIVALS = 20  # The most that Ollama and OpenAI's protocol allow.


class Completion(NamedTuple):
    text: str
    finished: bool
    prompt_tokens: int
    written_tokens: int


class Dialect:
    """A server that Teliti does not know. Each method may raise `endpoint.MALFORMED`."""

    title = "an OpenAI-compatible server"

    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self.endpoint, self.model = endpoint, model

    def check(self) -> None:
        """Raises `CannotJudge` if the server would not take the key. Most show that when they list their models."""

    def count(self, text: str) -> int:
        """An upper bound: a token holds at least one byte, and a tokenizer may put a space first."""
        return len(plain(text).encode()) + 1

    def vote(self, prompt: Prompt) -> Vote | None:
        """None if the reply is none of the options."""
        reply = self._chat(prompt, REPLY_TOKENS, grammar=prompt.grammar(), logprobs=True, top_logprobs=RIVALS)
        choice = reply["choices"][0]
        written = rivals_of(choice["logprobs"]["content"])
        if written and choice["message"]["content"] in prompt.options:
            return Vote(weigh(prompt.options, written), tokens(reply["usage"]["total_tokens"]))
        return None

    def write(self, prompt: Prompt, grammar: str, limit: int) -> Completion:
        return _completion(self._chat(prompt, limit, grammar=grammar))

    def fill(self, prompt: Prompt, schema: Schema, limit: int) -> Completion:
        return self.write(prompt, grammar_of(schema), limit)

    def stream(self, prompt: Prompt, limit: int) -> Generator[str, None, Completion | None]:
        """Returns how the reply ended, without its text, or None if it broke off."""
        body = self._body(prompt, limit, stream=True, stream_options={"include_usage": True})
        reason, usage = None, {"prompt_tokens": 0, "completion_tokens": limit}
        with self.endpoint.open("v1/chat/completions", body) as response:
            events = (line[5:].strip() for line in response.lines() if line.startswith(b"data:"))
            for event in self._objects(each for each in events if each != b"[DONE]"):
                usage = event.get("usage") or usage
                for choice in event["choices"][:1]:
                    reason = choice.get("finish_reason") or reason
                    yield choice["delta"].get("content") or ""
        ended = Completion("", reason == "stop", tokens(usage["prompt_tokens"]), tokens(usage["completion_tokens"]))
        return ended if reason else None

    def _objects(self, lines: Iterable[bytes]) -> Generator[Any, None, None]:
        for line in filter(None, lines):
            try:
                event = json.loads(line)
            except ValueError:
                raise self.endpoint.failure("sent a stream that is not JSON") from None
            if "error" in event:
                raise self.endpoint.complaint(event["error"])
            yield event

    def _chat(self, prompt: Prompt, limit: int, **settings: object) -> Any:
        return json.loads(self.endpoint.read("v1/chat/completions", self._body(prompt, limit, **settings)))

    def _body(self, prompt: Prompt, limit: int, **settings: object) -> dict[str, object]:
        named = {"model": self.model} if self.model else {}
        return {**named, "messages": messages_of(prompt), "temperature": 0, "max_tokens": limit, **settings}


class TelitiServe(Dialect):
    title = "teliti serve"

    def count(self, text: str) -> int:
        body = {"model": self.model, "content": plain(text), "add_special": False, "parse_special": False}
        return len([*map(int, json.loads(self.endpoint.read("tokenize", body))["tokens"])])

    def fill(self, prompt: Prompt, schema: Schema, limit: int) -> Completion:
        wanted = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
        return _completion(self._chat(prompt, limit, response_format=wanted))

    def _body(self, prompt: Prompt, limit: int, **settings: object) -> dict[str, object]:
        return super()._body(prompt, limit, cache_prompt=True, **settings)


class LlamaServer(TelitiServe):
    title = "llama-server"

    def check(self) -> None:
        self.endpoint.read("props")

    def _body(self, prompt: Prompt, limit: int, **settings: object) -> dict[str, object]:
        return super()._body(prompt, limit, chat_template_kwargs={"enable_thinking": False}, **settings)


def messages_of(prompt: Prompt) -> list[dict[str, str]]:
    return [{**message, "content": plain(message["content"])} for message in prompt.messages()]


def rivals_of(steps: Any) -> list[tuple[str, dict[str, float]]]:
    """Each written token, with the log-probabilities of its rivals and of itself."""
    return [
        (step["token"], {each["token"]: _logprob(each) for each in [*step["top_logprobs"], step]}) for step in steps
    ]


def tokens(value: Any) -> int:
    # The count is logged in an integer column.
    if (count := int(value)) not in range(2**24):
        raise ValueError("not a count of tokens")
    return count


def plain(text: str) -> str:
    """A server would take a typed `<|im_start|>` for the start of a turn."""
    return text.replace("<|", "< |").replace("\0", " ").encode(errors="replace").decode()


def _completion(reply: Any) -> Completion:
    choice, usage = reply["choices"][0], reply["usage"]
    read = tokens(usage["prompt_tokens"])
    written = tokens(tokens(usage["total_tokens"]) - read)
    return Completion(choice["message"]["content"] or "", choice["finish_reason"] == "stop", read, written)


def _logprob(step: Any) -> float:
    if math.isnan(step["logprob"]):
        raise ValueError("not a number")
    return min(float(step["logprob"]), 0)
