"""`teliti change` as a user runs it: the real model, Odoo, PostgreSQL and sandbox."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from teliti_agent.coding.render import render
from teliti_agent.coding.spec import SPEC_FILE, load_spec
from teliti_agent.history.files import read_files

TELITI = Path(sys.executable).with_name("teliti")
FLEET = {
    "name": "fleet_log",
    "title": "Trips",
    "models": [
        {
            "name": "trip.log",
            "title": "Trip",
            "report": True,
            "fields": [
                {"name": "driver", "label": "Driver", "type": "char"},
                {"name": "route", "label": "Route", "type": "char"},
            ],
        }
    ],
}


def teliti(*arguments):
    return subprocess.run([TELITI, *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True)


def test_a_generated_module_keeps_its_records_and_a_true_spec_and_can_be_taken_back(tmp_path, odoo):
    (tmp_path / SPEC_FILE).write_text(json.dumps(FLEET))
    render(load_spec(tmp_path / SPEC_FILE), odoo, module := tmp_path / "addons/fleet_log")
    before = read_files(module)
    request = "Rename Route to Journey. Add a plate number (required)."
    done = teliti("change", "--json", "--model=compact", module, request)
    result = json.loads(done.stdout)
    assert (done.returncode, result["upgrade"]["records"], result["upgrade"]["lost"]) == (0, 3, 0), done.stdout
    (report,) = result["modules"]
    assert [(each["name"], each["status"]) for each in report["stages"][-3:]] == [
        (name, "passed") for name in ("runtime", "requirement", "upgrade")
    ]
    assert {"not-printed", "required-in-forms-only"} <= {finding["rule"] for finding in report["findings"]}
    assert [field.label for field in load_spec(module / SPEC_FILE).models[0].fields][1:] == ["Journey", "Plate Number"]
    assert "def test_plate_number_is_required" in (module / "tests/test_trip_log.py").read_text()
    assert "Add trip.log.plate_number (char, required)" in teliti("log", module).stdout
    assert (teliti("undo", module).returncode, read_files(module)) == (0, before)


def test_a_refusal_is_in_the_language_of_the_request_and_writes_nothing(workshop):
    before = workshop.files()
    done = teliti("change", "--model=compact", workshop.path, "no hp wajib diisi, lalu hapus field keluhan")
    assert (done.returncode, workshop.files()) == (3, before)
    assert "DECLINED “hapus field keluhan” akan menghilangkan data" in done.stdout


@pytest.mark.parametrize(("place", "words"), [("new", "hide the price"), ("new/store_room", " ")])
def test_bad_input_is_not_judged(store, tmp_path, place, words):
    done = teliti("change", "--json", tmp_path / place, words)
    assert (done.returncode, json.loads(done.stdout)["verdict"], "Traceback" in done.stderr) == (2, "ERROR", False)
