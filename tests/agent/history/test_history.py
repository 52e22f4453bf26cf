import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from teliti_agent.cli.main import teliti
from teliti_agent.history import History, delivery
from teliti_agent.history.files import read_files
from teliti_agent.rules import Refusal
from teliti_verifiers import CannotJudge

LINES = "".join(f"line {number}\n" for number in range(20))
KILLED_WHILE_DELIVERING = """
import os, sys
from pathlib import Path
from teliti_agent.history import History, delivery
put, done = delivery.put, []
def dying(*arguments):
    if done:
        os.kill(os.getpid(), 9)
    done.append(put(*arguments))
delivery.put = dying
with History(Path(sys.argv[1])).run("fix") as workshop:
    for name in ("a.py", "b.py"):
        (workshop.folder / name).write_text("new")
    workshop.deliver()
"""


@pytest.fixture
def module(tmp_path):
    folder = tmp_path / "shelf"
    folder.mkdir()
    for name, text in {"__manifest__.py": "{}", "a.py": LINES, "b.py": "b\n"}.items():
        (folder / name).write_text(text)
    return folder


def change(module, request="", **texts):
    with History(module).run("change", request) as workshop:
        for name, text in texts.items():
            (workshop.folder / f"{name}.py").write_text(text)
            workshop.checkpoint(f"Write {name}")
        return workshop.deliver()


def command(*arguments):
    done = CliRunner().invoke(teliti, list(map(str, arguments)), standalone_mode=False, catch_exceptions=False)
    return done.return_value, done.stdout


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_a_delivered_run_reaches_the_module(module):
    before = read_files(module)
    with History(module).run("fix") as workshop:
        (workshop.folder / "a.py").write_text("one")
        workshop.checkpoint("One")
        (workshop.folder / "c.py").write_text("two")
        workshop.roll_back()
        assert workshop.files() == before | {"a.py": b"one"}
        workshop.roll_back(1)
        assert workshop.files() == before
        (workshop.folder / "a.py").write_text("three")
        workshop.checkpoint("Three")
    assert read_files(module) == before
    assert History(module).runs() == History(module).interrupted() == []


def test_the_users_git_has_no_say_and_is_not_touched(module, tmp_path, monkeypatch):
    git = ["git", "-C", module, "-c", "user.name=x", "-c", "user.email=x@example.com"]
    for arguments in (["init", "-q"], ["add", "b.py"], ["commit", "-qm", "b"], ["add", "a.py"]):
        subprocess.run([*git, *arguments], check=True)
    (tmp_path / ".gitconfig").write_text("[core]\nautocrlf = true\n[diff]\nnoprefix = true\n[broken")
    odd = {".gitignore": b"*", ".gitattributes": b"* text eol=lf -diff", 'a "b"\n\udcff.bin': b"\0\r\n$Id$\xff"}
    for name, content in odd.items():
        (module / name).write_bytes(content)
    (module / "b.py").write_bytes(b"b\r\n")
    (module / "b.py").chmod(0o750)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_DIR", str(module / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(module / ".git/index"))
    before = everything(module)
    change(module, b="c\n")
    assert everything(module) == before | {module / "b.py": b"c\n"}
    assert "--- a/b.py\n+++ b/b.py\n@@ -1 +1 @@\n-b\n+c\n" in command("diff", module)[1]
    History(module).undo()
    assert everything(module) == before
    assert (module / "b.py").stat().st_mode & 0o777 == 0o750


def test_no_link_leads_from_the_copy_to_the_users_files(module, tmp_path):
    (tmp_path / "outside").write_text("mine")
    (module / "out.py").symlink_to(tmp_path / "outside")
    (module / "in.py").symlink_to(module / "b.py")
    with History(module).run("fix") as workshop:
        (workshop.folder / "in.py").write_text("through the link")
        with pytest.raises(NotADirectoryError):
            (workshop.folder / "out.py").write_text("lost")
        assert workshop.files()["b.py"] == b"through the link"
    assert ((tmp_path / "outside").read_text(), (module / "b.py").read_text()) == ("mine", "b\n")


def test_an_edit_made_during_the_run_is_never_lost(module):
    with History(module).run("fix") as workshop:
        (workshop.folder / "a.py").write_text("Teliti's")
        (workshop.folder / "b.py").write_text("Teliti's")
        (module / "b.py").write_text("mine")
        with pytest.raises(Refusal, match=r"b\.py changed while"):
            workshop.deliver()
        assert ((module / "a.py").read_text(), (module / "b.py").read_text()) == (LINES, "mine")
        (workshop.folder / "b.py").write_text("b\n")
        delivered = workshop.deliver()
    assert (delivered.written, delivered.edited_meanwhile) == (["a.py"], ["b.py"])
    assert (module / "b.py").read_text() == "mine"


