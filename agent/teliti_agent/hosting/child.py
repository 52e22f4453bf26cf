"""`teliti up` as a child process, for tests and benchmarks."""

import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from teliti_agent.hosting.processes import free_port
from teliti_agent.hosting.rpc import Session
from teliti_verifiers.environment.progress import dying_with_parent

TELITI = Path(sys.executable).with_name("teliti")


class Up:
    """`with Up("--temporary", "--model=compact") as up:` enters when all is ready, and stops it on leaving."""

    def __init__(
        self,
        *options: str,
        database: str = "books",
        password: str = "correct-horse",
        env: Mapping[str, str] | None = None,
        port: int = 0,
    ) -> None:
        self.port, self.database, self.password = port or free_port(), database, password
        self.url = f"http://127.0.0.1:{self.port}"
        self.announced: dict[str, str] = {}
        self._errors = tempfile.TemporaryFile("a+")  # noqa: SIM115 (it is read after the process has ended)
        given = [f"--admin-password={password}"] if password else []
        command = [str(TELITI), "up", f"--port={self.port}", f"--database={database}", *given, *options]
        self.process = subprocess.Popen(
            dying_with_parent(command, "TERM"), env=env, stdout=subprocess.PIPE, stderr=self._errors, text=True
        )

    def __enter__(self) -> Self:
        assert self.process.stdout
        try:
            for line in self.process.stdout:
                key, _, value = line.strip().partition(" ")
                self.announced[key] = value.strip()
                if key == "Log":
                    return self
            raise RuntimeError(f"teliti up ended with status {self.process.wait()}:\n{self.errors}")
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *error: object) -> None:
        self.stop()

    @property
    def errors(self) -> str:
        """What it has written to standard error."""
        self._errors.seek(0)
        return self._errors.read()

    @property
    def log(self) -> str:
        """Odoo's warnings and errors."""
        return Path(self.announced["Log"]).read_text(errors="replace")

    def login(self, login: str = "admin", password: str | None = None) -> Session:
        return Session(self.url, self.database, login, self.password if password is None else password)

    def stop(self) -> int:
        self.process.terminate()
        return self.process.wait(120)
