"""One HTTP exchange with a model server, bounded in time and in size whatever the server does."""

import ipaddress
import socket
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import httpx

MAX_REPLY_BYTES = 2**20


class ReplyTooLarge(Exception):
    pass


def exchange(url: httpx.URL, body: object, timeout: float) -> tuple[int, bytes]:
    """POST `body` as JSON, or GET if it is None. Raises `TimeoutError`, `ReplyTooLarge` or `httpx.HTTPError`."""
    reply: Future[tuple[int, bytes]] = Future()
    sockets: list[socket.socket] = []

    def trace(event: str, info: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            if reply.cancelled():
                info["return_value"].close()
                raise TimeoutError
            # A duplicate, because TLS takes the original over.
            sockets.append(info["return_value"].get_extra_info("socket").dup())

    def work() -> None:
        with suppress(Exception):  # The caller has given up, and cancelled the reply.
            try:
                reply.set_result(_send(url, body, timeout, {"trace": trace}))
            except httpx.TimeoutException:
                reply.set_exception(TimeoutError())
            except Exception as error:
                reply.set_exception(error)

    # httpx limits each read, not their sum, so a server that drips bytes would hold the caller for ever.
    threading.Thread(target=work, name="teliti-model-request", daemon=True).start()
    try:
        return reply.result(timeout)
    finally:
        reply.cancel()
        for connection in sockets:
            with connection, suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _send(url: httpx.URL, body: object, timeout: float, extensions: dict[str, Any]) -> tuple[int, bytes]:
    # Reading the certificates takes longer than a vote's whole exchange, and plain HTTP has no use for them.
    client = httpx.Client(timeout=timeout, trust_env=not is_loopback(url.host), verify=url.scheme == "https")
    if url.userinfo:  # httpx logs each URL, with any password in it.
        client.auth, url = (url.username, url.password), url.copy_with(username=None, password=None)
    # Uncompressed, so that the cap holds for what is kept in memory.
    headers = {"Accept-Encoding": "identity"}
    method, content = "GET" if body is None else "POST", bytearray()
    with client, client.stream(method, url, json=body, headers=headers, extensions=extensions) as response:
        for chunk in response.iter_raw():
            content += chunk
            if len(content) > MAX_REPLY_BYTES:
                raise ReplyTooLarge
    return response.status_code, bytes(content)
