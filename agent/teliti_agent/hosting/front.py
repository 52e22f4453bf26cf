"""One port for a multi-worker Odoo, which serves the bus's websocket on a second one and expects a proxy."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

WEBSOCKET = (b"GET /websocket?", b"GET /websocket ")
IDLE_SECONDS = 30


class _Front(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 128
    http_port: int
    websocket_port: int


class _Relay(BaseRequestHandler):
    """Odoo's workers answer one request on each connection, so a connection's first line says where all of it goes."""

    server: _Front

    def handle(self) -> None:
        with suppress(OSError):
            self.request.settimeout(IDLE_SECONDS)
            start = b""
            while len(start) < len(WEBSOCKET[0]):
                if not (more := self.request.recv(2**16)):
                    return
                start += more
            self.request.settimeout(None)
            port = self.server.websocket_port if start.startswith(WEBSOCKET) else self.server.http_port
            with socket.create_connection(("127.0.0.1", port)) as odoo:
                for end in (odoo, self.request):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                odoo.sendall(start)
                (sending := threading.Thread(target=_pump, args=(self.request, odoo), daemon=True)).start()
                _pump(odoo, self.request)
                self.request.shutdown(socket.SHUT_RD)
                sending.join()


def _pump(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(2**16):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


@contextmanager
def open_front(port: int, http_port: int, websocket_port: int) -> Iterator[None]:
    with _Front(("127.0.0.1", port), _Relay) as front:
        front.http_port, front.websocket_port = http_port, websocket_port
        threading.Thread(target=front.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield
        finally:
            front.shutdown()
