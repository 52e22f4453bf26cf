"""`teliti new` on apps with lines, formulas, rules and buttons: the real model, Odoo, PostgreSQL and sandbox."""

import json
import subprocess
import sys
from pathlib import Path

from teliti_verifiers import verify

TELITI = Path(sys.executable).with_name("teliti")
EVERY_FEATURE = Path(__file__).parents[3] / "fixtures/specs/every_feature.json"


def new(out, *arguments):
    command = [TELITI, "new", "--json", "--model", "compact", "--out", out, *arguments]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return done.returncode, json.loads(done.stdout)


def test_every_feature_passes_and_a_wrong_operator_fails_its_tests(tmp_path):
    status, result = new(tmp_path, "--spec", EVERY_FEATURE)
    assert status == 0, result["modules"]
    for name, old, wrong in [
        ("hall_charge", "record.quantity * record.price", "record.quantity + record.price"),
        ("hall_charge", "record.discount <= 40", "record.discount < 40"),
        ("hall_hall", "record.seats > 200", "record.seats >= 200"),
        ("hall_hire", '("state", "not in", ["cancelled"])', '("state", "!=", False)'),
    ]:
        file = tmp_path / f"hall_hire/models/{name}.py"
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, wrong))
    failed = [finding.message for finding in verify(tmp_path / "hall_hire").findings if finding.severity == "error"]
    for test in "amount_is_computed", "discount_accepts", "size_is_computed", "free_accepts":
        assert any(f".test_{test}" in message for message in failed), test


def test_a_part_beyond_the_templates_is_named_and_partial_builds_the_rest(tmp_path):
    request = (
        "Buat modul nota cuci: nama pelanggan (wajib) dan tanggal. Tiap nota punya beberapa baris: jenis cucian, berat,"
        " tarif, dan subtotal = berat x tarif. Berat harus lebih dari 0."
        " Kirim WhatsApp ke pelanggan kalau sudah selesai."
    )
    status, result = new(tmp_path, request)
    assert (status, result["verdict"], list(tmp_path.iterdir())) == (3, "DECLINED", [])
    assert "Kirim WhatsApp" in result["reason"]

    status, result = new(tmp_path, "--partial", request)
    assert (status, result["left_out"]) == (0, ["Kirim WhatsApp ke pelanggan kalau sudah selesai"])
    line = result["spec"]["models"][1]
    assert (line["fields"][-1]["formula"], line["rules"][0]["check"]) == ("berat * tarif", "berat > 0")


def boxes(tmp_path, results):
    examples = [{"given": {"eggs": eggs}, "result": result} for eggs, result in zip((7, 60, 19), results, strict=True)]
    method = {"wording": "boxes of 6 needed for the eggs, rounded up", "examples": examples}
    fields = [
        {"name": "eggs", "label": "Eggs", "type": "int"},
        {"name": "boxes", "label": "Boxes", "type": "int", "method": method},
    ]
    spec = {"name": "egg_order", "title": "Eggs", "models": [{"name": "egg.order", "title": "Eggs", "fields": fields}]}
    (tmp_path / "spec.json").write_text(json.dumps(spec))
    return new(tmp_path / "out", "--spec", tmp_path / "spec.json")


def test_the_model_writes_a_method_that_passes_the_examples(tmp_path):
    status, result = boxes(tmp_path, (2, 10, 4))
    assert status == 0, result
    assert "eggs" in result["spec"]["models"][0]["fields"][1]["method"]["body"]


def test_no_method_passes_against_an_example_that_it_contradicts(tmp_path):
    status, result = boxes(tmp_path, (2, 10, 977))
    assert (status, result["verdict"], result["folder"]) == (3, "DECLINED", None)
