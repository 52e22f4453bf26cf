import os
import subprocess
import sys
import time

import pytest

from teliti_verifiers.environment.cache import MARKER, mark_used, provide, provided, prune
from teliti_verifiers.environment.progress import run
from teliti_verifiers.errors import CannotJudge

BUILD = """
import os, sys, time
from teliti_verifiers.environment.cache import provide

def build(folder):
    (folder / str(os.getpid())).touch()
    print("building", flush=True)
    time.sleep(float(sys.argv[1]))

provide("entry", build)
"""


def builder(seconds):
    return subprocess.Popen([sys.executable, "-c", BUILD, str(seconds)], stdout=subprocess.PIPE, text=True)


def test_runs_at_once_build_once(cache):
    builders = [builder(0.5) for _ in range(3)]
    assert sorted(process.communicate()[0] for process in builders) == ["", "", "building\n"]
    assert [process.returncode for process in builders] == [0, 0, 0]


def test_what_a_killed_build_left_is_cleared(cache):
    with builder(60) as process:
        process.stdout.readline()
        process.kill()
    assert not provided("entry")
    assert [path.name for path in provide("entry", lambda folder: None).iterdir()] == [".complete"]


@pytest.mark.parametrize(
    ("name", "marker", "builds"),
    [("entry", None, 2), ("entry", b"", 1), ("entry", b"5 fi", 1), ("development-postgresql", None, 1)],
    ids=["listed", "no list", "half a list", "changes in use"],
)
def test_an_entry_is_built_again_only_if_its_marker_shows_damage(cache, name, marker, builds):
    built = []
    folder = provide(name, lambda folder: built.append((folder / "file").write_text("whole")))
    if marker is not None:
        (folder / MARKER).write_bytes(marker)
    (folder / "file").write_text("wh")
    provide(name, lambda folder: built.append((folder / "file").write_text("whole")))
    assert len(built) == builds


def test_a_failed_step_says_why_and_leaves_no_entry(cache):
    command = ["sh", "-c", "echo error: no luck; echo bye; exit 1"]
    with pytest.raises(CannotJudge, match=r"Trying failed: error: no luck \(log: "):
        provide("entry", lambda folder: run("Trying", command))
    assert not (cache / "entry").exists()


def test_a_cache_that_cannot_be_written_names_the_variable(cache):
    cache.touch()
    with pytest.raises(CannotJudge, match="TELITI_CACHE"):
        provide("entry", lambda folder: None)


def test_pruning_keeps_what_was_used_last(cache):
    entries = [provide(f"layer-{age}", lambda folder: None) for age in range(1, 5)]
    other = provide("other", lambda folder: None)
    for age, entry in enumerate([*entries, other], 1):
        os.utime(entry / MARKER, (0, time.time() - 3600 * age))
    mark_used(entries[3])
    prune("layer-*", keep=2)
    assert [entry.exists() for entry in (*entries, other)] == [True, False, False, True, True]
