import sys
import time
from pathlib import Path

import psutil
import pytest

# For the harness that the benchmarks use at full size.
sys.path.append(str(Path(__file__).parents[2] / "scripts/benchmarks"))


def _until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.05)
    return result


@pytest.fixture(scope="session")
def until():
    """Wait for a condition, and return its value."""
    return _until


@pytest.fixture(scope="session")
def ended():
    """Wait for a run to end, and return its fields."""

    def wait(user, run):
        domain = [("id", "=", run), ("state", "not in", ["queued", "running"])]
        return _until(lambda: user("teliti.run", "search_read", domain, []))[0]

    return wait


@pytest.fixture(scope="session")
def family():
    """Every process that an `up` has started."""
    return lambda up: psutil.Process(up.process.pid).children(recursive=True)
