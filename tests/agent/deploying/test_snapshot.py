import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from teliti_agent.deploying import snapshot as snapshots
from teliti_agent.deploying.snapshot import take_snapshot
from teliti_verifiers import CannotJudge

TELITI = Path(sys.executable).with_name("teliti")


def snapshot_of(module):
    (folder := module.parent / "snapshot").mkdir()
    return take_snapshot(module, folder)


def test_the_zip_is_the_same_whatever_the_dates_modes_and_litter(write_shelf, tmp_path):
    one, other = write_shelf(tmp_path / "one", 2), write_shelf(tmp_path / "other", 2)
    os.utime(other / "book.py", (10**9, 10**9))
    (other / "book.py").chmod(0o600)
    (other / ".env").write_text("PASSWORD=secret")
    (other / "__pycache__").mkdir()
    (other / "__pycache__/book.pyc").touch()
    subprocess.run([TELITI, "deploy", one, "--zip", tmp_path / "out/one.zip"], check=True)
    snapshot_of(other).write_zip(tmp_path / "other.zip")
    assert (tmp_path / "out/one.zip").read_bytes() == (tmp_path / "other.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "other.zip") as archive:
        packed = {name: archive.read(name) for name in archive.namelist()}
    assert packed == {str(file.relative_to(one.parent)): file.read_bytes() for file in one.rglob("*") if file.is_file()}


def test_no_zip_of_a_module_that_fails(write_shelf, tmp_path):
    module = write_shelf(tmp_path, 1, "    broken = (\n")
    assert subprocess.run([TELITI, "deploy", module, "--zip", tmp_path / "shelf.zip"]).returncode == 1
    assert list(tmp_path.iterdir()) == [module]


def test_a_link_within_the_module_becomes_its_content(write_shelf, tmp_path):
    module = write_shelf(tmp_path, 1)
    (module / "again.py").symlink_to(module / "book.py")
    copy = snapshot_of(module).path / "again.py"
    assert (copy.is_symlink(), copy.read_bytes()) == (False, (module / "book.py").read_bytes())


@pytest.mark.parametrize("leads_to", ["../outside", ".", "nowhere", "link"])
def test_other_links_are_refused(write_shelf, tmp_path, leads_to):
    (tmp_path / "outside").touch()
    (write_shelf(tmp_path, 1) / "link").symlink_to(leads_to)
    with pytest.raises(CannotJudge, match="The link"):
        snapshot_of(tmp_path / "shelf")


def test_a_snapshot_that_was_changed_is_not_shipped(write_shelf, tmp_path):
    snapshot = snapshot_of(write_shelf(tmp_path, 1))
    (snapshot.path / "book.py").write_text("")
    (tmp_path / "out").mkdir()
    with pytest.raises(CannotJudge, match="was changed"):
        snapshot.write_zip(tmp_path / "out/shelf.zip")
    assert list((tmp_path / "out").iterdir()) == []
    with pytest.raises(CannotJudge, match="was changed"):
        snapshot.copy_into(tmp_path / "out")


def test_the_limit_on_size(write_shelf, tmp_path):
    with (write_shelf(tmp_path, 1) / "huge").open("wb") as file:
        file.truncate(snapshots.MAX_BYTES)
    with pytest.raises(CannotJudge, match="over the limit"):
        snapshot_of(tmp_path / "shelf")
