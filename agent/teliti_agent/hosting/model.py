"""The model that `teliti up` gives the addon: a server of the user's, or `teliti serve` as a child process."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from teliti_agent.hosting.database import Database
from teliti_agent.hosting.processes import Part, open_processes
from teliti_agent.llm.choice import SERVER, api_key, provide_model
from teliti_agent.llm.endpoint import check_key, server_of
from teliti_agent.llm.engine import load_engine
from teliti_agent.llm.server import ServerModel

_TELITI = "from teliti_agent.cli.main import main; main()"
# What the last start was told and what it wrote, which is how a later one knows an administrator's change.
_LAST_START = "teliti.up_model"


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


def is_administrators(database: Database, choice: str | None) -> bool:
    """Whether the settings name a server that an administrator chose. Only a new `--model` overrules them."""
    url, last = database.parameter("teliti.model_url"), _last_start(database)
    return bool(url and last) and url != last.get("url") and choice in (None, last.get("choice"))


def enter_model(database: Database, model: Model, choice: str | None) -> None:
    """Put the model into the addon's settings, unless they hold the administrator's."""
    database.set_parameter("teliti.builtin_url", model.url if model.part else "")
    if choice and SERVER.match(choice) and (key := check_key(api_key())):
        database.set_key(server_of(choice), key)
    if not model.url:
        return
    url, _, name = model.url.partition("#")
    # On the same server as before, an administrator may have picked another model.
    if database.parameter("teliti.model_url") != url or _last_start(database).get("choice") != choice:
        database.set_parameter("teliti.model_url", url)
        database.set_parameter("teliti.model_name", unquote(name))
    database.set_parameter(_LAST_START, json.dumps({"version": 1, "choice": choice, "url": url}))


@contextmanager
def start_model(choice: str | None) -> Iterator[Model]:
    """Returns while the model is still loading. A server of the user's is not contacted: it may start later."""
    if choice and SERVER.match(choice):
        yield Model(ServerModel(choice, key=api_key()).name, choice)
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


def _last_start(database: Database) -> dict[str, object]:
    with suppress(ValueError, TypeError):
        return dict(json.loads(database.parameter(_LAST_START) or ""))
    return {}
