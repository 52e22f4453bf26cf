"""The cores, the vector instructions and the GPU."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from teliti_agent.llm import choice, cores, engine
from teliti_verifiers import CannotJudge

V1 = "4:memory:/other\n3:cpu,cpuacct:/docker/abc\n0::/\n"


def v1(quota):
    return {"cpu,cpuacct/cpu.cfs_quota_us": f"{quota}\n", "cpu,cpuacct/cpu.cfs_period_us": "100000\n"}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Its process may run on eight hyperthreads. Returns what writes its files."""

    def write(folder, files):
        for name, text in files.items():
            (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / name).write_text(text)

    monkeypatch.setattr(cores, "ROOT", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(8)))
    write("sys/devices/system/cpu", {f"cpu{n}/topology/thread_siblings_list": f"{n % 4},{n % 4 + 4}" for n in range(8)})
    return write


@pytest.mark.parametrize(
    ("cgroup", "files", "counts"),
    [
        ("", {}, (8, 4)),
        ("0::/\n", {"cpu.max": "max 100000\n"}, (8, 4)),
        ("0::/\n", {"cpu.max": "150000 100000\n"}, (2, 2)),
        ("0::/\n", {"cpu.max": "1000 100000\n"}, (1, 1)),
        ("0::/\n", {"cpu.max": "3200000 100000\n"}, (8, 4)),
        ("0::/\n", {"cpu.max": "nonsense"}, (8, 4)),
        ("0::/a/b\n", {"a/b/cpu.max": "700000 100000", "a/cpu.max": "600000 100000", "c/cpu.max": "1 1"}, (6, 4)),
        (V1, v1(300000), (3, 3)),
        (V1, v1(-1), (8, 4)),
    ],
)
def test_a_quota_limits_the_cores(machine, cgroup, files, counts):
    machine("proc/self", {"cgroup": cgroup})
    machine("sys/fs/cgroup", files)
    assert (cores.cores(), cores.physical_cores()) == counts


def test_only_the_cores_of_the_affinity_count(machine, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {0, 4, 1})
    assert (cores.cores(), cores.physical_cores()) == (3, 2)


@pytest.mark.parametrize(
    ("given", "threads"), [({}, "4"), ({"OPENBLAS_NUM_THREADS": "7"}, "7"), ({"OMP_NUM_THREADS": "7"}, None)]
)
def test_blas_takes_the_physical_cores_unless_the_user_says(machine, monkeypatch, given, threads):
    monkeypatch.setattr(os, "environ", dict(given))
    cores.limit_blas()
    assert os.environ.get("OPENBLAS_NUM_THREADS") == threads


def test_openmp_spins_only_briefly():
    code = "from teliti_agent.llm.engine import load_engine; load_engine()"
    env = {name: value for name, value in os.environ.items() if "OMP_" not in name} | {"OMP_DISPLAY_ENV": "verbose"}
    shown = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True).stderr
    assert f"GOMP_SPINCOUNT = '{engine.SPINS}'" in shown


def test_the_doctor_says_what_llama_cpp_uses(monkeypatch):
    engine.load_engine()
    monkeypatch.setenv("TELITI_MODEL", "compact")
    row = choice.diagnose()[0]
    assert row[:2] == ("llama.cpp", "ready") and "built without" not in row.detail
    assert bool(re.search(r"\bAVX2\b", row.detail)) == ("avx2" in Path("/proc/cpuinfo").read_text().split())
    assert f"threads: {cores.cores()} to read" in row.detail and "GPU" in row.detail


def test_the_doctor_names_the_instructions_that_a_build_lacks(monkeypatch):
    monkeypatch.setattr(engine.load_engine(), "llama_print_system_info", lambda: b"CPU : SSE3 = 1 | AVX = 1 | ")
    monkeypatch.setattr(engine, "_cpu_flags", lambda: "flags : avx avx2")
    assert ", AVX (built without this CPU's AVX2)," in engine.describe_engine()


@pytest.mark.parametrize(
    ("compiler", "device", "compiles", "builds"),
    [
        ("sh", ".", True, ["CUDA"]),
        ("sh", ".", False, ["CUDA", "CPU"]),
        ("sh", "no-driver", True, ["CPU"]),
        ("no-toolkit", ".", True, ["CPU"]),
    ],
)
def test_it_builds_for_a_gpu_that_has_a_toolkit_and_a_driver(tmp_path, monkeypatch, compiler, device, compiles, builds):
    tried = []

    def run(description, command, env):
        tried.append("CUDA" if "-DGGML_CUDA=ON" in env["CMAKE_ARGS"] and "--no-cache-dir" in command else "CPU")
        if tried[-1] == "CUDA" and not compiles:
            raise CannotJudge("It failed")

    monkeypatch.delenv("CMAKE_ARGS", raising=False)
    monkeypatch.setattr(engine, "run", run)
    monkeypatch.setattr(engine, "require", lambda *names: None)
    monkeypatch.setattr(engine, "GPUS", {})
    plain = engine._build_name()
    monkeypatch.setattr(engine, "GPUS", {"CUDA": (compiler, tmp_path / device)})
    engine._build(tmp_path)
    assert (tried, engine._build_name() == plain) == (builds, builds == ["CPU"])
