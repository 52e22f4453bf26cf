"""A model behind a server, whose every reply is checked."""

from collections.abc import Generator
from contextlib import closing
from functools import cached_property

from teliti_agent.llm.dialects.openai import Completion, Dialect
from teliti_agent.llm.dialects.recognition import Offer, recognise
from teliti_agent.llm.endpoint import Endpoint, parse_url
from teliti_agent.llm.gbnf import matches
from teliti_agent.llm.interface import Prompt, Reply, Schema, Vote
from teliti_agent.llm.schema import grammar_of, keeps_to

TIMEOUT_SECONDS = 120
NAMES_SHOWN = 8


class ServerModel:
    """`timeout` is the seconds that one request may take in all. Every failure is a `CannotJudge`.

    `model`, or else what follows a # in the URL, picks one of the server's models.
    """

    def __init__(self, url: str, timeout: float = TIMEOUT_SECONDS, *, model: str = "", key: str = "") -> None:
        address = parse_url(url)
        self.timeout, self.chosen = timeout, model.strip() or address.fragment
        self._endpoint = Endpoint(address, key, self.seconds)
        self.name = self._endpoint.name + (f"#{self.chosen}" if self.chosen else "")

    def seconds(self) -> float:
        """The time that the next request may take."""
        return self.timeout

    def kind(self) -> str:
        """What the server is, in words."""
        return self._offer.dialect.title

    def models(self) -> list[str]:
        """The names of those that the server offers."""
        return self._offer.models

    def has_model(self) -> bool:
        """Whether it is clear which of them is meant."""
        return len(self._fitting) == 1

    def describe(self) -> str:
        """The name of the model that answers. It costs no inference."""
        if not self._dialect.model:
            raise self._endpoint.failure("names no model")
        return self._dialect.model

    def check(self) -> None:
        """Raises `CannotJudge` unless the server has the model and takes the key. It costs no inference."""
        self.describe()
        self._dialect.check()

    def count(self, text: str) -> int:
        with self._endpoint.expecting("did not count the tokens"):
            return self._dialect.count(text) if text else 0

    def vote(self, prompt: Prompt) -> Vote:
        with self._endpoint.expecting("sent no reply with token probabilities"):
            if vote := self._dialect.vote(prompt):
                return vote
        raise self._endpoint.failure("did not keep to the grammar")

    def write(self, prompt: Prompt, grammar: str, limit: int) -> Reply:
        with self._endpoint.expecting("sent no reply"):
            done = self._dialect.write(prompt, grammar, limit)
            return _reply(done, done.finished and matches(grammar, done.text))

    def fill(self, prompt: Prompt, schema: Schema, limit: int) -> Reply:
        grammar_of(schema)  # So that every backend refuses the same schemas.
        with self._endpoint.expecting("sent no reply"):
            done = self._dialect.fill(prompt, schema, limit)
        self._check_room(done, limit)
        with self._endpoint.expecting("did not keep to the schema"):
            done = done._replace(text=done.text.strip())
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
    def _offer(self) -> Offer:
        return recognise(self._endpoint)

    @property
    def _fitting(self) -> list[str]:
        # Ollama lists `name` as `name:latest`.
        return [name for name in self.models() if self.chosen in ("", name, name.removesuffix(":latest"))]

    @cached_property
    def _dialect(self) -> Dialect:
        dialect, names = self._offer
        if self.has_model() or (dialect is Dialect and not names):
            return dialect(self._endpoint, next(iter(self._fitting), self.chosen))
        if not names:
            raise self._endpoint.failure("has no model yet")
        lack = f"has no model {self._endpoint.quote(self.chosen)}" if self.chosen else "has several models"
        shown = ", ".join(names[:NAMES_SHOWN]) + (", …" if len(names) > NAMES_SHOWN else "")
        raise self._endpoint.failure(f"{lack}. Pick one of {shown}: in Odoo's settings, or by --model URL#NAME")


def _reply(done: Completion, valid: bool) -> Reply:
    return Reply(done.text if valid else "", done.prompt_tokens, done.prompt_tokens + done.written_tokens)
