import shutil
from pathlib import Path

import pytest

from teliti_verifiers import verify
from teliti_verifiers.chain import STATIC_STAGES

MODULES = Path(__file__).parents[2] / "fixtures/modules"


class Sample:
    """A copy of a sample module, to edit and to verify."""

    def __init__(self, name, folder):
        self.path = shutil.copytree(MODULES / name, folder / name)

    def read(self, file):
        return (self.path / file).read_bytes().decode()

    def edit(self, file, old, new):
        """An ellipsis in `new` stands for `old`. With no `old`, it writes the file."""
        text = self.read(file) if old else ""
        assert old in text
        (self.path / file).parent.mkdir(parents=True, exist_ok=True)
        (self.path / file).write_bytes(text.replace(old, new.replace("…", old), 1).encode())
        return self

    def show(self, rule, text):
        """Put a rule's bad or good example in."""
        if rule.before is not None:
            return self.edit(rule.file, rule.before, f"{text}\n…")
        return self.edit(rule.file, rule.good if rule.at is None else rule.at, text)

    def verify(self, stages=STATIC_STAGES, **more):
        return verify(self.path, stages=stages, **more)


@pytest.fixture
def tool_rental(tmp_path):
    return Sample("tool_rental", tmp_path)


@pytest.fixture
def note_pad(tmp_path):
    return Sample("note_pad", tmp_path)
