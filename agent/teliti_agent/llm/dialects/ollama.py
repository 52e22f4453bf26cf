"""Ollama's own API. Its OpenAI routes cannot set the context, and cut a long prompt without a word."""

import json
from collections.abc import Generator
from dataclasses import replace
from functools import cached_property
from typing import Any

from teliti_agent.llm.dialects.openai import RIVALS, Completion, Dialect, messages_of, plain, rivals_of, tokens
from teliti_agent.llm.interface import CONTEXT_TOKENS, REPLY_TOKENS, Prompt, Schema, Vote, weigh
from teliti_agent.llm.vocabulary import Count, counter

FENCE = "```"
MAX_VOCABULARY_BYTES = 2**25

# The last model's, by its digest: a vocabulary is megabytes, and the addon makes a client for each run.
_counters: dict[str, Count | None] = {}


class Ollama(Dialect):
    title = "Ollama"

    def count(self, text: str) -> int:
        return self._counter(plain(text)) if self._counter else super().count(text)

    def vote(self, prompt: Prompt) -> Vote | None:
        """It takes no grammar, so the options become JSON strings, and the examples are answered in the same way."""
        options = {_quoted(option): option for option in prompt.options}
        quoted = replace(prompt, examples=tuple((question, _quoted(answer)) for question, answer in prompt.examples))
        schema = {"type": "string", "enum": prompt.options}
        reply = self._chat(quoted, REPLY_TOKENS, format=schema, logprobs=True, top_logprobs=RIVALS)
        done, written = _completion(reply), rivals_of(reply["logprobs"])
        if not written or done.text.strip() not in options:
            return None
        shares = weigh(list(options), written)
        return Vote({options[key]: share for key, share in shares.items()}, done.prompt_tokens + done.written_tokens)

    def write(self, prompt: Prompt, grammar: str, limit: int) -> Completion:
        """The model writes freely, and the caller checks the text against the grammar."""
        done = _completion(self._chat(prompt, limit))
        text = done.text.strip()
        if text.startswith(FENCE) and text.endswith(FENCE):
            text = text.removesuffix(FENCE).partition("\n")[2].strip()
        return done._replace(text=text)

    def fill(self, prompt: Prompt, schema: Schema, limit: int) -> Completion:
        return _completion(self._chat(prompt, limit, format=schema))

    def stream(self, prompt: Prompt, limit: int) -> Generator[str, None, Completion | None]:
        with self.endpoint.open("api/chat", self._body(prompt, limit, stream=True)) as response:
            for event in self._objects(response.lines()):
                yield event["message"]["content"]
                if event["done"]:
                    return _completion(event)
        return None

    @cached_property
    def _counter(self) -> Count | None:
        listed = json.loads(self.endpoint.read("api/tags"))["models"]
        digest = {each["name"]: each["digest"] for each in listed}[self.model]
        if digest in (known := dict(_counters)):
            return known[digest]
        shown = self.endpoint.read("api/show", {"model": self.model, "verbose": True}, MAX_VOCABULARY_BYTES)
        count = counter(json.loads(shown).get("model_info") or {})
        _counters.clear()
        return _counters.setdefault(digest, count)

    def _chat(self, prompt: Prompt, limit: int, **settings: object) -> Any:
        return json.loads(self.endpoint.read("api/chat", self._body(prompt, limit, stream=False, **settings)))

    def _body(self, prompt: Prompt, limit: int, **settings: object) -> dict[str, object]:
        # Its default penalty would count against an answer that an example has given.
        options = {"num_ctx": CONTEXT_TOKENS, "num_predict": limit, "temperature": 0, "repeat_penalty": 1}
        whole = {"truncate": False, "shift": False, "think": False}
        return {"model": self.model, "messages": messages_of(prompt), "options": options, **whole, **settings}


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _completion(reply: Any) -> Completion:
    # It leaves out a count of zero.
    read, written = (tokens(reply.get(count, 0)) for count in ("prompt_eval_count", "eval_count"))
    return Completion(reply["message"]["content"], reply["done_reason"] == "stop", read, written)
