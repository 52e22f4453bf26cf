import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

PRACTICE = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[3] / "scripts/benchmarks/practice_site.py")))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with PRACTICE.open_site(tmp_path_factory.mktemp("site")) as opened:
        yield opened


@pytest.fixture(scope="session")
def write_shelf():
    return PRACTICE.write_shelf
