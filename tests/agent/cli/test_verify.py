import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from lxml import etree

from teliti_agent.cli.main import main

ROOT = Path(__file__).parents[3]
SAMPLE, SARIF = ROOT / "fixtures/modules/tool_rental", ROOT / "fixtures/schemas/sarif-2.1.0.json"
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


def findings(out):
    return [(each["file"], each["rule"]) for module in json.loads(out)["modules"] for each in module["findings"]]


def test_text_shows_the_source_line_and_that_a_fix_exists(run, module):
    edit(module / "views/tool.xml", "list,form", "tree,form")
    _, out, err = run("--static", module)
    assert out.splitlines()[:4] == [
        f"{module}/views/tool.xml:33: error [view-mode] (fixable)",
        "    Odoo has no 'tree' view to open.",
        '    33 | <field name="view_mode">tree,form</field>',
        "    Odoo 19 calls it 'list'.",
    ]
    assert "--fix mends 1" in err
    status, out, err = run("--static", "--fix", "--json", module)
    assert (status, findings(out)) == (0, [])
    assert "fixed" in err and "[view-mode]" in err


def test_sarif_fits_its_schema(run, module, monkeypatch):
    monkeypatch.chdir(module.parent)
    (module / "views/tool.xml").rename(module / "views/alat é.xml")
    edit(module / "__manifest__.py", "views/tool.xml", "views/alat é.xml")
    edit(module / "views/alat é.xml", "list,form", "tree,form")
    edit(module / "models/tool.py", 'self.write({"state": "free"})', "self._cr  # teliti: ignore[deprecated]")
    status, out, _ = run("--static", "--format", "SARIF", "tool_rental")
    jsonschema.validate(log := json.loads(out), json.loads(SARIF.read_text(encoding="utf-8")))
    (result, ignored), rules = log["runs"][0]["results"], log["runs"][0]["tool"]["driver"]["rules"]
    assert (status, result["ruleId"], result["level"], "suppressions" in ignored) == (1, "view-mode", "error", True)
    place = {"artifactLocation": {"uri": "tool_rental/views/alat%20%C3%A9.xml"}, "region": {"startLine": 33}}
    assert result["locations"] == [{"physicalLocation": place}]
    assert [(rule["id"], "Good" in rule["help"]["text"]) for rule in rules] == [
        ("deprecated", True),
        ("view-mode", True),
    ]


def test_junit_goes_to_a_file_and_text_to_the_terminal(run, module, tmp_path):
    edit(module / "models/tool.py", 'default="free"', 'default="]]><b>\x1b"')
    status, out, _ = run("--static", "--output", tmp_path / "new/report.xml", module)
    suites = etree.parse(tmp_path / "new/report.xml").getroot()
    assert (status, "FAIL tool_rental" in out) == (1, True)
    assert [suites.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["8", "1", "0", "1"]
    assert "]]><b>" in suites.findtext(".//testcase[@name='model']/failure")


def test_settings_come_from_the_nearest_pyproject_that_has_them(run, module, tmp_path):
    (tmp_path / "pyproject.toml").write_text("""\ufeff[tool.teliti]
        addons_path = "other"
        skip = ["runtime"]
        exclude = ["old_*"]
        ignore = ["Manifest-Key-Missing"]
        per-file-ignores = {"./tool_rental/views/*" = ["view-mode"]}""")
    (module / "pyproject.toml").write_text("[build-system")
    for folder, manifest in (("other/extra", "{}"), ("addons/old_one", "nonsense")):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "__manifest__.py").write_text(manifest)
    edit(module / "__manifest__.py", '"author": "Teliti",', "")
    edit(module / "__manifest__.py", '["mail"]', '["mail", "extra"]')
    edit(module / "views/tool.xml", "list,form", "tree,form")
    assert run(module.parent)[:2] == (0, "PASS tool_rental (2 suppressed; skipped: runtime)\n")
    assert run(module.parent / "old_one")[0] == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[tool.teliti]\nsandbox = false", "has no key 'sandbox'"),
        ("[tool.teliti]\nignore = ['veiw-mode']", "Did you mean 'view-mode'?"),
        ("[tool.teliti]\nignore = 3", "list of strings"),
        ("[tool.teliti]\ntimeout = '5m'", "seconds"),
        ("[tool.teliti]\nskip = ['views']", "no stage 'views'"),
        ("[tool.teliti", "TOML"),
    ],
)
def test_a_bad_setting_is_named(run, module, text, words):
    (module.parent / "pyproject.toml").write_text(text)
    status, out, err = run("--static", module)
    assert (status, out, words in err) == (2, "", True)


