"""Caps on a run as a whole. The kernel's own are per process, which a fork would multiply."""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

import psutil

from teliti_verifiers.environment.progress import kill_group
from teliti_verifiers.environment.sandbox import Process

Limit = Literal["time", "memory", "disk"]

MEMORY = 2 * 2**30
DISK = 2 * 2**30
# The guest ends itself on time, counted from when Odoo is imported, and says where it was stuck. This is if it cannot.
_GRACE = 15


def watch(
    odoo: Process, database: Process, folder: Path, timeout: float, meanwhile: Callable[[], None] = lambda: None
) -> Limit | None:
    """Wait for Odoo to end, or end it and name the limit that it exceeded. A `timeout` of 0 is none."""
    started = measured = time.monotonic()
    exceeded: Limit | None = None
    while not exceeded:
        with suppress(subprocess.TimeoutExpired):
            odoo.wait(0.1)
            return None
        meanwhile()
        now = time.monotonic()
        if timeout and now > started + timeout + _GRACE:
            exceeded = "time"
        elif _memory(odoo) + _memory(database) > MEMORY:
            exceeded = "memory"
        elif now > measured + 3:
            measured = now
            exceeded = "disk" if _disk(folder) > DISK else None
    kill_group(odoo)
    return exceeded


def _memory(top: Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for process in [parent := psutil.Process(top.pid), *parent.children(recursive=True)]:
            with suppress(psutil.Error):
                memory = process.memory_info()
                total += memory.rss - getattr(memory, "shared", 0)
    return total


def _disk(folder: Path) -> int:
    kibibytes = subprocess.run(["du", "-sk", folder], capture_output=True).stdout.split()
    return int(kibibytes[0]) * 1024 if kibibytes else 0
