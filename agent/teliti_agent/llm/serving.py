"""A local model behind the OpenAI-compatible protocol, on loopback."""

import json
import select
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from teliti_agent.llm.chat import Chat, complete, complete_in_pieces
from teliti_agent.llm.interface import BadPrompt
from teliti_agent.llm.local import LocalModel
from teliti_verifiers.errors import CannotJudge

MAX_BODY_BYTES = 2**17
MAX_QUEUE = 16
MAX_CONNECTIONS = 64
READ_SECONDS = 10

Body = TypeVar("Body", bound=BaseModel)


class Tokenizing(BaseModel):
    content: str


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class ModelServer(ThreadingHTTPServer):
    """It takes its port at once, so that a busy one is known before a model is fetched."""

    model: LocalModel
    request_queue_size = MAX_CONNECTIONS

    def __init__(self, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise CannotJudge(f"Cannot use port {port} ({error.strerror}): choose another with --port.") from error
        self.url = f"http://127.0.0.1:{self.server_port}"
        self._connections = threading.BoundedSemaphore(MAX_CONNECTIONS)
        self._queue = threading.BoundedSemaphore(MAX_QUEUE)
        self._turn = threading.Lock()

    def serve(self, model: LocalModel) -> None:
        self.model = model
        self.serve_forever(poll_interval=0.1)

    @contextmanager
    def turn(self) -> Iterator[None]:
        if not self._queue.acquire(blocking=False):
            raise Refusal(503, f"{MAX_QUEUE} requests are waiting for the model. Try again later.")
        try:
            with self._turn:
                yield
        finally:
            self._queue.release()

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self._connections.acquire(blocking=False)

    def finish_request(self, request: Any, client_address: Any) -> None:
        try:
            with suppress(ConnectionError):
                super().finish_request(request, client_address)
        finally:
            self._connections.release()


class _Handler(BaseHTTPRequestHandler):
    server: ModelServer
    timeout = READ_SECONDS
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        try:
            self._check_origin()
            self._route()
        except Refusal as refusal:
            self.send_error(refusal.status, str(refusal))
        except BadPrompt as error:
            self.send_error(400, str(error))
        except (ConnectionError, TimeoutError):
            raise
        except Exception as error:
            self.send_error(500, f"The model failed: {error}")

    do_POST = do_GET

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        kind = "invalid_request_error" if code < 500 else "server_error"
        self._send(code, {"error": {"code": code, "type": kind, "message": message or "Bad request"}})

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each request would say nothing that Teliti's own log does not."""

    def _check_origin(self) -> None:
        """A web page may reach loopback through the user's browser, which then names that page's host."""
        own = {f"{host}:{self.server.server_port}" for host in ("127.0.0.1", "localhost")}
        if self.headers.get("Host", "").lower() not in own:
            raise Refusal(403, f"This server answers only as {self.server.url}.")
        if self.headers.get("Origin") not in (None, *(f"http://{host}" for host in own)):
            raise Refusal(403, "This server does not answer web pages.")

    def _route(self) -> None:
        model = self.server.model
        match self.command, self.path.partition("?")[0]:
            case "GET", "/v1/models":
                listed = {"id": model.name, "object": "model", "created": 0, "owned_by": "teliti"}
                self._send(200, {"object": "list", "data": [listed]})
            case "POST", "/tokenize":
                self._send(200, {"tokens": model.tokenize(self._read(Tokenizing).content)})
            case "POST", "/v1/chat/completions":
                chat = self._read(Chat)
                with self.server.turn():
                    self._check_waiting()
                    if chat.stream:
                        self._stream(chat)
                    else:
                        self._send(200, complete(model, chat, self._check_waiting))
            case _:
                raise Refusal(404, "This server has GET /v1/models, POST /v1/chat/completions and POST /tokenize.")

    def _stream(self, chat: Chat) -> None:
        with closing(complete_in_pieces(self.server.model, chat)) as pieces:
            first = next(pieces)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for piece in chain([first], pieces):
                self.wfile.write(f"data: {json.dumps(piece)}\n\n".encode())
                self._check_waiting()
        self.wfile.write(b"data: [DONE]\n\n")

    def _read(self, shape: type[Body]) -> Body:
        length = self.headers.get("Content-Length", "")
        if not (length.isascii() and length.isdigit()):
            raise Refusal(411, "The request needs a Content-Length.")
        if len(length) > 9 or int(length) > MAX_BODY_BYTES:
            raise Refusal(413, f"A request may hold {MAX_BODY_BYTES // 1024} KiB.")
        try:
            return shape.model_validate_json(self.rfile.read(int(length)))
        except ValidationError as error:
            first = error.errors()[0]
            raise Refusal(400, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}.") from error

    def _check_waiting(self) -> None:
        """Spend no inference on a client that has hung up."""
        if select.select([self.connection], [], [], 0)[0] and not self.connection.recv(1, socket.MSG_PEEK):
            raise ConnectionAbortedError

    def _send(self, status: int, body: object) -> None:
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)
