"""One HTTP exchange with a model server, bounded in time and in size whatever the server does."""

import ipaddress
import queue
import socket
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import httpx


class ReplyTooLarge(Exception):
    pass


class Response(NamedTuple):
    status: int
    chunks: Iterator[bytes]

    def read(self) -> bytes:
        return b"".join(self.chunks)

    def lines(self) -> Iterator[bytes]:
        rest = b""
        for chunk in self.chunks:
            *whole, rest = (rest + chunk).split(b"\n")
            yield from whole
        yield rest


@contextmanager
def exchange(url: httpx.URL, body: object, timeout: float, headers: Mapping[str, str], most: int) -> Iterator[Response]:
    """POST `body` as JSON, or GET if it is None. Leaving hangs up, which tells a server to stop writing.

    Entering and reading raise `TimeoutError`, `ReplyTooLarge` past `most` bytes, or `httpx.HTTPError`.
    """
    deadline, left = time.monotonic() + timeout, threading.Event()
    arrived: queue.SimpleQueue[Any] = queue.SimpleQueue()
    sockets: list[socket.socket] = []

    def trace(event: str, info: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            if left.is_set():
                info["return_value"].close()
                raise TimeoutError
            # A duplicate, because TLS takes the original over.
            sockets.append(info["return_value"].get_extra_info("socket").dup())

    def work() -> None:
        try:
            size = 0
            for part in _send(url, body, timeout, headers, {"trace": trace}):
                if isinstance(part, bytes) and (size := size + len(part)) > most:
                    raise ReplyTooLarge
                arrived.put(part)
            arrived.put(None)
        except Exception as error:
            arrived.put(TimeoutError() if isinstance(error, httpx.TimeoutException) else error)

    def take() -> Any:
        try:
            part = arrived.get(timeout=max(deadline - time.monotonic(), 0))
        except queue.Empty:
            raise TimeoutError from None
        if isinstance(part, Exception):
            raise part
        return part

    # httpx limits each read, not their sum, so a server that drips bytes would hold the caller for ever.
    threading.Thread(target=work, name="teliti-model-request", daemon=True).start()
    try:
        yield Response(take(), iter(take, None))
    finally:
        left.set()
        for connection in sockets:
            with connection, suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _send(
    url: httpx.URL, body: object, timeout: float, headers: Mapping[str, str], extensions: dict[str, Any]
) -> Iterator[int | bytes]:
    """The status, and then the body in pieces. A redirect is not followed, so a key goes nowhere else."""
    # Reading the certificates takes longer than a vote's whole exchange, and plain HTTP has no use for them.
    client = httpx.Client(timeout=timeout, trust_env=not is_loopback(url.host), verify=url.scheme == "https")
    if url.userinfo:  # httpx logs each URL, with any password in it.
        client.auth, url = (url.username, url.password), url.copy_with(username=None, password=None)
    # Uncompressed, so that the cap holds for what is kept in memory.
    headers = {**headers, "Accept-Encoding": "identity"}
    method = "GET" if body is None else "POST"
    with client, client.stream(method, url, json=body, headers=headers, extensions=extensions) as response:
        yield response.status_code
        yield from response.iter_raw()
