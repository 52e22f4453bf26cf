"""llama-cpp-python, built into the cache on first use so that those who only verify never compile it."""

import hashlib
import importlib
import importlib.util
import os
import platform
import re
import shutil
import sys
from pathlib import Path
from types import ModuleType

from teliti_agent.llm.cores import cores, physical_cores
from teliti_verifiers.environment.cache import provide, provided
from teliti_verifiers.environment.progress import run
from teliti_verifiers.environment.system import require
from teliti_verifiers.errors import CannotJudge

REQUIREMENTS = ("llama-cpp-python==0.3.38", "diskcache")
# llama.cpp's backends, each with its toolkit's compiler and its driver's device. Without a driver, one does not load.
GPUS = {"CUDA": ("nvcc", Path("/dev/nvidiactl")), "HIP": ("hipcc", Path("/dev/kfd"))}
# How often a thread looks for the others before it sleeps. With OpenMP's 300,000, it spins away the turn that
# they need whenever Odoo is busy on the same cores.
SPINS = 1000
# As /proc/cpuinfo names them, and as llama.cpp does.
_VECTORS = {"avx": "AVX", "avx2": "AVX2", "avx512f": "AVX512", "asimd": "NEON", "asimddp": "DOTPROD"}


def engine_location() -> Path | None:
    if spec := importlib.util.find_spec("llama_cpp"):
        return Path(str(spec.origin)).parent
    return provided(_build_name())


def load_engine() -> ModuleType:
    folder = engine_location() or provide(_build_name(), _build)
    if not importlib.util.find_spec("llama_cpp"):
        sys.path.append(str(folder))
    # OpenMP reads this once, when it is loaded.
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", str(SPINS))
    try:
        return importlib.import_module("llama_cpp")
    except (ImportError, OSError, RuntimeError) as error:
        raise CannotJudge(f"llama.cpp in {folder} does not load ({error}). Remove it.") from error


def describe_engine() -> str:
    """What llama.cpp says that it uses here."""
    engine = load_engine()
    engine._logger.set_verbose(False)
    features = re.findall(r"\b((?:AVX|AMX|FMA|NEON|DOTPROD|SVE)\w*) = 1", engine.llama_print_system_info().decode())
    flags = _cpu_flags().split()
    unused = [name for flag, name in _VECTORS.items() if flag in flags and name not in features]
    vectors = " ".join(features) or "no vector instructions"
    lack = f" (built without this CPU's {' '.join(unused)})" if unused else ""
    gpu = "offloads to the GPU" if engine.llama_supports_gpu_offload() else "no GPU"
    return f"{engine.__version__}, {vectors}{lack}, threads: {cores()} to read and {physical_cores()} to write, {gpu}"


def _cpu_flags() -> str:
    cpu = Path("/proc/cpuinfo").read_text().splitlines()
    return next((line for line in cpu if line.startswith(("flags", "Features"))), "")


def _gpu_backend() -> str:
    return next((name for name, (compiler, device) in GPUS.items() if device.exists() and shutil.which(compiler)), "")


def _build_name() -> str:
    # The build uses this CPU's vector instructions, so a cache shared between machines holds one for each.
    machine = f"{REQUIREMENTS} {platform.machine()} {_cpu_flags()}{_gpu_backend()}"
    return "llama-" + hashlib.sha256(machine.encode()).hexdigest()[:12]


def _build(folder: Path) -> None:
    require("c++", "g++")
    if backend := _gpu_backend():
        try:
            # pip would take the wheel of an earlier build, whatever that was for.
            return _compile(folder, f"for {backend} (up to an hour)", f" -DGGML_{backend}=ON", "--no-cache-dir")
        except CannotJudge as error:
            print(f"{error}. The model will run on the CPU.", file=sys.stderr)
    return _compile(folder, "(several minutes)")


def _compile(folder: Path, note: str, flags: str = "", *options: str) -> None:
    install = [sys.executable, "-m", "pip", "install", "--no-deps", *options, "--target", str(folder), *REQUIREMENTS]
    settings = {"CMAKE_ARGS": f"-DLLAVA_BUILD=OFF{flags}", "CMAKE_BUILD_PARALLEL_LEVEL": str(cores())}
    run(f"Compiling llama.cpp {note}", install, env={**settings, **os.environ})
