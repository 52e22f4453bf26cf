"""llama-cpp-python, built into the cache on first use so that those who only verify never compile it."""

import hashlib
import importlib
import importlib.util
import os
import platform
import sys
from pathlib import Path
from types import ModuleType

from teliti_verifiers.environment.cache import provide, provided
from teliti_verifiers.environment.progress import run
from teliti_verifiers.environment.system import require

REQUIREMENTS = ("llama-cpp-python==0.3.38", "diskcache")


def cores() -> int:
    return len(os.sched_getaffinity(0))


def _build_name() -> str:
    # The build uses this CPU's vector instructions, so a cache shared between machines holds one for each.
    cpu = Path("/proc/cpuinfo").read_text().splitlines()
    flags = next((line for line in cpu if line.startswith(("flags", "Features"))), "")
    return "llama-" + hashlib.sha256(f"{REQUIREMENTS} {platform.machine()} {flags}".encode()).hexdigest()[:12]


def _build(folder: Path) -> None:
    require("c++", "g++")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", str(folder), *REQUIREMENTS]
    settings = {"CMAKE_ARGS": "-DLLAVA_BUILD=OFF", "CMAKE_BUILD_PARALLEL_LEVEL": str(cores())}
    run("Compiling llama.cpp (several minutes)", install, env={**settings, **os.environ})


def engine_location() -> Path | None:
    if spec := importlib.util.find_spec("llama_cpp"):
        return Path(str(spec.origin)).parent
    return provided(_build_name())


def load_engine() -> ModuleType:
    if not importlib.util.find_spec("llama_cpp"):
        sys.path.append(str(provide(_build_name(), _build)))
    return importlib.import_module("llama_cpp")
