"""The model that `teliti up` gives the addon: a server of the user's, or `teliti serve` as a child process."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from teliti_agent.hosting.processes import Part, open_processes
from teliti_agent.llm.choice import SERVER, provide_model
from teliti_agent.llm.engine import load_engine
from teliti_agent.llm.server import ServerModel

_TELITI = "from teliti_agent.cli.main import main; main()"


@dataclass
class Model:
    name: str
    url: str = ""
    part: Part | None = None

    def wait_until_warm(self) -> None:
        """`teliti serve` prints its URL when it is."""
        if self.part and self.part.process.stdout:
            self.url = self.part.process.stdout.readline().decode().strip()
            if not self.url:
                self.part.process.wait()
                raise self.part.failure("did not start")


@contextmanager
def start_model(choice: str | None) -> Iterator[Model]:
    """Returns while the model is still loading. A server of the user's is not contacted: it may start later."""
    if choice and SERVER.match(choice):
        yield Model(ServerModel(choice).name, choice)
        return
    # What is slow the first time is done here, where its progress shows.
    file = provide_model(choice)
    load_engine()
    command = [sys.executable, "-P", "-c", _TELITI, "serve", "--port=0", f"--model={choice or file.name}"]
    with tempfile.TemporaryFile() as log, open_processes() as processes:
        # A file without a name, so that nothing is left if Teliti is killed.
        path = Path(f"/proc/self/fd/{log.fileno()}")
        yield Model(
            file.name, part=processes.start("The model server", command, path, os.environ, stdout=subprocess.PIPE)
        )
