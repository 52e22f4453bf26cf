"""What an earlier release stored opens with today's code, and what a later one stored is left alone."""

import hashlib
import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from teliti_agent.changing.changes import Change
from teliti_agent.coding.spec import load_spec
from teliti_agent.deploying.journal import read_journal
from teliti_agent.history import History
from teliti_agent.library.index import Shard
from teliti_agent.library.passages import Passage
from teliti_agent.library.question import Query
from teliti_agent.library.ranking import search
from teliti_agent.memory.encoder import load_encoder
from teliti_agent.memory.lessons import Corrections, Lessons
from teliti_agent.questions import Question, nobody
from teliti_agent.releases import newer_addon
from teliti_verifiers import CannotJudge

FIXTURES = Path(__file__).parents[1] / "fixtures"
FIRST = FIXTURES / "stored/1"


@pytest.fixture
def data(tmp_path, monkeypatch):
    (folder := tmp_path / "data").mkdir()
    monkeypatch.setenv("TELITI_DATA", str(folder))
    return folder


def shelf_with(history, data):
    """A module, with that history at the place where format 1 keeps it."""
    (module := data.with_name("shelf")).mkdir()
    (module / "__manifest__.py").write_text("{}\n")
    (module / "book.py").write_text("title, required\n")
    key = hashlib.sha256(os.fsencode(module.resolve())).hexdigest()[:16]
    (store := data / f"modules.history/shelf-{key}/store.git").mkdir(parents=True)
    for command, stdin in (["init", "--bare"], b""), (["fast-import"], history):
        subprocess.run([shutil.which("git"), *command, "--quiet"], input=stdin, env={"GIT_DIR": store}, check=True)
    return module


@pytest.mark.parametrize("name", ["every_feature", "every_place", "every_type", "office_assets"])
def test_a_spec_opens_whole(name):
    stored = json.loads((file := FIXTURES / f"specs/{name}.json").read_bytes())
    assert stored["format"] == 1
    assert load_spec(file).model_dump(mode="json", exclude_unset=True) == stored


def test_lessons_still_answer(data):
    with closing(sqlite3.connect(data / "lessons.sqlite3")) as database:
        database.executescript((FIRST / "lessons.sql").read_text(encoding="utf-8"))
    ask = Corrections(Lessons(), nobody, "Modul paket: berat").ask
    assert ask(Question("What type is “berat”?", ("text", "number", "date"))) == "number"
    assert ask(Question("Is “berat” required?", ("yes", "no"))) == "no"
    Lessons().learn("repair", "cue", "answer", "a new one")
    assert [(each.id, each.kind) for each in Lessons().all()][2:] == [(3, "repair"), (4, "repair")]


def test_a_history_is_listed_and_taken_back(data):
    module = shelf_with((FIRST / "history.fast-import").read_bytes(), data)
    log = History(module).log()
    assert [step.command for step in log] == ["new", "change", "change", "undo"]
    assert log[2].request == "hide the title"
    assert [Change.model_validate(each).summary() for each in log[2].notes["changes"]] == [log[2].summary]
    assert History(module).undo() == ([log[1]], ["book.py"])
    assert (module / "book.py").read_text() == "title\n"


def test_a_later_history_is_refused(data):
    module = shelf_with((FIRST / "history.fast-import").read_bytes().replace(b'"format": 1', b'"format": 2'), data)
    with pytest.raises(CannotJudge, match="another release"):
        History(module).undo()
    assert (module / "book.py").read_text() == "title, required\n"


def test_a_deployments_journal_opens_and_a_later_one_is_refused(tmp_path):
    (file := tmp_path / ".teliti-deploy/journal.json").parent.mkdir()
    stored = json.loads(shutil.copy(FIRST / "journal.json", file).read_bytes())
    assert {"format": 1, **vars(read_journal(tmp_path))} == stored | {"addons": str(tmp_path)}
    file.write_text(json.dumps(stored | {"format": 2}))
    with pytest.raises(CannotJudge, match="another release"):
        read_journal(tmp_path)


def test_a_shard_is_searched_and_is_what_today_would_make():
    """If it is not, raise the index's FORMAT, so that documents are read again."""
    stored, encoder = Shard.unpack((FIRST / "shard.safetensors").read_bytes()), load_encoder()
    questions = "What is the limit for a petty cash payment?", "berapa jatah cuti?"
    assert [search(Query.of(question, encoder), [stored])[0].place for question in questions] == [0, 1]
    texts = "Satu pengeluaran kas kecil paling banyak Rp1.500.000.", "Employees earn 14 days of paid leave a year."
    for name, array in vars(Shard.of([Passage(1, "", text) for text in texts], encoder)).items():
        # Processors round a vector differently.
        np.testing.assert_allclose(array, vars(stored)[name], rtol=0, atol=int(name == "vectors"))


@pytest.mark.parametrize(
    ("stored", "refused"),
    [("", False), ("19.0.1.9.0", False), ("19.0.1.10.0", False), ("19.0.1.10.1", True), ("19.0.2.0.0", True)],
)
def test_only_a_higher_addon_is_refused(stored, refused):
    assert bool(newer_addon(stored, "19.0.1.10.0")) == refused
