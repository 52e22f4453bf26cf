"""A model behind a server, whose every reply is checked."""

import json
from collections.abc import Generator
from contextlib import closing, suppress
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from teliti_agent.llm.dialects.openai import Completion, Dialect, LlamaServer, TelitiServe
from teliti_agent.llm.endpoint import MALFORMED, MAX_TEXT, Endpoint, Refused, parse_url
from teliti_agent.llm.interface import Prompt, Reply, Schema, Vote
from teliti_agent.llm.schema import grammar_of, keeps_to

TIMEOUT_SECONDS = 120
_OWNERS = {"teliti": TelitiServe, "llamacpp": LlamaServer}


class ServerModel:
    """`timeout` is the seconds that one request may take in all. Every failure is a `CannotJudge`.

    `model`, or else what follows a # in the URL, picks one of the server's models.
    """

    def __init__(self, url: str, timeout: float = TIMEOUT_SECONDS, *, model: str = "", key: str = "") -> None:
        address = parse_url(url)
        self.timeout, self.chosen = timeout, model.strip() or unquote(address.fragment)
        self._endpoint = Endpoint(address, key, self.seconds)
        self.name = self._endpoint.name

    def seconds(self) -> float:
        """The time that the next request may take."""
        return self.timeout

    def models(self) -> list[str]:
        """The names of those that the server offers."""
        return [each["id"] for each in self._listing]

    def describe(self) -> str:
        """The name of the model that answers. It costs no inference."""
        if not self._dialect.model:
            raise self._endpoint.failure("names no model")
        return self._dialect.model

    def count(self, text: str) -> int:
        with self._endpoint.expecting("did not count the tokens"):
            return self._dialect.count(text.encode(errors="replace").decode()) if text else 0

    def vote(self, prompt: Prompt) -> Vote:
        with self._endpoint.expecting("sent no reply with token probabilities"):
            if vote := self._dialect.vote(prompt):
                return vote
        raise self._endpoint.failure("did not keep to the grammar")

    def write(self, prompt: Prompt, grammar: str, limit: int) -> Reply:
        with self._endpoint.expecting("sent no reply"):
            done = self._dialect.write(prompt, grammar, limit)
            return _reply(done, done.finished)

    def fill(self, prompt: Prompt, schema: Schema, limit: int) -> Reply:
        grammar_of(schema)  # So that every backend refuses the same schemas.
        with self._endpoint.expecting("sent no reply"):
            done = self._dialect.fill(prompt, schema, limit)
        self._check_room(done, limit)
        with self._endpoint.expecting("did not keep to the schema"):
            return _reply(done, done.finished and keeps_to(schema, done.text))

    def stream(self, prompt: Prompt, limit: int) -> Generator[str, None, None]:
        with self._endpoint.expecting("sent no text"), closing(self._dialect.stream(prompt, limit)) as pieces:
            try:
                while True:
                    if piece := next(pieces).replace("\0", ""):
                        yield piece.encode(errors="replace").decode()
            except StopIteration as end:
                done = end.value
        if not done:
            raise self._endpoint.failure("broke off its reply")
        self._check_room(done, limit)

    def close(self) -> None:
        """The server keeps its own memory."""

    def _check_room(self, done: Completion, limit: int) -> None:
        if not done.finished and done.written_tokens < limit:
            raise self._endpoint.overflow()

    @cached_property
    def _listing(self) -> list[Any]:
        with suppress(*MALFORMED):
            try:
                listed = json.loads(self._endpoint.read("v1/models"))["data"]
            except Refused as refusal:
                if refusal.status in (404, 405, 501):
                    return []
                raise
            return [each for each in listed if _is_name(each["id"])]
        return []

    @cached_property
    def _dialect(self) -> Dialect:
        names, owners = self.models(), [str(each.get("owned_by")) for each in self._listing]
        kind = next((_OWNERS[owner] for owner in owners if owner in _OWNERS), Dialect)
        return kind(self._endpoint, self.chosen or next(iter(names), ""))


def _is_name(name: object) -> bool:
    return isinstance(name, str) and bool(name.strip()) and name.isprintable() and len(name) <= MAX_TEXT


def _reply(done: Completion, valid: bool) -> Reply:
    return Reply(done.text if valid else "", done.prompt_tokens, done.prompt_tokens + done.written_tokens)
