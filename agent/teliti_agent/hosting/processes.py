"""Child processes that all end with Teliti, along with their own children, however Teliti ends."""

import socket
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from teliti_verifiers.environment.progress import Command, last_error
from teliti_verifiers.environment.sandbox import Process
from teliti_verifiers.errors import CannotJudge

STOP_SECONDS = 10
# Its input closes when Teliti ends, even by SIGKILL. It then kills its process group, which the parts have joined.
_JANITOR = "read _; kill -KILL 0"


@dataclass(frozen=True)
class Part:
    name: str
    process: Process
    log: Path

    def check(self) -> None:
        if self.process.poll() is not None:
            raise self.failure("stopped")

    def failure(self, what: str) -> CannotJudge:
        status = self.process.returncode
        with self.log.open("rb") as log:
            log.seek(max(0, self.log.stat().st_size - 2**14))
            said = last_error(log.read().decode(errors="replace")).removeprefix("teliti: ")
        reason = f"killed by signal {-status}" if status and status < 0 else said or f"exit status {status}"
        return CannotJudge(f"{self.name} {what}: {reason}")


class Processes:
    def __init__(self, group: int) -> None:
        self._group = group
        self._parts: list[Part] = []

    def start(self, name: str, command: Command, log: Path, env: Mapping[str, str], **streams: Any) -> Part:
        with log.open("ab") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output, **streams}
            process = subprocess.Popen(command, env=env, process_group=self._group, **streams)
        self._parts.append(part := Part(name, process, log))
        return part

    def stop(self) -> None:
        for part in self._parts:
            part.process.terminate()
        for part in self._parts:
            with suppress(subprocess.TimeoutExpired):
                part.process.wait(STOP_SECONDS)


@contextmanager
def open_processes() -> Iterator[Processes]:
    """In a process group of their own, so that Ctrl-C reaches only Teliti, which stops them in order."""
    with subprocess.Popen(["/bin/sh", "-c", _JANITOR], stdin=subprocess.PIPE, process_group=0) as janitor:
        processes = Processes(janitor.pid)
        try:
            yield processes
        finally:
            processes.stop()


def reserve_port(port: int = 0) -> socket.socket:
    """Hold a port of loopback, or any free one, until the socket is closed."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = "may not be used by this user" if isinstance(error, PermissionError) else "is in use"
        raise CannotJudge(f"Port {port} {reason}: choose another with --port.") from error


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        return [held.enter_context(reserve_port()).getsockname()[1] for _ in range(count)]


def free_port() -> int:
    return free_ports(1)[0]
