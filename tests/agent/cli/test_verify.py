import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from teliti_agent.cli.main import main

SAMPLE = Path(__file__).parents[3] / "fixtures/modules/tool_rental"
LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))


@pytest.fixture
def module(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "addons/tool_rental")


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["teliti", "verify", *map(str, arguments)])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_pass_shows_the_stages_on_stderr_and_the_skipped_one(run, module):
    status, out, err = run("--static", module)
    assert (status, out) == (0, "PASS tool_rental (skipped: runtime)\n")
    assert "ok   xpath" in err


def test_json_follows_the_contract(run, module):
    edit(module / "views/partner.xml", "website", "mobile")
    status, out, _ = run("--static", "--json", module)
    (report,) = json.loads(out)["modules"]
    assert (status, report["name"], report["verdict"], report["scope"]) == (1, "tool_rental", "FAIL", "static")
    others = {stage["name"]: stage["status"] for stage in report["stages"] if stage["status"] != "passed"}
    assert others == {"xpath": "failed", "runtime": "skipped"}
    (finding,) = report["findings"]
    assert list(finding) == ["stage", "rule", "severity", "file", "line", "message", "hint"]
    assert (finding["rule"], finding["file"], finding["line"]) == ("xpath-no-match", "views/partner.xml", 6)


def test_stages_can_be_chosen_and_left_out(run, module):
    edit(module / "views/partner.xml", "website", "mobile")
    assert run("--only", "xpath", module)[0] == 1
    assert run("--only", "ast", "--only", "view", module)[0] == 0
    assert run("--static", "--skip", "xpath", module)[0] == 0
    assert run("--static", "--only", "runtime", module)[0] == 2


def test_stage_that_cannot_check_is_no_pass(run, module):
    edit(module / "models/tool.py", "class Tool(", "class Tool")
    status, _, err = run("--only", "view", module)
    assert status == 2
    assert "could not check" in err


def test_dependency_is_found_beside_the_module_or_in_an_addons_path(run, module, tmp_path):
    extra = tmp_path / "other/tool_extra"
    extra.mkdir(parents=True)
    (extra / "__manifest__.py").write_text('{"name": "Extra", "depends": ["tool_rental"]}')
    assert run("--static", extra)[0] == 1
    assert run("--static", "--addons-path", module.parent, extra)[0] == 0
    shutil.move(extra, module.parent)
    status, out, _ = run("--static", "--json", module.parent)
    assert (status, [each["name"] for each in json.loads(out)["modules"]]) == (0, ["tool_extra", "tool_rental"])


def test_text_of_the_module_is_not_markup(run, module):
    edit(module / "models/tool.py", 'default="free"', 'default="[/red] :smile: \x1b[2J"')
    edit(module / "views/partner.xml", "@name='website'", "@name='[/bold]'")
    status, out, _ = run("--static", module)
    assert status == 1
    assert "[/red] :smile:" in out
    assert "[/bold]" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("path", "words"), [("absent", "does not exist"), ("models", "no Odoo module"), ("__init__.py", "is a file")]
)
def test_path_that_is_no_module_cannot_be_judged(run, module, path, words):
    status, out, err = run("--static", module / path)
    assert (status, out) == (2, "")
    assert words in err


@pytest.mark.parametrize(
    ("file", "content", "rule"),
    [
        ("__manifest__.py", b"\xff\xfe{}", "file-encoding"),
        ("__manifest__.py", b"[" * 5000, "manifest-syntax"),
        ("models/partner.py", b"name = '\xe9'", "python-syntax"),
        ("models/partner.py", b"\0", "python-syntax"),
        ("models/partner.py", b"x = " + b"(" * 5000, "python-syntax"),
        ("models/partner.py", b"#" * 5_000_000, "file-too-large"),
        ("views/menus.xml", b"", "xml-syntax"),
        ("views/menus.xml", b"<odoo>" * 5000 + b"</odoo>" * 5000, "xml-syntax"),
        ("views/menus.xml", f'<!DOCTYPE odoo [<!ENTITY e0 "ha">{LAUGHS}]><odoo>&e9;</odoo>'.encode(), "xml-syntax"),
        ("views/menus.xml", b'<!DOCTYPE odoo [<!ENTITY e SYSTEM "tool.xml">]><odoo>&e;</odoo>', "xml-syntax"),
        ("views/menus.xml", None, "file-unreadable"),
        ("security/ir.model.access.csv", b"id,name\n\xe9,x", "file-encoding"),
        ("security/ir.model.access.csv", b"id;name\na;b", "csv-syntax"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_file_that_cannot_be_read_gives_one_finding(run, module, file, content, rule):
    (module / file).unlink()
    if content is None:
        os.mkfifo(module / file)
    else:
        (module / file).write_bytes(content)
    status, out, _ = run("--static", "--json", module)
    findings = json.loads(out)["modules"][0]["findings"]
    assert (status, [(each["file"], each["rule"]) for each in findings]) == (1, [(file, rule)])


def test_old_manifest_name_and_bad_folder_name(run, module):
    renamed = module.rename(module.with_name("tool-rental"))
    assert "[module-name]" in run("--static", renamed)[1]
    (renamed / "__manifest__.py").rename(renamed / "__openerp__.py")
    assert "[manifest-name]" in run("--static", renamed)[1]


def test_hook_takes_one_argument(run, module):
    edit(module / "__manifest__.py", '"data"', '"post_init_hook": "seed", "data"')
    (module / "__init__.py").write_text("from . import models\ndef seed(cr, registry): ...")
    assert "[hook-signature]" in run("--static", module)[1]
    edit(module / "__init__.py", "cr, registry", "env")
    assert run("--static", module)[0] == 0


def test_module_is_never_imported(run, module, tmp_path):
    (module / "models/partner.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    run("--static", module)
    assert not (tmp_path / "ran").exists()
