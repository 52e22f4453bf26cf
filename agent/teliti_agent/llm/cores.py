"""The cores that this process is really allowed. Python, llama.cpp and BLAS all overlook a container's CPU quota."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

ROOT = Path("/")


def cores() -> int:
    """Those of its affinity, or as many as its CPU quota keeps busy."""
    return min([len(os.sched_getaffinity(0)), *map(math.ceil, _quotas())])


def physical_cores() -> int:
    """The same with hyperthreads counted once, for work that waits on memory or fills a core's vector units."""
    return min(cores(), len(set(map(_siblings, os.sched_getaffinity(0)))))


def limit_blas() -> None:
    """NumPy's BLAS reads this when it is imported. The user's own setting stands."""
    if "OMP_NUM_THREADS" not in os.environ:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", str(physical_cores()))


def _siblings(cpu: int) -> str:
    try:
        return (ROOT / f"sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list").read_text()
    except OSError:
        return str(cpu)


def _quotas() -> Iterator[float]:
    """In cores. cgroup v2 has one file and v1 two. No limit is `max` in the one, and -1 in the other."""
    for folder in _cgroups():
        for names in ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]:
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((folder / name).read_text().strip() for name in names).split())
                if quota > 0 < period:
                    yield quota / period


def _cgroups() -> Iterator[Path]:
    """The process's own and those above it, whose limits bind it too. A container sees its own at the top."""
    with suppress(OSError, ValueError):
        for line in (ROOT / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                own = PurePosixPath(path.lstrip("/"))
                yield from (ROOT / "sys/fs/cgroup" / controllers / each for each in (own, *own.parents))
