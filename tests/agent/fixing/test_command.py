"""`teliti fix` as a user runs it: the real model, Odoo, PostgreSQL and sandbox."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

TELITI = Path(sys.executable).with_name("teliti")


def teliti(*arguments):
    return subprocess.run([TELITI, *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True)


def test_a_module_for_odoo_16_passes_its_own_tests_on_19_and_can_be_taken_back(patient):
    pumps = patient("old_series/pump_service")
    before = pumps.files()
    done = teliti("fix", "--json", "--model=compact", pumps.path)
    (report,) = json.loads(done.stdout)["modules"]
    assert (done.returncode, report["scope"], report["findings"]) == (0, "full", [])
    assert "2 tests passed" in report["stages"][-1]["note"]
    for kept in (
        '<field name="urgent" column_invisible="1"/>',
        """<field name="hours" invisible="state == 'draft'"/>""",
        """invisible="hours == 0 or state not in ['open']\"""",
        """<field name="serial" readonly="state not in ['draft']"/>""",
        """<field name="name" readonly="state not in ['draft']"/>""",
        """<attribute name="readonly">state == 'done'</attribute>""",
        '<field name="photo" widget="image"',
    ):
        assert kept in pumps.read("views/job.xml")
    assert "# The workshop goes by serial number." in pumps.read("models/job.py")
    assert "Compute display_name" in teliti("log", pumps.path).stdout
    assert "Forgot" in teliti("undo", pumps.path).stdout
    assert (pumps.files(), teliti("memory", "list").stdout) == (before, "Nothing is remembered.\n")


def test_a_module_for_odoo_17_passes_with_a_line_that_only_the_model_can_close(patient):
    seeds = patient("old_series/seed_bank").edit("seed.py", 'return ["new", "dry"]', 'return list(["new", "dry"')
    done = teliti("fix", "--model=compact", seeds.path)
    assert (done.returncode, "SmolLM2" in done.stdout) == (0, True), done.stdout
    assert all(text in seeds.read("seed.py") for text in ('list(["new", "dry"])', "all_group_ids", "grower_id.phone"))


def test_a_failing_test_is_a_fail_and_nothing_is_written(pad):
    before = pad.edit("tests/test_note.py", '"Plan")', '"Other")').edit("views.xml", "list,form", "tree,form").files()
    done = teliti("fix", "--model=compact", pad.path)
    assert (done.returncode, pad.files()) == (1, before)
    assert all(text in done.stdout for text in ("[view-mode]", "[test-failure]", "left as it was"))


@pytest.mark.parametrize("place", ["nowhere", "addons", "addons/note_pad/note.py"])
def test_what_is_no_module_is_not_judged(pad, tmp_path, place):
    done = teliti("fix", "--json", tmp_path / place)
    assert (done.returncode, json.loads(done.stdout)["verdict"], "Traceback" in done.stderr) == (2, "ERROR", False)