def test_two_runs_are_locked_apart(module, tmp_path):
    (tmp_path / "link").symlink_to(module)
    with History(module).run("fix"), pytest.raises(CannotJudge, match="Another run"):
        change(tmp_path / "link", a="x")


@pytest.mark.parametrize(("request_", "edit", "resumed"), [("x", "", True), ("y", "", False), ("x", "mine", False)])
def test_an_interrupted_run_resumes_if_all_is_as_it_was(module, request_, edit, resumed):
    with pytest.raises(KeyboardInterrupt), History(module).run("change", "x") as workshop:
        (workshop.folder / "a.py").write_text("saved")
        workshop.checkpoint("One", {"next": 2})
        (workshop.folder / "b.py").write_text("not saved")
        raise KeyboardInterrupt
    assert 'Not finished, after 1 step: teliti change "x"' in command("log", module)[1]
    if edit:
        (module / "b.py").write_text(edit)
    with History(module).run("change", request_) as workshop:
        assert [step.notes for step in workshop.steps] == [{"next": 2}] * resumed
        assert workshop.files() == read_files(module) | ({"a.py": b"saved"} if resumed else {})


@pytest.mark.parametrize(("edit", "texts"), [("", ["new", "new"]), ("mine", [LINES, "mine"])])
def test_a_killed_delivery_is_completed_or_undone(module, edit, texts):
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_DELIVERING, module]).returncode == -9
    assert [(module / name).read_text() for name in ("a.py", "b.py")] == ["new", "b\n"]
    if edit:
        (module / "b.py").write_text(edit)
    assert len(History(module).runs()) == (not edit)
    assert [(module / name).read_text() for name in ("a.py", "b.py")] == texts


def test_a_delivery_that_fails_is_undone_at_once(module, monkeypatch):
    def put(folder, name, content, put=delivery.put):
        if name == "c.py":
            raise OSError("No space left on device")
        put(folder, name, content)

    monkeypatch.setattr(delivery, "put", put)
    before = everything(module)
    with pytest.raises(OSError, match="No space"):
        change(module, a="x", c="y")
    assert everything(module) == before


def test_undo_keeps_later_edits_goes_further_back_and_is_logged(module):
    change(module, "first", b="B\n")
    change(module, "second", a=LINES.replace("line 2\n", "two\n"), c="new")
    (module / "a.py").write_text((module / "a.py").read_text() + "mine\n")
    assert command("undo", module) == (0, "Took back steps 3 to 4 (teliti change): a.py, c.py\n")
    assert command("undo", module)[0] == 0
    assert read_files(module) == {"__manifest__.py": b"{}", "a.py": f"{LINES}mine\n".encode(), "b.py": b"b\n"}
    assert command("undo", module) == (3, "DECLINED All that Teliti did in shelf is already taken back.\n")
    log = command("log", module)[1]
    assert all(said in log for said in ['teliti change "second"', "5  Edited outside", "7  Take back step 2"])
    assert "+mine" in command("diff", module, 5)[1]
    with pytest.raises(CannotJudge, match="no step 8"):
        command("diff", module, 8)


@pytest.mark.parametrize("name", ["b", "c"])
def test_undo_refuses_a_clash(module, name):
    change(module, a="A\n", b="B\n", c="C\n")
    (module / f"{name}.py").write_text("mine\n")
    before = everything(module)
    status, said = command("undo", module)
    assert (status, f"changed in {name}.py, so nothing" in said, everything(module)) == (3, True, before)


def test_a_new_module_starts_a_history_and_is_never_deleted(module):
    change(module, a="x")
    History(module).record("new", "a shelf")
    assert [(step.number, step.request) for step in History(module).log()] == [(1, "a shelf")]
    assert "+b" in command("diff", module)[1]
    assert command("undo", module)[0] == 3


def test_looking_at_an_unknown_module_stores_nothing(module, tmp_path, monkeypatch):
    monkeypatch.setenv("TELITI_DATA", str(tmp_path / "data"))
    assert [command(name, module)[0] for name in ("log", "diff", "undo")] == [0, 0, 3]
    assert not os.path.lexists(tmp_path / "data")


def test_the_models_view_keeps_to_its_budget_and_puts_the_latest_first(module):
    change(module, b="older\n")
    with History(module).run("fix") as workshop:
        (workshop.folder / "a.py").write_text(LINES.replace("line 7", "    seven"))
        workshop.checkpoint("Spell it")
        log = "Log:\n2. Write b\n3. Spell it\n"
        assert workshop.view(500) == log + "Step 3, a.py:8\n- line 7\n+ seven\nStep 2, b.py:1\n- b\n+ older"
        assert all(len(workshop.view(budget)) <= budget for budget in range(0, 100, 7))
        assert "seven" in workshop.view(70)
        assert "older" not in workshop.view(70)
