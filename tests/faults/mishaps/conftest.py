import hashlib
import json
import os
import shutil
import sys
import tarfile
import tempfile
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from subprocess import DEVNULL, PIPE

import numpy as np
import psutil
import pytest
from safetensors.numpy import save

from teliti_agent.memory import encoder
from teliti_verifiers.environment.cache import cache_dir
from teliti_verifiers.environment.odoo import odoo_source
from teliti_verifiers.index import Index
from teliti_verifiers.runtime.templates import template_for
from teliti_verifiers.runtime.trial import Stack

FIXTURES = Path(__file__).parents[3] / "fixtures"
TELITI = Path(sys.executable).with_name("teliti")


class Desk:
    """A user's folders, with a cache that starts empty, and the real command run in them."""

    def __init__(self, folder):
        self.folder = folder
        self.cache, self.tmp, self.out, self.data = (folder / name for name in ("cache", "tmp", "out", "data"))
        for each in self.cache, self.tmp, self.out, self.data:
            each.mkdir()
        self.module = shutil.copytree(FIXTURES / "modules/note_pad", folder / "addons/note_pad")
        self.spec = FIXTURES / "specs/office_assets.json"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        self.env |= {"TELITI_CACHE": str(self.cache), "TMPDIR": str(self.tmp), "TELITI_DATA": str(self.data)}
        self.env |= {"HF_HOME": str(folder / "hub"), "no_proxy": "127.0.0.1"}
        self._started = []

    def borrow(self, *patterns):
        """Link entries of the real cache into this one."""
        for entry in (entry for pattern in patterns for entry in cache_dir().glob(pattern) if entry.is_dir()):
            link = self.cache / entry.relative_to(cache_dir())
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(entry)

    def start(self, *arguments, program=(TELITI,)):
        # As at a terminal: it leads a process group, and does not inherit an ignored Ctrl-C.
        command = ["env", "--default-signal=INT", *program, *arguments]
        streams = {"stdin": DEVNULL, "stdout": PIPE, "stderr": PIPE, "text": True}
        self._started.append(psutil.Popen(list(map(str, command)), env=self.env, start_new_session=True, **streams))
        return self._started[-1]

    def finish(self, process):
        """Its status, and all that it printed."""
        output = "".join(reversed(process.communicate(timeout=900)))
        assert "Traceback" not in output and "internal error" not in output, output
        return process.wait(), output

    def run(self, *arguments, **options):
        return self.finish(self.start(*arguments, **options))

    def python(self, code):
        return self.run("-c", code, program=[sys.executable])

    def leftovers(self, family=()):
        """Temporary files, and processes that are of this family or work in these folders, once they have had time."""
        deadline = time.monotonic() + 30
        while (left := [*self.tmp.iterdir(), *self._running(family)]) and time.monotonic() < deadline:
            time.sleep(0.05)
        return left

    def _running(self, family):
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                ours = process in family or str(self.folder) in " ".join([*process.cmdline(), process.cwd()])
                if ours and process.status() != psutil.STATUS_ZOMBIE:
                    yield process

    def close(self):
        for process in self._started:
            with suppress(psutil.NoSuchProcess):
                process.kill()
                process.communicate()


@pytest.fixture
def desk():
    # Not under tmp_path, which is too long for a socket and closed to root's PostgreSQL.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        yield (desk := Desk(Path(folder)))
        desk.close()


@pytest.fixture(scope="session")
def template():
    """The real cache's template for `base`. With it, Odoo, its Python and the index are there to be borrowed."""
    assert "res.partner" in Index().models
    return template_for(Stack.set_up(), [])


@pytest.fixture
def warm(desk, template):
    desk.borrow("odoo-*", "index", "templates")
    return desk


class Downloads(BaseHTTPRequestHandler):
    """Serves `files` as the hub does. Each download meets the next of `faults`."""

    def do_HEAD(self):
        self._head(self.server.files[self.path.rpartition("/")[2]])

    def do_GET(self):
        if self.path.startswith("/api/"):
            listing = {"id": "some/model", "siblings": [{"rfilename": name} for name in self.server.files]}
            self._head(content := json.dumps(listing).encode())
            self.wfile.write(content)
            return
        content, fault = self.server.files[self.path.rpartition("/")[2]], next(self.server.faults, None)
        self.server.downloads += 1
        half = len(content) // 2
        if fault == "a web page":
            content = b"<html>Log in to use this network</html>"
        elif fault == "wrong bytes":
            content = content[:half] + bytes(byte ^ 255 for byte in content[half : half + 9]) + content[half + 9 :]
        elif fault == "half as if whole":
            content = content[:half]
        self._head(content)
        with suppress(ConnectionError):
            self.wfile.write(content[:half] if fault in ("cut off", "stalled") else content)
        if fault == "stalled":
            self.server.stalling.set()
            self.server.closing.wait()

    def _head(self, content):
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        large = len(content) > 10_000
        digest = hashlib.sha256(content) if large else hashlib.sha1(b"blob %d\0%s" % (len(content), content))
        self.send_header("ETag", f'"{digest.hexdigest()}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def files():
    """A small Odoo, with just the source of `base`, and an encoder and a model that are as small."""
    package = odoo_source().package
    with tempfile.TemporaryFile() as packed:
        with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
            for top in (*package.iterdir(), package / "addons/base"):
                for file in [top, *top.rglob("*")] if top.name != "addons" else ():
                    name = file.relative_to(package.parent)
                    if file.suffix in (".py", ".xml", ".csv", ".rng") and name.parts[3:4] != ("tests",):
                        archive.add(file, name)
        packed.seek(0)
        odoo = packed.read()
    encoder.load_encoder()
    return {
        "odoo.tar.gz": odoo,
        "sentencepiece.bpe.model": (cache_dir() / encoder.FOLDER / "sentencepiece.bpe.model").read_bytes(),
        "model.safetensors": save({"embeddings.word_embeddings.weight": np.ones((4, 384), np.float32)}),
        "small-Q4_K_M.gguf": b"GGUF" * 5000,
    }


@pytest.fixture
def server(desk, files):
    """The only place that the desk downloads Odoo and models from."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Downloads) as server:
        server.files, server.faults, server.downloads = files, iter(()), 0
        server.stalling, server.closing = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        desk.env |= {"HF_ENDPOINT": url, "TELITI_ODOO_ARCHIVE": f"{url}/odoo.tar.gz"}
        desk.env.pop("TELITI_ODOO", None)
        yield server
        server.closing.set()
        server.shutdown()
