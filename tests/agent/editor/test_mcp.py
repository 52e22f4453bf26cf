"""`teliti mcp`, as a child process of the SDK's own client."""

import os
import shutil
import sys
import time
from pathlib import Path

import psutil
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

TELITI = Path(sys.executable).with_name("teliti")
MODULES = Path(__file__).parents[3] / "fixtures/modules"


class Editor:
    def __init__(self, portal, client):
        self.portal, self.client, self.progress = portal, client, []

    def start(self, tool, **arguments):
        async def note(done, total, message):
            self.progress.append(message)

        return self.portal.start_task_soon(lambda: self.client.call_tool(tool, arguments, progress_callback=note))

    def __call__(self, tool, **arguments):
        result = self.start(tool, **arguments).result()
        assert not result.is_error, result.content
        return result.structured_content

    def error(self, tool, **arguments):
        result = self.start(tool, **arguments).result()
        assert result.is_error
        return result.content[0].text


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    env = {**os.environ, "TELITI_DATA": str(tmp_path_factory.mktemp("data"))}
    server = StdioServerParameters(command=str(TELITI), args=["mcp", "--model=compact"], env=env)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Editor(portal, client)


@pytest.fixture
def note_pad(tmp_path):
    return shutil.copytree(MODULES / "note_pad", tmp_path / "note_pad")


def test_each_tool_is_described_and_in_the_manual(editor):
    manual = (MODULES.parents[1] / "docs/mcp.md").read_text(encoding="utf-8")
    tools = editor.portal.call(editor.client.list_tools).tools
    assert len(tools) == 10
    for tool in tools:
        [row] = [line for line in manual.splitlines() if line.startswith(f"| `{tool.name}`")]
        assert tool.description
        assert all(f"`{name}`" in row for name in tool.input_schema["properties"]), tool.name


def test_models_fields_and_ids(editor):
    assert editor("find_models", words="sales order", depends=["sale"])["models"][0]["name"] == "sale.order"
    [field] = editor("model_fields", model="sale.order", words="partner_invoice", depends=["sale"])["fields"]
    assert (field["type"], field["comodel"], field["addon"]) == ("many2one", "res.partner", "sale")
    found = editor("find_xml_ids", words="sale manager", model="res.groups", depends=["sale"])
    assert found == {"xml_ids": [{"id": "sales_team.group_sale_manager", "model": "res.groups"}], "total": 1}
    assert "Close to it: sale.order" in editor.error("model_fields", model="sales.order", depends=["sale"])
    assert "no model 'sale.order'" in editor.error("model_fields", model="sale.order", depends=["base"])
    assert "no addon 'sales'" in editor.error("find_models", words="", depends=["sales"])


def test_views_and_xpath_targets(editor):
    views = editor("find_views", model="res.partner", depends=["base"])["views"]
    assert [view["id"] for view in views if view["default"] and view["type"] == "form"] == ["base.view_partner_form"]
    form = {"view": "base.view_partner_form"}
    assert editor("view_arch", **form)["arch"].startswith("<form")
    chatter = {"xpath": "//chatter", **form}
    assert editor("view_arch", **chatter) == {"matches": False}
    assert editor("view_arch", **chatter, depends=["mail"])["arch"].startswith("<chatter")
    assert "not valid XPath" in editor.error("view_arch", xpath="//field[", **form)


def test_a_module_is_read_anew_after_an_edit(editor, note_pad):
    def names():
        return {field["name"] for field in editor("model_fields", model="pad.line", module=str(note_pad))["fields"]}

    before = names()
    with (note_pad / "note.py").open("a") as file:
        file.write("    pages = fields.Integer()\n")
    assert names() - before == {"pages"}


def test_a_fail_is_a_result_and_bad_input_an_error(editor, note_pad):
    (note_pad / "views.xml").write_text((note_pad / "views.xml").read_text().replace('"topic"', '"subject"'))
    [report] = editor("verify", path=str(note_pad), static=True)["modules"]
    [finding] = report["findings"]
    assert (report["verdict"], finding["file"]) == ("FAIL", "views.xml")
    assert editor("explain_rule", rule=finding["rule"])["result"].startswith(finding["rule"])
    assert "does not exist" in editor.error("verify", path=str(note_pad / "--help"))
    assert "path" in editor.error("verify", path="")


def test_a_cancelled_call_ends_its_command(editor, note_pad):
    def commands():
        family = psutil.Process().children(recursive=True)
        return [
            each
            for each in psutil.process_iter(["cmdline"])
            if each in family and str(note_pad) in (each.info["cmdline"] or ())
        ]

    (note_pad / "__init__.py").write_text("import time\ntime.sleep(200)\n")
    call = editor.start("verify", path=str(note_pad))
    while not (running := commands()):
        assert not call.done()
        time.sleep(0.05)
    call.cancel()
    assert psutil.wait_procs(running, timeout=30)[1] == []


def test_the_builder_writes_a_module_that_passes(editor, tmp_path):
    result = editor("new_module", request="A module for books: title (required), ISBN, pages", out=str(tmp_path))
    assert (result["verdict"], result["modules"][0]["scope"]) == ("PASS", "full")
    assert Path(result["folder"]).parent == tmp_path
    assert (Path(result["folder"]) / "__manifest__.py").is_file()
    assert any("runtime" in message for message in editor.progress)


def test_a_change_asks_and_is_then_made_in_place(editor, tmp_path):
    store = shutil.copytree(MODULES / "store_room", tmp_path / "store_room")
    before, call = (store / "views.xml").read_text(), {"path": str(store), "request": "show the weight"}
    asked = editor("change_module", **call)
    assert (asked["verdict"], (store / "views.xml").read_text()) == ("QUESTION", before)
    assert "no answer" in editor.error("change_module", **call, answers=["kanban"])
    result = editor("change_module", **call, answers=["list"])
    assert (result["verdict"], result["written"]) == ("PASS", ["__manifest__.py", "views.xml"])
    assert (result["upgrade"]["lost"], result["upgrade"]["records"]) == (0, 9)
    assert (store / "views.xml").read_text().count('<field name="weight"') == 2


def test_a_repair_is_made_in_place(editor, note_pad):
    good = (note_pad / "views.xml").read_text()
    (note_pad / "views.xml").write_text(good.replace("list,form", "tree,form"))
    assert editor("fix_module", path=str(note_pad))["verdict"] == "PASS"
    assert (note_pad / "views.xml").read_text() == good
