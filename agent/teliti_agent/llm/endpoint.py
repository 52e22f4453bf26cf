"""A model server's address and key. Whatever goes wrong there becomes a `CannotJudge` that holds neither secret."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx

from teliti_agent.llm.interface import Overflow
from teliti_agent.llm.transport import ReplyTooLarge, Response, exchange
from teliti_verifiers.errors import CannotJudge

MAX_REPLY_BYTES = 2**20
MAX_TEXT = 200
MAX_KEY = 1024
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
# How the servers word an overflow.
_OVERFLOW = ("context size", "context length", "context window", "model's context")


class Refused(CannotJudge):
    """The server answered, with an error."""

    status = 0


def check_key(key: str) -> str:
    """The key without the space that pasting leaves around it."""
    key = key.strip()
    if len(key) > MAX_KEY or not (key.isascii() and key.isprintable()):
        raise CannotJudge(f"An API key is one line of at most {MAX_KEY} ASCII characters.")
    return key


def parse_url(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        address = httpx.URL(url.strip())
        if address.scheme in ("http", "https") and address.host and (address.port or 0) in range(2**16):
            return address
    raise CannotJudge("The model's URL is not valid. It looks like http://127.0.0.1:8070.")


def server_of(url: str) -> str:
    """The one spelling of a server's URL, which is what a key is saved for. It holds no secret."""
    address = parse_url(url)
    return f"{address.scheme}://{address.netloc.decode()}{_root(address)}"


def _root(address: httpx.URL) -> str:
    """People copy a URL with or without `/v1`."""
    return address.path.rstrip("/").removesuffix("/v1")


class Endpoint:
    """`seconds` gives the time that the next request may take in all."""

    def __init__(self, address: httpx.URL, key: str, seconds: Callable[[], float]) -> None:
        self._address, self._key, self._seconds = address.copy_with(fragment=None), check_key(key), seconds
        # The name goes into reports, so it carries no password.
        self.name = str(self._address.copy_with(username=None, password=None, query=None))

    def read(self, route: str, body: object = None, most: int = MAX_REPLY_BYTES) -> bytes:
        with self.open(route, body, most) as response:
            return response.read()

    @contextmanager
    def open(self, route: str, body: object = None, most: int = MAX_REPLY_BYTES) -> Iterator[Response]:
        url, seconds = self._address.copy_with(path=f"{_root(self._address)}/{route}"), self._seconds()
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        try:
            with exchange(url, body, seconds, headers, most) as reply:
                if not httpx.codes.is_success(reply.status):
                    raise self._refusal(reply.status, reply.read())
                yield reply
        except TimeoutError as error:
            raise self.failure(f"did not answer within {seconds:.3g} s") from error
        except ReplyTooLarge as error:
            raise self.failure(f"sent a reply of more than {most // 2**20} MiB") from error
        except (httpx.HTTPError, OSError, ValueError) as error:
            # Without its cause, which may quote a server that echoes the request.
            raise self.failure(f"did not answer: {self.quote(error)}") from None

    @contextmanager
    def expecting(self, lack: str) -> Iterator[None]:
        """Around the reading of a reply, which may have any shape."""
        try:
            yield
        except MALFORMED:
            raise self.failure(lack) from None

    def failure(self, what: str) -> CannotJudge:
        return CannotJudge(f"The model server at {self.name} {what}.")

    def overflow(self) -> Overflow:
        return Overflow(f"The text does not fit the context of the model at {self.name}.")

    def complaint(self, error: Any) -> CannotJudge:
        """For the `error` of a reply that began well."""
        words = self.quote(error.get("message") if isinstance(error, dict) else error)
        return self.overflow() if any(each in words for each in _OVERFLOW) else self.failure(f"failed: {words}")

    def quote(self, words: object) -> str:
        """A server's own words, as one short line without secrets."""
        text = str(words)
        for secret in filter(None, (self._key, self._address.password, self._address.query.decode())):
            text = text.replace(secret, "…")
        return "".join(filter(str.isprintable, " ".join(text.split())))[:MAX_TEXT].rstrip(".")

    def _refusal(self, status: int, content: bytes) -> CannotJudge:
        words = ""
        with suppress(*MALFORMED):
            error = json.loads(content)["error"]
            words = self.quote(error["message"] if isinstance(error, dict) else error)
        if any(each in words for each in _OVERFLOW):
            return self.overflow()
        if status == httpx.codes.UNAUTHORIZED:
            # Its words are left out, since some servers repeat a part of the key.
            words = "it does not accept the API key" if self._key else "it needs an API key"
        refusal = Refused(str(self.failure(f"answered with status {status}{': ' if words else ''}{words}")))
        refusal.status = status
        return refusal
