"""One page of Chromium, driven through DevTools' pipe. It runs beside Odoo, so the sandbox holds both."""

import json
import os
import select
import subprocess
import tempfile
import time
from itertools import count
from typing import Any

WIDTH, HEIGHT = 1440, 900
ANSWER_SECONDS = 120
# Chromium reads commands from descriptor 3, and answers on 4.
_PIPE = 'exec "$@" 3<&0 4>&1 </dev/null >&2'
_SWITCHES = (
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # Its own cannot start inside Teliti's.
    "--disable-gpu",
    "--disable-extensions",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-first-run",
    "--hide-scrollbars",
    "--force-prefers-reduced-motion",
    # With --no-sandbox on Teliti's side, this is all that keeps a page from the network.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
)


class PageStopped(Exception):
    """It crashed or hangs, which its own scripts can cause."""


class Chromium:
    def __init__(self, program: str) -> None:
        profile = f"--user-data-dir={tempfile.mkdtemp(prefix='chromium-')}"
        command = ["/bin/sh", "-c", _PIPE, "sh", program, *_SWITCHES, profile, "about:blank"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self._numbers, self._unread = count(1), b""
        self._session: dict[str, str] = {}
        page = self.send("Target.createTarget", url="about:blank")["targetId"]
        self._session = {"sessionId": self.send("Target.attachToTarget", targetId=page, flatten=True)["sessionId"]}
        self.send("Page.enable")
        self.send("Emulation.setDeviceMetricsOverride", width=WIDTH, height=HEIGHT, deviceScaleFactor=1, mobile=False)

    def send(self, method: str, **params: object) -> dict[str, Any]:
        """Raises `RuntimeError` if Chromium refuses, as it does when the page is left meanwhile."""
        number, deadline = self._post(method, params), time.monotonic() + ANSWER_SECONDS
        while (message := self._receive(deadline)).get("id") != number:
            if message.get("method") == "Page.javascriptDialogOpening":  # An alert() stops the page until then.
                self._post("Page.handleJavaScriptDialog", {"accept": True})
            elif message.get("method") == "Inspector.targetCrashed":
                raise PageStopped("the page crashed")
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']['message']}")
        return dict(message["result"])

    def call(self, function: str, *arguments: object) -> Any:
        """Call a function of the page, and wait for its promise."""
        expression = f"{function}(...{json.dumps(arguments)})"
        answer = self.send("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{function}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def _post(self, method: str, params: dict[str, object]) -> int:
        assert self._process.stdin
        message = {"id": (number := next(self._numbers)), "method": method, "params": params, **self._session}
        try:
            self._process.stdin.write(json.dumps(message).encode() + b"\0")
        except BrokenPipeError as error:
            raise ConnectionError("Chromium ended") from error
        return number

    def _receive(self, deadline: float) -> dict[str, Any]:
        assert self._process.stdout
        while b"\0" not in self._unread:
            if not select.select([self._process.stdout], [], [], max(0, deadline - time.monotonic()))[0]:
                raise PageStopped(f"the page did not answer in {ANSWER_SECONDS} s")
            if not (more := os.read(self._process.stdout.fileno(), 2**20)):
                raise ConnectionError("Chromium ended")
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return dict(json.loads(message))
