"""`teliti new` as a user runs it: the real model, Odoo, PostgreSQL and sandbox."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from teliti_verifiers import STAGES, verify

TELITI = Path(sys.executable).with_name("teliti")
SPECS = Path(__file__).parents[3] / "fixtures/specs"
ASSETS = "Buatkan modul daftar aset kantor: nama aset (wajib), kode (unik), tanggal beli, harga, kondisi baik/rusak"


def new(out, *arguments, model="compact", **streams):
    return subprocess.run(
        [TELITI, "new", "--out", out, *arguments],
        **{"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams},
        text=True,
        env={**os.environ, "TELITI_MODEL": model, "COLUMNS": "150"},
    )


def edited(tmp_path, place):
    spec = json.loads((SPECS / "every_place.json").read_text())
    spec["models"][0]["fields"] = [{"name": "permit", "label": "Permit", "type": "char", "place": place}]
    (tmp_path / "spec.json").write_text(json.dumps(spec))
    return tmp_path / "spec.json"


def test_from_a_sentence_to_a_verified_module(tmp_path):
    done = new(tmp_path, "--json", ASSETS)
    result = json.loads(done.stdout)
    assert (done.returncode, result["verdict"]) == (0, "PASS"), done.stderr
    fields = result["spec"]["models"][0]["fields"]
    assert [(f["name"], f["type"], "required" in f, "unique" in f, len(f.get("choices", ()))) for f in fields] == [
        ("nama_aset", "char", True, False, 0),
        ("kode", "char", False, True, 0),
        ("tanggal_beli", "date", False, False, 0),
        ("harga", "money", False, False, 0),
        ("kondisi", "choice", False, False, 2),
    ]
    stages = result["modules"][0]["stages"]
    assert [(stage["name"], stage["status"]) for stage in stages] == [(s, "passed") for s in (*STAGES, "requirement")]
    assert "8 tests passed" in stages[-2]["note"]
    assert "SmolLM2" in result["model"]
    assert sum(step["tokens"] for step in result["steps"]) > 0
    assert len(Path(result["trajectory"]).read_text().splitlines()) == 1 + len(result["steps"])

    folder = Path(result["folder"])
    (folder / "README.rst").write_text("mine")
    again = new(tmp_path, "--spec", folder / "teliti-spec.json")
    assert (again.returncode, (folder / "README.rst").read_text()) == (2, "mine")
    assert "never overwrites" in again.stderr


def test_fields_on_a_core_form(tmp_path):
    done = new(tmp_path, "Please add a permit number and the date of the last audit to the contact form, under Tax ID.")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "after vat" in done.stdout
    assert "\nPASS res_partner_permit_number\n" in done.stdout


@pytest.mark.parametrize("name", ["every_type", "every_place"])
def test_a_spec_builds_without_the_model(tmp_path, name):
    done = new(tmp_path, "--spec", SPECS / f"{name}.json", model="no/such.gguf")
    assert done.returncode == 0, done.stdout + done.stderr


def test_models_that_make_their_own_contact_can_be_extended(tmp_path):
    fields = [{"name": "permit", "label": "Permit", "type": "char", "unique": True}]
    models = [{"name": name, "title": name, "extends": True, "fields": fields} for name in ("res.users", "res.company")]
    (tmp_path / "spec.json").write_text(json.dumps({"name": "permits", "title": "Permits", "models": models}))
    done = new(tmp_path, "--spec", tmp_path / "spec.json")
    assert done.returncode == 0, done.stdout


def test_the_generated_tests_fail_on_a_lost_constraint_or_a_wrong_place(tmp_path):
    spec = json.loads(edited(tmp_path, {"after": "vat"}).read_text())
    spec["models"] += json.loads((SPECS / "every_type.json").read_text())["models"]
    (tmp_path / "spec.json").write_text(json.dumps(spec))
    assert new(tmp_path, "--spec", tmp_path / "spec.json").returncode == 0
    for name, old, changed in [
        ("views/res_partner_views.xml", "'vat'", "'website'"),
        ("models/every_type.py", 'UNIQUE("code")', "UNIQUE(id)"),
        ("models/every_type.py", 'string="Note", required=True', 'string="Note"'),
    ]:
        file = tmp_path / "every_place" / name
        file.write_text(file.read_text().replace(old, changed))
    failed = {
        finding.message.split()[0]
        for finding in verify(tmp_path / "every_place").findings
        if finding.severity == "error"
    }
    assert failed == {
        "TestResPartner.test_placement",
        "TestEveryType.test_code_is_unique_refuses_1",
        "TestEveryType.test_note_is_required",
    }


@pytest.mark.parametrize(
    ("xpath", "rule"),
    [("//field[@name='npwp']", "xpath-no-match"), ("//field[@name='website']", "test-failure")],
)
def test_a_wrong_xpath_is_repaired(tmp_path, xpath, rule):
    result = json.loads(new(tmp_path, "--json", "--spec", edited(tmp_path, {"after": "vat", "xpath": xpath})).stdout)
    assert [step["detail"] for step in result["steps"] if step["phase"] == "verify"] == [rule, "PASS"]
    assert "//field[@name='vat']" in (tmp_path / "every_place/views/res_partner_views.xml").read_text()


@pytest.mark.parametrize(
    ("request_", "said"),
    [
        ("Modul parkir: plat nomor, jam masuk, tarif. Palang harus terbuka lewat kamera pembaca plat.", "belum bisa"),
        ("A module for recipes with a name and a photo. Post each new recipe to our Instagram.", "cannot build"),
        ("bikinin modul yang bagus dong", "QUESTION"),
        ("Add a nickname to the contact form, right after the Shoe Size field", "Shoe Size"),
    ],
)
def test_what_it_cannot_build_is_never_a_pass(tmp_path, request_, said):
    done = new(tmp_path, request_)
    assert (done.returncode, list(tmp_path.iterdir())) == (3, [])
    assert said in done.stdout


def test_at_a_terminal_it_asks(tmp_path):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"99\na new tab\n")
    done = new(tmp_path, "--spec", edited(tmp_path, {"tab": "Permits"}), stdin=terminal, stderr=terminal)
    assert b"Which do you mean?" in os.read(keyboard, 4000)
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == 0
    assert "new tab Permits" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "is empty"),
        ([" \n\u200b"], "is empty"),
        (["x" * 4001], "the limit is 4000"),
        ([b"caf\xe9"], "not valid UTF-8"),
        (["--spec", "missing.json"], "does not exist"),
        (["--spec", SPECS / "every_type.json", "and more"], "not both"),
        (["--model", __file__, ASSETS], "no GGUF model"),
        (["--out", f"{__file__}/inside", ASSETS], "Cannot write"),
    ],
)
def test_bad_input(tmp_path, arguments, message):
    done = new(tmp_path, *arguments)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert message in done.stderr
    assert "Traceback" not in done.stderr
