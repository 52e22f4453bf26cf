"""A machine with no git, and no apt to bring it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

TELITI = Path(sys.executable).with_name("teliti")
FIXTURES = Path(__file__).parents[3] / "fixtures"
MISSING = "git is missing: install it with your package manager."


def teliti(folder, *arguments):
    places = {"PATH": str(folder), "TELITI_CACHE": str(folder / "cache"), "TELITI_DATA": str(folder / "data")}
    env = {**os.environ, **places, "TELITI_MODEL": "compact", "HF_HUB_OFFLINE": "1"}
    return subprocess.run([TELITI, *arguments], cwd=folder, env=env, capture_output=True, text=True)


def test_the_doctor_says_so(tmp_path):
    done = teliti(tmp_path, "doctor")
    assert done.returncode == 2
    assert ["broken", "Git", MISSING] in [line.split(maxsplit=2) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    "arguments",
    [
        ("new", "--spec", FIXTURES / "specs/office_assets.json"),
        ("change", FIXTURES / "modules/note_pad", "add a colour"),
        ("fix", FIXTURES / "modules/note_pad"),
    ],
    ids=["new", "change", "fix"],
)
def test_a_command_says_so_before_it_sets_anything_up(tmp_path, arguments):
    done = teliti(tmp_path, *arguments)
    assert (done.returncode, done.stdout, done.stderr) == (2, "", f"teliti: {MISSING}\n")
