import shutil
from functools import partial
from pathlib import Path

import pytest

from teliti_agent.fixing.run import Setup, fix_module
from teliti_agent.history.files import read_files
from teliti_verifiers import verify
from teliti_verifiers.chain import STATIC_STAGES

MODULES = Path(__file__).parents[3] / "fixtures/modules"


class Patient:
    """A copy of a sample module, to break and to repair."""

    def __init__(self, name, folder):
        self.path = shutil.copytree(MODULES / name, folder / Path(name).name)

    def files(self):
        return read_files(self.path)

    def read(self, file):
        return (self.path / file).read_bytes().decode()

    def edit(self, file, old, new):
        """An ellipsis in `new` stands for `old`."""
        assert old in self.read(file)
        (self.path / file).write_bytes(self.read(file).replace(old, new.replace("…", old), 1).encode())
        return self

    def fix(self, model=None, **more):
        """With the static stages for a judge, unless `verify` names another."""
        setup = {"verify": partial(verify, stages=STATIC_STAGES), "open_model": model and (lambda _: model)}
        return fix_module(self.path, Setup(**setup | more))


@pytest.fixture(autouse=True)
def _empty_memory(tmp_path, monkeypatch):
    monkeypatch.setenv("TELITI_DATA", str(tmp_path / "data"))


@pytest.fixture
def patient(tmp_path):
    return lambda name, folder="addons": Patient(name, tmp_path / folder)


@pytest.fixture
def pad(patient):
    return patient("note_pad")
