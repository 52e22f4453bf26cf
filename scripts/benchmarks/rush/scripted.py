"""A model server that abstains from votes, and slowly writes one sentence. scripted.py PORT prints its URL."""

import json
import re
import sys
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

TEXT = "Dear customer, this invoice is still open, and we would be glad to receive your payment soon."
WORD_SECONDS = 0.1
USAGE = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}


class Scripted(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self._send({"data": [{"id": "scripted", "owned_by": "teliti"}]})

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/tokenize":
            self._send({"tokens": [0] * len(body["content"].split())})
        elif body.get("stream"):
            with suppress(ConnectionError):
                self._stream()
        else:
            options = map(json.loads, re.findall(r'"(?:[^"\\]|\\.)*"', body["grammar"]))
            rivals = [{"token": option, "logprob": -3} for option in options]
            written = {"content": [{**rivals[0], "top_logprobs": rivals}]}
            self._send({"choices": [{"message": {"content": rivals[0]["token"]}, "logprobs": written}], "usage": USAGE})

    def _stream(self) -> None:
        self._send()
        words = [{"delta": {"content": f"{word} "}} for word in TEXT.split()]
        for choice in [*words, {"delta": {}, "finish_reason": "stop"}]:
            time.sleep(WORD_SECONDS)
            self.wfile.write(f"data: {json.dumps({'choices': [choice], 'usage': USAGE})}\n\n".encode())

    def _send(self, body: object = None) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() if body else b"")

    def log_message(self, format: str, *args: Any) -> None:
        pass


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Scripted) as server:
        print(f"http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()
