"""Real model servers on loopback, each with SmolLM2-135M on one thread. They speak their protocols, and no more."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import pytest

from teliti_agent.hosting.child import TELITI
from teliti_agent.hosting.processes import free_port, open_processes
from teliti_agent.llm.choice import provide_model
from teliti_verifiers.environment.cache import provide, provided
from teliti_verifiers.environment.progress import run

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def program(name, package):
    """Each gets an environment of its own, because Ollama crashes on llama.cpp's libraries."""
    if not (provided(f"server-{name}") or shutil.which("micromamba")):
        pytest.skip(f"micromamba is needed to install {name} from conda-forge")

    def install(folder):
        run(f"Installing {name}", ["micromamba", "create", "-y", "-p", folder / "env", "-c", "conda-forge", package])

    return provide(f"server-{name}", install) / "env/bin" / name


@contextmanager
def serving(command, port, folder, **variables):
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    with open_processes() as processes:
        part = processes.start("The server", [*one_core, *command], folder / "log", {**os.environ, **variables})
        for _ in range(1200):
            part.check()
            with suppress(httpx.TransportError):
                if httpx.get(f"http://127.0.0.1:{port}/v1/models", trust_env=False, verify=False).is_success:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(scope="module")
def tiny():
    return provide_model(TINY).path


@pytest.fixture(scope="module")
def teliti_serve(tiny, tmp_path_factory):
    port = free_port()
    with serving([TELITI, "serve", f"--port={port}", f"--model={tiny}"], port, tmp_path_factory.mktemp("serve")) as url:
        yield url


@pytest.fixture(scope="module")
def llama_server(tiny, tmp_path_factory):
    """Its key is `open-sesame`."""
    port, command = free_port(), [program("llama-server", "llama.cpp=*=cpu*"), "--model", tiny, "--offline"]
    command += f"--port {port} --ctx-size 2048 --threads 1 --parallel 1 --cache-ram 64 --api-key open-sesame".split()
    with serving(command, port, tmp_path_factory.mktemp("llama")) as url:
        yield url


@pytest.fixture(scope="module")
def llama_router(tiny, tmp_path_factory):
    """A llama-server with the models `first` and `second`."""
    port, folder = free_port(), tmp_path_factory.mktemp("router")
    for name in ("first", "second"):
        (folder / f"{name}.gguf").symlink_to(tiny)
    command = [program("llama-server", "llama.cpp=*=cpu*"), "--models-dir", folder, "--offline"]
    command += f"--port {port} --ctx-size 2048 --threads 1 --parallel 1".split()
    with serving(command, port, folder, HOME=str(folder), HF_HOME=str(folder), LLAMA_CACHE=str(folder / "c")) as url:
        yield url


@pytest.fixture(scope="module")
def ollama(tiny, tmp_path_factory):
    """With the models `first` and `second`, made from the file. It contacts no registry."""
    port, folder, command = free_port(), tmp_path_factory.mktemp("ollama"), program("ollama", "ollama=*=cpu*")
    variables = {"HOME": str(folder), "OLLAMA_MODELS": str(folder / "models"), "OLLAMA_NO_CLOUD": "1"}
    variables["OLLAMA_HOST"] = f"127.0.0.1:{port}"
    (folder / "Modelfile").write_text(f"FROM {tiny}\nPARAMETER num_thread 1\n")
    with serving([command, "serve"], port, folder, **variables) as url:
        for arguments in (["create", "first"], ["cp", "first", "second"]):
            subprocess.run([command, *arguments], cwd=folder, env=variables, check=True, capture_output=True)
        yield url
