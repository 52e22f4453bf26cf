import ast
import csv
import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from ruff import find_ruff_bin

from teliti_agent.coding import requirement, rules
from teliti_agent.coding.render import dependencies, render
from teliti_agent.coding.spec import ModuleSpec, load_spec
from teliti_agent.rules import Refusal
from teliti_verifiers import CannotJudge

CODE = {"name": "code", "label": "Code", "type": "char", "required": True, "unique": True, "source": "code (unique)"}
KIND = {"name": "kind", "label": "Kind", "type": "choice", "choices": [{"key": "a", "label": "A"}], "source": "kind"}
REQUEST = "Keys: code (unique), kind"


def content(*fields, module=None, **model):
    model = {"name": "door.key", "title": "Keys", "fields": fields or [CODE, KIND], **model}
    return {"format": 1, "name": "door_key", "title": "Keys", "request": REQUEST, "models": [model], **(module or {})}


def spec(*fields, **more):
    return ModuleSpec.model_validate(content(*fields, **more))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"\"'<>&%{}\\\n,;=é ", "{{7}}", "%(a)d", "]]>", '"""']), min_size=1).map("".join))
def test_a_label_stays_text(odoo, tmp_path_factory, label):
    label = label[:200]
    folder = tmp_path_factory.mktemp("out") / "door_key"
    field = KIND | {
        "label": label,
        "unique": True,
        "choices": [{"key": "a", "label": label}],
        "place": {"new_tab": label},
    }
    wanted = spec(field, title=label, module={"title": label, "request": label})
    render(wanted, odoo, folder)
    assert requirement.check(wanted, folder, odoo, None) == []
    assert ast.literal_eval((folder / "__manifest__.py").read_text())["name"] == label
    views = etree.parse(folder / "views/door_key_views.xml")
    assert etree.parse(folder / "views/menus.xml").xpath("//menuitem/@name") == [label]
    assert [text.replace("%%", "%") for text in views.xpath("//page/@string")] == [label]
    assert [len(row) for row in csv.reader((folder / "security/ir.model.access.csv").open())] == [8, 8]
    assert load_spec(folder / "teliti-spec.json") == wanted


def test_the_module_passes_ruff(odoo, tmp_path):
    render(spec(), odoo, tmp_path)
    for command in ["check"], ["check", "--select", "E4,E7,E9,F,I,B,UP"], ["format", "--check"]:
        done = subprocess.run([find_ruff_bin(), *command, "--isolated", "--no-cache", tmp_path], capture_output=True)
        assert done.returncode == 0, done.stdout


def test_it_depends_on_the_fewest_addons(odoo):
    links = [
        {"name": f"link_{n}_id", "label": "L", "type": "link", "comodel": model}
        for n, model in enumerate(["sale.order", "account.move", "hr.employee", "res.partner"])
    ]
    assert dependencies(spec(*links), odoo) == ["hr", "sale"]
    assert dependencies(spec(), odoo) == ["base"]


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("required=True,", "", "field-differs"),
        ("fields.Char", "fields.Text", "field-differs"),
        ('("a", "A")', '("a", "A"), ("b", "B")', "field-differs"),
        ("_code_unique", "_other", "field-differs"),
        ("    kind = ", "    extra = fields.Char()\n    kind = ", "field-not-asked"),
        ("    kind = fields.Selection", "    kind = dict", "field-not-built"),
    ],
)
def test_the_requirement_check_reads_the_files(odoo, tmp_path, old, new, rule):
    folder = tmp_path / "door_key"
    render(spec(), odoo, folder)
    assert requirement.check(spec(), folder, odoo, REQUEST) == []
    file = folder / "models/door_key.py"
    file.write_text(file.read_text().replace(old, new))
    assert [finding.rule for finding in requirement.check(spec(), folder, odoo, REQUEST)] == [rule]


def test_a_field_without_words_in_the_request_is_invented(odoo, tmp_path):
    render(spec(), odoo, tmp_path / "door_key")
    (finding,) = requirement.check(spec(), tmp_path / "door_key", odoo, "Keys: code (unique)")
    assert finding.message == "No words of the request ask for kind."


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (spec(module={"name": "sale"}), "already has a module"),
        (spec(module={"depends": ["nothing"]}), "no module nothing"),
        (spec(name="res.partner"), "already has a model"),
        (spec(name="res.nobody", extends=True), "no model res.nobody"),
        (spec(CODE | {"name": "vat"}, name="res.partner", extends=True), "already uses the name vat"),
        (spec(CODE | {"name": "unlink"}), "already uses the name unlink"),
        (spec(CODE | {"type": "link", "comodel": "res.nobody"}), "no model of Odoo"),
        (spec(CODE | {"place": {"after": "kind"}}), "new form"),
    ],
)
def test_a_spec_may_not_replace_or_miss_what_odoo_has(odoo, wrong, message):
    with pytest.raises(Refusal, match=message):
        rules.leave_odoo_whole(wrong, odoo)


def test_a_repair_may_move_a_field_and_no_more():
    rules.keep_the_requirement(spec(CODE), spec(CODE | {"place": {"xpath": "//sheet"}}))
    with pytest.raises(Refusal):
        rules.keep_the_requirement(spec(CODE), spec(CODE | {"unique": False}))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        (" " * 1_000_001, "larger than"),
        (json.dumps(content(module={"format": 2})), "from a newer release of Teliti"),
        (json.dumps(content(module={"format": "one"})), "format: Input should be 1"),
        (json.dumps(content(module={"name": "../up"})), "name: String should match"),
        (json.dumps(content(CODE | {"name": "code\n"})), "fields.0.name"),
        (json.dumps(content(CODE | {"requierd": True})), "requierd: Extra inputs"),
        (json.dumps(content(CODE | {"label": "\0"})), "label"),
        (json.dumps(content(CODE | {"type": "date", "default": "soon"})), "soon"),
        (json.dumps(content(CODE, CODE)), "code is there 2 times"),
    ],
    ids=range(11),
)
def test_a_bad_spec_gets_its_cause(tmp_path, text, message):
    (tmp_path / "spec.json").write_text(text)
    with pytest.raises(CannotJudge, match=message):
        load_spec(tmp_path / "spec.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_spec_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "spec.json").write_text(spec().dump(), encoding=encoding, newline="\r\n")
    assert load_spec(tmp_path / "spec.json") == spec()
