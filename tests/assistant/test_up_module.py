"""`teliti up --module`."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from teliti_agent.hosting.child import TELITI, Up
from teliti_agent.hosting.processes import free_port

MODULES = Path(__file__).parents[2] / "fixtures/modules"
GROUP = '<odoo><record id="keeper" model="res.groups"><field name="name">Keeper</field></record></odoo>'


@pytest.fixture
def module(tmp_path):
    """It has a group, and depends on a module that lies beside it."""
    shutil.copytree(MODULES / "note_pad", tmp_path / "note_pad")
    (module := tmp_path / "note_keeper").mkdir()
    manifest = {
        "name": "Keeper",
        "author": "Teliti",
        "license": "LGPL-3",
        "depends": ["note_pad"],
        "data": ["group.xml"],
    }
    (module / "__manifest__.py").write_text(repr(manifest))
    (module / "__init__.py").touch()
    (module / "group.xml").write_text(GROUP)
    return module


@pytest.fixture
def env(tmp_path):
    return {**os.environ, "TELITI_DATA": str(tmp_path / "data"), "TELITI_MODEL": f"http://127.0.0.1:{free_port()}"}


def test_kept_books_have_it_at_the_next_start_too(module, env):
    with Up(f"--module={module}", env=env) as first:
        admin = first.login()
        assert admin("res.users", "has_group", [admin.uid], "note_keeper.keeper")
        note = admin("pad.note", "create", {"name": "Plan", "topic": "tax"})
    shutil.rmtree(module.with_name("note_pad"))
    with Up(env=env) as second:
        assert second.announced["Modules"] == "note_keeper, note_pad"
        assert second.login()("pad.note", "read", [note], ["heading"])[0]["heading"] == "TAX"


@pytest.mark.parametrize(
    ("file", "status", "said"),
    [("note_keeper/group.xml", 1, "group.xml"), ("note_pad/__manifest__.py", 2, "needs note_pad")],
)
def test_a_module_that_cannot_work_does_not_reach_the_books(module, env, file, status, said):
    (module.parent / file).unlink()
    command = [TELITI, "up", f"--port={free_port()}", f"--module={module}"]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert (done.returncode, said in done.stdout + done.stderr) == (status, True), done
    assert not (module.parent / "data/teliti").exists()