def test_the_hook_verifies_each_changed_module_once(run, module, monkeypatch):
    monkeypatch.chdir(module.parent)
    entry = re.search("entry: teliti verify (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())[1].split()
    changed = "tool_rental/models/tool.py", "tool_rental/views/gone.xml", "setup.py"
    assert run(*entry, *changed)[:2] == (0, "PASS tool_rental (skipped: runtime)\n")
    assert run(*entry, "setup.py")[:2] == (0, "")


def test_a_stage_of_another_package_plugs_in(module, tmp_path):
    (tmp_path / "house-1.dist-info").mkdir()
    (tmp_path / "house-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: house\nVersion: 1")
    (tmp_path / "house-1.dist-info/entry_points.txt").write_text("[teliti.stages]\nhouse = house_rules:check")
    example = re.search(r"```python\n(# house_rules.py.*?)```", (ROOT / "docs/verifier.md").read_text(), re.DOTALL)
    (tmp_path / "house_rules.py").write_text(example[1])

    def teliti(*arguments):
        command = [Path(sys.executable).with_name("teliti"), "verify", "--static", "--json", *arguments, module]
        return subprocess.run(command, env={**os.environ, "PYTHONPATH": str(tmp_path)}, capture_output=True, text=True)

    done = teliti()
    assert (done.returncode, findings(done.stdout)) == (1, [("__manifest__.py", "house-website")])
    assert [stage["name"] for stage in json.loads(done.stdout)["modules"][0]["stages"]][-2:] == ["house", "runtime"]
    assert teliti("--ignore", "house-website").returncode == teliti("--skip", "house").returncode == 0
    (tmp_path / "house_rules.py").write_text("1 / 0")
    done = teliti()
    assert (done.returncode, "bug in house_rules" in done.stderr) == (2, True)


def test_static_stages_load_no_database_and_no_model(module):
    code = "import sys; from teliti_agent.cli.main import teliti\n"
    code += "teliti(sys.argv[1:], standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", code, "verify", "--static", module]
    done = subprocess.run(command, env={**os.environ, "PATH": ""}, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("PASS")
    assert not {"psycopg2", "llama_cpp", "numpy", "odoo"} & set(done.stdout.split())


def test_a_broken_dependency_is_one_finding_in_each_module(run, module):
    (extra := module.with_name("tool_extra")).mkdir()
    (extra / "__manifest__.py").write_text(
        '{"name": "E", "author": "T", "license": "LGPL-3", "depends": ["tool_rental"]}'
    )
    (extra / "__init__.py").write_text("from odoo import models\nclass T(models.Model):\n    _inherit = 'rental.tool'")
    edit(module / "models/tool.py", "class Tool(", "class Tool")
    out = run("--static", "--json", module.parent)[1]
    assert findings(out) == [("__manifest__.py", "dependency-broken"), ("models/tool.py", "python-syntax")]


@pytest.mark.parametrize("file", ["views/menus.xml", "models/partner.py", "static/src/board.js"])
def test_a_link_that_leaves_the_module_is_not_read(run, module, tmp_path, file):
    (tmp_path / "outside").write_text("private words")
    (module / file).unlink()
    (module / file).symlink_to(tmp_path / "outside")
    status, out, _ = run("--static", "--fix", module)
    assert (status, out.count("error ["), "[file-outside]" in out, "private words" in out) == (1, 1, True, False)


def test_loops_of_links_end(run, module):
    for name in "ab":
        (module / "static/src" / name).symlink_to("..")
        (module / "models" / name).symlink_to(".")
    edit(module / "__manifest__.py", "src/slip.scss", "**/**/*.scss")
    assert run("--static", module)[0] == 0
    edit(module / "models/__init__.py", "import partner", "import partner, a, b")
    assert findings(run("--static", "--json", module)[1]) == []
    (module / "views/menus.xml").unlink()
    (module / "views/menus.xml").symlink_to("menus.xml")
    assert findings(run("--static", "--json", module)[1]) == [("views/menus.xml", "file-unreadable")]


def test_what_cannot_be_checked_is_said(run, module):
    edit(module / "__manifest__.py", '"data"', '"external_dependencies": {"python": ["tool-sizes"]}, "data"')
    edit(module / "models/partner.py", "from odoo", f"import tool_sizes\nx = {' + '.join(['1'] * 700)}\nfrom odoo")
    status, out, _ = run("--static", "--json", module)
    assert (status, [rule for _, rule in findings(out)]) == (0, ["python-nesting", "library-absent"])


def test_an_empty_path_is_not_the_working_folder(run, module, monkeypatch):
    monkeypatch.chdir(module)
    assert (run("--static", "--fix", "")[0], run("--static", ".")[0]) == (2, 0)
    assert run("--static", "--timeout", "nan", ".")[0] == 2
