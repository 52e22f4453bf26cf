"""Model servers behind one URL."""

import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from typing import Any

from teliti_agent.hosting.child import TELITI
from teliti_agent.hosting.processes import free_ports
from teliti_verifiers.environment.progress import dying_with_parent


class Server:
    """`teliti serve` with that model, or else the scripted server."""

    def __init__(self, port: int, model: str | None) -> None:
        self.port = port
        scripted = [sys.executable, str(Path(__file__).with_name("scripted.py")), str(port)]
        self._command = [str(TELITI), "serve", f"--port={port}", f"--model={model}"] if model else scripted

    def start(self) -> None:
        self.process = subprocess.Popen(dying_with_parent(self._command, "KILL"), stdout=subprocess.PIPE)
        if not self.process.stdout.readline():
            raise RuntimeError(f"The model server ended with status {self.process.wait()}.")

    def kill(self) -> None:
        with self.process:
            self.process.kill()


class Front(ThreadingHTTPServer):
    """Round robin, passing over a server that is down. While `writing` is clear, free text waits here."""

    def __init__(self, servers: list[Server]) -> None:
        super().__init__(("127.0.0.1", 0), _Relay)
        self.url, self.servers = f"http://127.0.0.1:{self.server_port}", servers
        self.turns = {route: count() for route in (True, False)}
        self.served = Counter[int]()
        self.writing = threading.Event()
        self.writing.set()
        self.midway: set[object] = set()
        """The requests whose text has begun and not ended."""


class _Relay(BaseHTTPRequestHandler):
    server: Front

    def do_GET(self) -> None:
        body, front = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.server
        if streaming := b'"stream":true' in body.replace(b" ", b""):
            front.writing.wait()
        # Inference has its own turns, or the cheap requests between them could leave it all to one server.
        inference = self.path.endswith("completions")
        first = next(front.turns[inference]) % len(front.servers)
        for server in front.servers[first:] + front.servers[:first]:
            with suppress(OSError, HTTPException), closing(HTTPConnection("127.0.0.1", server.port)) as connection:
                connection.request(self.command, self.path, body or None)
                reply = connection.getresponse()
                front.served[server.port] += inference
                with suppress(OSError, HTTPException):
                    self.send_response(reply.status)
                    self.end_headers()
                    while piece := reply.read1():
                        self.wfile.write(piece)
                        front.midway |= {self} if streaming else set()
                front.midway.discard(self)
                return
        self.send_error(502)

    do_POST = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def two_servers(model: str | None) -> Iterator[Front]:
    with ExitStack() as stack:
        front = stack.enter_context(Front([Server(port, model) for port in free_ports(2)]))
        for server in front.servers:
            server.start()
            stack.callback(server.kill)
        threading.Thread(target=front.serve_forever, args=[0.05], daemon=True).start()
        stack.callback(front.shutdown)
        stack.callback(front.writing.set)
        yield front
