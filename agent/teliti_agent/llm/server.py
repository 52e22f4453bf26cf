"""A model behind an OpenAI-compatible server that takes llama.cpp's `grammar`."""

import json
import math
from typing import Any

import httpx

from teliti_agent.llm.interface import Prompt, Reply, Vote, weigh
from teliti_agent.llm.transport import MAX_REPLY_BYTES, ReplyTooLarge, exchange
from teliti_verifiers.errors import CannotJudge

TIMEOUT_SECONDS = 120
MAX_NAME = 200
_MALFORMED = (ValueError, LookupError, TypeError, ArithmeticError, RecursionError)


class ServerModel:
    """`timeout` is the seconds that one request may take in all. Every failure is a `CannotJudge`."""

    def __init__(self, url: str, timeout: float = TIMEOUT_SECONDS) -> None:
        try:
            address = httpx.URL(url.strip())
            valid = address.scheme in ("http", "https") and address.host and (address.port or 0) in range(2**16)
        except (httpx.InvalidURL, ValueError):
            valid = False
        if not valid:
            raise CannotJudge("The model's URL is not valid. It looks like http://127.0.0.1:8070.")
        # The name goes into reports, so it carries no password.
        self.name = str(address.copy_with(username=None, password=None, query=None))
        self.timeout = timeout
        self._address = address

    def describe(self) -> str:
        """The name that the server gives its model. It costs no inference."""
        content = self._request("models")
        try:
            name = json.loads(content)["data"][0]["id"]
        except _MALFORMED as error:
            raise self._failure("names no model") from error
        if not isinstance(name, str) or not name.strip() or not name.isprintable():
            raise self._failure("names no model")
        return name[:MAX_NAME]

    def vote(self, prompt: Prompt) -> Vote:
        request = {
            "messages": prompt.messages(),
            "grammar": prompt.grammar(),
            "temperature": 0,
            "max_tokens": 64,
            "logprobs": True,
            "top_logprobs": 20,
        }
        content = self._request("chat/completions", request)
        try:
            reply = json.loads(content)
            choice = reply["choices"][0]
            written = [
                (step["token"], {rival["token"]: _logprob(rival) for rival in [*step["top_logprobs"], step]})
                for step in choice["logprobs"]["content"]
            ]
            if written and choice["message"]["content"] in prompt.options:
                return Vote(weigh(prompt.options, written), _tokens(reply))
        except _MALFORMED as error:
            raise self._failure("sent no reply with token probabilities") from error
        raise self._failure("did not keep to the grammar")

    def write(self, prompt: Prompt, grammar: str, limit: int) -> Reply:
        request = {"messages": prompt.messages(), "grammar": grammar, "temperature": 0, "max_tokens": limit}
        content = self._request("chat/completions", request)
        try:
            reply = json.loads(content)
            choice = reply["choices"][0]
            text = str(choice["message"]["content"]) if choice["finish_reason"] == "stop" else ""
            return Reply(text, int(reply["usage"]["prompt_tokens"]), _tokens(reply))
        except _MALFORMED as error:
            raise self._failure("sent no reply") from error

    def close(self) -> None:
        """The server keeps its own memory."""

    def _request(self, route: str, body: object = None) -> bytes:
        url = self._address.copy_with(path=f"{self._address.path.rstrip('/').removesuffix('/v1')}/v1/{route}")
        try:
            status, content = exchange(url, body, self.timeout)
        except TimeoutError as error:
            raise self._failure(f"did not answer within {self.timeout:.3g} s") from error
        except ReplyTooLarge as error:
            raise self._failure(f"sent a reply of more than {MAX_REPLY_BYTES // 2**20} MiB") from error
        except (httpx.HTTPError, OSError, ValueError) as error:
            raise self._failure(f"did not answer: {str(error)[:MAX_NAME].rstrip('.')}") from error
        if not httpx.codes.is_success(status):
            raise self._failure(f"answered with status {status}")
        return content

    def _failure(self, what: str) -> CannotJudge:
        return CannotJudge(f"The model server at {self.name} {what}.")


def _logprob(step: Any) -> float:
    if math.isnan(step["logprob"]):
        raise ValueError("not a number")
    return min(float(step["logprob"]), 0)


def _tokens(reply: Any) -> int:
    # The count is logged in an integer column.
    if (count := int(reply["usage"]["total_tokens"])) not in range(2**24):
        raise ValueError("not a count of tokens")
    return count
