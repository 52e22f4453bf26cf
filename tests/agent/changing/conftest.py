import difflib
import shutil
from pathlib import Path

import pytest

from teliti_agent.changing import readback, rules
from teliti_agent.changing.changes import Change
from teliti_agent.changing.editing.editor import Editor
from teliti_agent.changing.mentions import Past
from teliti_agent.changing.outline import Outline
from teliti_agent.changing.reading import Reader
from teliti_agent.history.files import changed, read_files
from teliti_agent.judge import Judge
from teliti_agent.language import detect
from teliti_agent.llm.interface import Vote
from teliti_agent.questions import nobody

MODULES = Path(__file__).parents[3] / "fixtures/modules"


class Listening:
    """A model that leaves every doubt to memory, and keeps what it was shown."""

    name = "scripted"

    def __init__(self):
        self.shown = []

    def vote(self, prompt):
        self.shown.append(prompt.question)
        return Vote(dict.fromkeys(prompt.options, 1 / len(prompt.options)), 1)

    def close(self):
        pass


class Sample:
    """A copy of a sample module to change, and one to compare it with."""

    def __init__(self, name, folder, index):
        self.old, self.path = (shutil.copytree(MODULES / name, folder / side / name) for side in ("old", "new"))
        self.index = index

    def rewrite(self, file, old, new, before=False):
        """As the developer would. With `before`, it is part of the version before."""
        for folder in [self.path, *[self.old] * before]:
            assert old.encode() in (folder / file).read_bytes()
            (folder / file).write_bytes((folder / file).read_bytes().replace(old.encode(), new.encode()))

    def files(self):
        return read_files(self.path)

    def read(self, request, ask=nobody):
        judge = Judge(Listening(), ask, detect(request))
        editor = Editor(self.path, self.index, judge)
        changes = Reader(request, editor, Past([], lambda budget: ""), judge).read()
        rules.leave_usable(changes, editor.outline, judge)
        return [change.summary() for change in changes]

    def edit(self, kind, field, model="store.item", **more):
        """Make one change, and return the lines that it took out and put in."""
        self.change = Change(kind=kind, model=model, field=field, **more)
        editor = Editor(self.path, self.index, Judge(None, nobody, "en"))
        editor.apply(self.change)
        editor.bump_version()
        assert self.faults() == []
        old, new = read_files(self.old), self.files()
        files = [file for file in changed(old, new) if file != "__manifest__.py"]
        sides = ([side.get(file, b"").decode().split("\n") for side in (old, new)] for file in files)
        return [line for texts in sides for line in difflib.ndiff(*texts) if line[0] in "+-"]

    def faults(self):
        found = readback.check([self.change], Outline(self.old, self.index), Outline(self.path, self.index))
        return [finding.message for finding in found]


@pytest.fixture(autouse=True)
def _empty_memory(tmp_path, monkeypatch):
    monkeypatch.setenv("TELITI_DATA", str(tmp_path / "data"))


@pytest.fixture
def store(tmp_path, odoo):
    return Sample("store_room", tmp_path, odoo)


@pytest.fixture
def workshop(tmp_path, odoo):
    """In Indonesian, and in an older style of code."""
    return Sample("bengkel", tmp_path, odoo)


@pytest.fixture
def listening():
    return Listening()
