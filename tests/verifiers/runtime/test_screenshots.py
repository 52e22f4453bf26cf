"""A module's screens in real Chromium."""

import socket
import struct

import pytest

from teliti_verifiers import Verdict

PARTNER = """

class Partner(models.Model):
    _inherit = "res.partner"

    permit = fields.Char()
"""
VIEWS = """\
<odoo>
    <record id="note_form" model="ir.ui.view">
        <field name="model">sample.note</field>
        <field name="arch" type="xml">
            <form><sheet><notebook>
                <page string="Name"><field name="name"/></page>
                <page string="Size"><field name="name" widget="sample_size"/></page>
            </notebook></sheet></form>
        </field>
    </record>
    <record id="notes" model="ir.actions.act_window">
        <field name="name">Notes</field>
        <field name="res_model">sample.note</field>
        <field name="view_mode">list,form</field>
    </record>
    <record id="admins_notes" model="ir.actions.act_window">
        <field name="name">Notes</field>
        <field name="res_model">sample.note</field>
        <field name="group_ids" eval="[(4, ref('base.group_system'))]"/>
    </record>
    <menuitem id="menu" action="notes"/>
    <record id="partner_form" model="ir.ui.view">
        <field name="model">res.partner</field>
        <field name="inherit_id" ref="base.view_partner_form"/>
        <field name="arch" type="xml">
            <notebook position="inside"><page string="../Permit"><group><field name="permit"/></group></page></notebook>
        </field>
    </record>
</odoo>
"""
# A saved record has a name, so only the second tab of the empty form fails.
WIDGET = """\
import { Component, xml } from "@odoo/owl";
import { registry } from "@web/core/registry";

fetch("http://127.0.0.1:PORT/", { mode: "no-cors" }).catch(() => {});

class Size extends Component {
    static template = xml`<span t-esc="size"/>`;
    static props = ["*"];
    get size() {
        // An empty name has no match.
        return String(this.props.record.data.name || "").match(/\\w/g).length;
    }
}
registry.category("fields").add("sample_size", { component: Size });
"""
ACCESS = (
    "id,name,model_id:id,group_id:id,perm_read,perm_write,perm_create\na,a,model_sample_note,base.group_user,1,1,1\n"
)


def test_a_fault_that_shows_only_in_a_browser(addon, runtime, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as outside:
        script = WIDGET.replace("PORT", str(outside.getsockname()[1]))
        files = {"views.xml": VIEWS, "ir.model.access.csv": ACCESS, "static/src/size.js": script}
        assets = {"web.assets_backend": ["sample/static/src/size.js"]}
        module = addon(
            code=PARTNER, files=files, data=["ir.model.access.csv", "views.xml"], assets=assets, depends=["web"]
        )
        report = runtime(module, screenshots=tmp_path / "pictures")
        outside.setblocking(False)
        with pytest.raises(BlockingIOError):
            outside.accept()

    assert report.verdict == Verdict.FAIL, report.error
    finding, unseen = report.findings
    assert (unseen.rule, "sample.admins_notes" in unseen.message) == ("not-exercised", True)
    assert (finding.rule, finding.file, finding.line) == ("client-error", "static/src/size.js", 11)
    assert "the empty form of notes fails with TypeError" in finding.message
    pictures = {file.name: file.read_bytes() for file in (tmp_path / "pictures/sample").iterdir()}
    own = {"notes.list.png", "notes.form.png", "notes.form.2-size.png", "notes.new.png", "notes.new.2-size.png"}
    assert {name for name in pictures if name.startswith("notes")} == own
    assert len([name for name in pictures if name.startswith("partner_form.form")]) == 2
    assert len(set(pictures.values())) == len(pictures) == 7
    assert {struct.unpack(">II", content[16:24]) for content in pictures.values()} == {(1440, 900)}


def test_no_browser_is_started_for_a_module_that_has_failed(addon, runtime, tmp_path):
    report = runtime(addon(code="raise ValueError\n"), screenshots=tmp_path / "pictures")
    assert [finding.rule for finding in report.findings] == ["install-error"]
    assert report.stages[-1].note.endswith("no screenshots")
    assert not (tmp_path / "pictures").exists()
