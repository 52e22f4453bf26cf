"""A small file system that only the command sees, in place of the cache, the temporary folder or the output."""

import sys
from pathlib import Path

import pytest

SLOW = pytest.mark.full_size
TELITI = Path(sys.executable).with_name("teliti")
# The folder gets its links and a filler, since a size of 0 would be no limit. Then it lists what the command left.
SCRIPT = """
cp -RP "$0.before/." "$0" && fallocate -l 64KiB "$0/.filler" || exit 99
"$@"; status=$?
find "$0" -type f ! -name .filler ! -name '*lock' -printf 'left: %P\\n'
exit $status
"""


def on_a_small_disk(desk, folder, kibibytes, *arguments, program=TELITI):
    before = folder.rename(f"{folder}.before")
    folder.mkdir()
    mount = ["bwrap", "--dev-bind", "/", "/", "--size", (kibibytes + 64) * 1024, "--tmpfs", folder]
    try:
        return desk.run(*arguments, program=[*mount, "sh", "-c", SCRIPT, folder, program])
    finally:
        before.replace(folder)


def assert_said_full(status, output, remedy):
    said = [line for line in output.splitlines() if line.startswith("teliti: ")]
    assert (status, len(said), "left: " in output) == (2, 1, False), output
    assert "is full" in said[0] and remedy in said[0], output


@pytest.mark.parametrize("kibibytes", [500, pytest.param(0, marks=SLOW), pytest.param(4000, marks=SLOW)])
def test_the_cache_fills_while_odoo_is_fetched(desk, server, kibibytes):
    end = on_a_small_disk(desk, desk.cache, kibibytes, "verify", "--static", desk.module)
    assert_said_full(*end, "TELITI_CACHE")


@SLOW
def test_the_cache_fills_while_the_encoder_is_fetched(desk, server):
    status, output = on_a_small_disk(desk, desk.cache, 500, "setup")
    # The hub's client keeps notes of its own.
    assert_said_full(status, output.replace("left: downloads/sentence-transformers--", ""), "TELITI_CACHE")
    assert "sentencepiece" not in output and "incomplete" not in output


def test_a_full_cache_only_slows_the_static_stages(desk, template):
    desk.borrow("odoo-*")
    status, output = on_a_small_disk(desk, desk.cache, 0, "verify", "--only", "manifest", desk.module)
    assert (status, "left: " in output) == (0, False), output


def test_a_full_cache_cannot_take_the_record_of_a_run(warm):
    assert_said_full(*on_a_small_disk(warm, warm.cache, 0, "new", "--spec", warm.spec, "--out", warm.out), "_CACHE")
    assert not any(warm.out.iterdir())


@pytest.mark.parametrize("mebibytes", [1, pytest.param(20, marks=SLOW)])
def test_the_temporary_folder_is_full_from_the_start(warm, mebibytes):
    assert_said_full(*on_a_small_disk(warm, warm.tmp, mebibytes * 1024, "verify", warm.module), "TMPDIR")
    assert warm.leftovers() == []


UPGRADE = """
import pathlib, sys
from teliti_verifiers import CannotJudge, Subject
from teliti_verifiers.runtime.upgrade import try_upgrade
try:
    try_upgrade(module := pathlib.Path(sys.argv[1]), Subject(module, ()))
except CannotJudge as error:
    sys.exit(str(error))
"""


def test_the_template_is_not_blamed_when_its_clone_does_not_fit(warm):
    end = on_a_small_disk(warm, warm.tmp, 4096, "-c", UPGRADE, warm.module, program=sys.executable)
    assert end == (1, f"The disk that holds {warm.tmp} is full: free some space, or set TMPDIR.\n")


@SLOW
def test_however_late_the_temporary_folder_fills_the_module_is_not_blamed(warm):
    """Halves its way to the least room that is enough, so the last runs meet the fault as late as they can."""
    short, enough = 0, 2**17
    while enough - short > 32:
        status, output = on_a_small_disk(warm, warm.tmp, room := (short + enough) // 2, "verify", warm.module)
        if status:
            assert_said_full(status, output, "TMPDIR")
        short, enough = (room, enough) if status else (short, room)
    assert 0 < short < enough < 2**17
    assert warm.leftovers() == []


@SLOW
@pytest.mark.parametrize(
    ("place", "kibibytes", "remedy"), [("tmp", 8, "TMPDIR"), ("out", 8, "--out"), ("data", 0, "TELITI_DATA")]
)
def test_new_leaves_no_part_of_a_module(warm, place, kibibytes, remedy):
    end = on_a_small_disk(warm, getattr(warm, place), kibibytes, "new", "--spec", warm.spec, "--out", warm.out)
    assert_said_full(*end, remedy)
    assert [*warm.out.iterdir(), *warm.leftovers()] == []


def test_no_half_a_report_is_written(warm):
    end = on_a_small_disk(warm, warm.out, 0, "verify", "--static", "--output", warm.out / "report.json", warm.module)
    assert_said_full(*end, "--output")
