"""What the runtime stage finds by using a module, and what it must not hold against one."""

import pytest


@pytest.fixture(autouse=True)
def without_styles(note_pad):
    note_pad.edit("__manifest__.py", '"note_pad/static/note.scss"', "")


def found(sample):
    report = sample.verify(["runtime"])
    assert report.verdict != "ERROR", report.error
    return [(each.rule, each.file, each.line) for each in report.findings]


def test_each_fault_is_told_once_at_its_line(note_pad):
    note_pad.edit("note.py", 'self.copy({"name": f"{self.name} again"})', "return self.titel")
    note_pad.edit(
        "note.py",
        "    words = fields.Integer()",
        """…
    double = fields.Integer(compute="_compute_double")
    _sql_constraints = [("positive", "CHECK(words > 0)", "Too few.")]

    def _compute_double(self):
        self.double = self.words * 2""",
    )
    note_pad.edit("views.xml", "list,form", "tree,form")
    assert found(note_pad) == [
        ("use-error", "note.py", 21),
        ("constraint-ignored", "note.py", 31),
        ("use-error", "note.py", 34),
        ("use-error", "views.xml", 14),
    ]


def test_lines_on_a_form_of_odoo_must_be_open_to_all_who_see_it(note_pad):
    note_pad.edit(
        "note.py",
        "class Line(",
        """class Partner(models.Model):
    _inherit = "res.partner"

    note_ids = fields.One2many("pad.note", "partner_id")


…""",
    )
    note_pad.edit("note.py", "    topic =", '    partner_id = fields.Many2one("res.partner")\n…')
    note_pad.edit("ir.model.access.csv", "model_pad_note,base.group_user", "model_pad_note,base.group_partner_manager")
    note_pad.edit(
        "views.xml",
        "<odoo>",
        """…<record id="partner" model="ir.ui.view">
        <field name="model">res.partner</field><field name="inherit_id" ref="base.view_partner_form"/>
        <field name="arch" type="xml"><sheet><field name="note_ids"/></sheet></field></record>""",
    )
    assert found(note_pad) == [("use-denied", "views.xml", 1)]
    note_pad.edit("views.xml", 'name="note_ids"', '… groups="base.group_partner_manager"')
    assert found(note_pad) == []


def test_a_missing_field_fails_a_report_that_is_in_no_print_menu(note_pad):
    note_pad.edit("views.xml", '<field name="binding_model_id" ref="model_pad_note"/>', "")
    note_pad.edit("views.xml", "<p t-out", '<b t-field="note.size"/>…')
    assert found(note_pad) == [("report-error", "views.xml", 22)]


def test_a_refusal_or_a_crash_on_a_made_up_value_is_no_fault(note_pad):
    note_pad.edit("note.py", "from odoo import", "import json\nfrom odoo.exceptions import UserError\n…")
    note_pad.edit(
        "note.py",
        'self.copy({"name": f"{self.name} again"})',
        'self.env.cr.commit()\n        raise UserError("Not yet.")',
    )
    note_pad.edit(
        "note.py",
        "    words = fields.Integer()",
        """…
    model = fields.Char(required=True)

    @api.constrains("model")
    def _check_model(self):
        for line in self:
            self.env[line.model].search([])""",
    )
    note_pad.edit("note.py", '(note.topic or "").upper()', '(note.topic or "")')
    assert found(note_pad) == [("not-exercised", "note.py", 27)]
