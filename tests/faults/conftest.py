"""TELITI_FAULTS=full, which `scripts/bench mishaps` and `properties` set, runs these tests at their full size."""

import os

import pytest

FULL_SIZE = os.environ.get("TELITI_FAULTS") == "full"


def pytest_configure(config):
    config.addinivalue_line("markers", "full_size: left to scripts/bench, since it takes long")


def pytest_runtest_setup(item):
    if item.get_closest_marker("full_size") and not FULL_SIZE:
        pytest.skip("only with TELITI_FAULTS=full")


@pytest.fixture(scope="session")
def full_size():
    return FULL_SIZE
