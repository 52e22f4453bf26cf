"""What code repairs by itself, and where it must not guess. The static stages judge here."""

import pytest

from teliti_agent.fixing.likeness import likeness
from teliti_agent.fixing.repair import LIKELY, SURE
from teliti_verifiers.rules import catalogue

PY, XML, CSV, MANIFEST = "note.py", "views.xml", "ir.model.access.csv", "__manifest__.py"
COPY, TOPIC = 'self.copy({"name": f"{self.name} again"})', '<field name="topic"/>'
LOOP = 'for note in self:\n            note.heading = (note.topic or "").upper()'
# The rules whose bad example in the verifier's reference is repaired to just its good one.
AS_IN_THE_REFERENCE = """
    python-syntax manifest-type version not-installable file-missing asset-missing bundle-unknown model-unknown
    call-arguments sequence-unknown model-redefined model-kind order-invalid related-type constraint-name
    decorator-arguments depends-on-id create-takes-list return-missing route-invalid code-syntax xml-syntax data-schema
    id-unknown id-invalid attribute-invalid expression-syntax domain-syntax template-unknown placeholder-obsolete
    js-import js-unregistered xpath-syntax xpath-position access-missing rule-name-unknown dependency-unknown
    dependency-cycle kanban-field
""".split()  # noqa: SIM905


def shown(sample, rule, text):
    if rule.before is not None:
        return sample.edit(rule.file, rule.before, f"{text}\n…")
    return sample.edit(rule.file, rule.good if rule.at is None else rule.at, text)


@pytest.mark.parametrize("name", AS_IN_THE_REFERENCE)
def test_a_rules_bad_example_becomes_its_good_one(patient, name):
    rule = catalogue()[name]
    bad, good = shown(patient("tool_rental"), rule, rule.bad), shown(patient("tool_rental", "good"), rule, rule.good)
    assert (bad.fix().verdict, bad.files()) == ("PASS", good.files())


@pytest.mark.parametrize(
    ("file", "right", "wrong"),
    [
        (PY, "topic = fields.Char()", "topic = fields.Char("),
        (PY, "topic = fields.Char()", "topic = fields.Char)"),
        (PY, "topic = fields.Char()", "topic = fields.String()"),
        (PY, '"_compute_heading")', '_compute_heading")'),
        (PY, "    topic = ", "     topic = "),
        (PY, "from odoo", "import left_over\n…"),
        (PY, '"pad.line", "note_id"', '"pad.line", "parent_id"'),
        (PY, 'depends("topic")', 'depends("subject")'),
        (PY, 'compute="_compute_heading"', 'compute="_shout"'),
        (PY, "(note.topic or", "(rec.topic or"),
        (PY, "action_copy(self)", "action_copy(sef)"),
        (XML, TOPIC, '<field name="topic">'),
        (XML, TOPIC, '<field name="topic/>'),
        (XML, "            </form>\n", ""),
        (XML, '<field name="res_model">', '<fild name="res_model">'),
        (XML, 'name="words"', 'name="word_count"'),
        (XML, 'name="action_copy"', 'name="button_copy"'),
        (XML, 'action="note_action"', 'action="action_note"'),
        (CSV, "model_id:id,group_id:id", "model_id,group_id"),
        (MANIFEST, '.csv", "views', '.csv" "views'),
        ("__init__.py", "import note\n", "…from . import never_written\n"),
    ],
)
def test_a_slip_is_undone_to_the_byte(pad, file, right, wrong):
    wanted = pad.files()
    assert (pad.edit(file, right, wrong).fix().verdict, pad.files()) == ("PASS", wanted)


@pytest.mark.parametrize(
    ("file", "old", "wrong", "repaired"),
    [
        (
            PY,
            LOOP,
            "self.heading = self.env._(self.topic)",
            "self:\n            record.heading = self.env._(record.topic)",
        ),
        (PY, "words = fields.Integer()", "…\n    fee = fields.Monetary()", "self.env.company.currency_id)\n    fee"),
        (PY, COPY, "return timedelta(days=1)", "from datetime import timedelta\n"),
        (XML, '"words"/>', '"words" readonly="not topic"/>', 'readonly="not parent.topic"'),
        (XML, TOPIC, '<field name="topic" invisible="!name || heading"/>', 'invisible="not name or heading"'),
        (
            XML,
            "<odoo>",
            '…<menuitem id="sub" name="Sub" parent="note_menu"/>',
            'note_action"/>\n    <menuitem id="sub"',
        ),
    ],
)
def test_a_fault_is_repaired(pad, file, old, wrong, repaired):
    assert pad.edit(file, old, wrong).fix().verdict == "PASS"
    assert repaired in pad.read(file)


def test_lines_get_the_groups_of_their_document_and_no_others(patient):
    rental, file = patient("tool_rental"), "security/ir.model.access.csv"
    rental.edit(file, "access_hire,hire,model_rental_hire,group_clerk,1,1,1,0\n", "")
    assert rental.fix().verdict == "PASS"
    assert [row.split(",")[2:4] for row in rental.read(file).splitlines()[2:]] == [["model_rental_hire", "group_clerk"]]


def test_lines_get_no_rights_unasked_where_a_rule_limits_their_document(pad):
    rule = '<record id="own" model="ir.rule"><field name="model_id" ref="model_pad_note"/></record>…'
    (pad.path / CSV).write_text("".join(pad.read(CSV).splitlines(keepends=True)[:2]))
    assert pad.edit(XML, "</odoo>", rule).fix().questions[0].options[0] == "Give pad.line the groups of pad.note"


def test_line_ends_and_other_scripts_survive(pad):
    pad.edit(PY, "    topic = ", "    # Catatan é 笔记\n…")
    wanted = pad.read(PY).replace("\n", "\r\n")
    (pad.path / PY).write_bytes(wanted.replace("action_copy(self):", "action_copy(self)").encode())
    assert (pad.fix().verdict, pad.read(PY)) == ("PASS", wanted)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        pytest.param(XML, TOPIC, '<field name="deadline"/>', id="no such field, and none like it"),
        pytest.param(XML, TOPIC, '…<field name="topics"/>', id="the field like it is there already"),
        pytest.param(XML, 'name="action_copy"', 'name="action_archive_all"', id="a method that was never written"),
        pytest.param(PY, COPY, "return (1 + 2 * 3", id="a bracket that may close in two places"),
        pytest.param(PY, '(note.topic or "").upper()', "note.date", id="only one of Odoo's own fields is like it"),
        pytest.param(PY, "Char()", 'Selection([("a", "A"), ("b", "B")], default="draft")', id="which default"),
        pytest.param(PY, COPY, "return self.env.user.partner_id.title", id="a field that Odoo no longer has"),
        pytest.param(
            PY,
            "    topic = ",
            '    currency_id = fields.Many2one("res.currency", related="company_id.currency_id")\n…',
            id="the first step of a related field",
        ),
        pytest.param(CSV, "access_note,note,model_pad_note,base.group_user,1,1,1,1\n", "", id="who may use it"),
        pytest.param(MANIFEST, '"views.xml"', '…, "lost/menus.xml"', id="a data file that is lost"),
    ],
)
def test_what_has_more_than_one_reading_is_left_as_it_was(pad, file, old, new):
    before = pad.edit(file, old, new).files()
    assert (pad.fix().verdict, pad.files()) == ("FAIL", before)


@pytest.mark.parametrize(("value", "verdict"), [('(note.topic or "").upper()', "PASS"), ("self.env.user.name", "FAIL")])
def test_a_field_is_stored_only_if_its_value_would_stay_right(pad, value, verdict):
    pad.edit(PY, '(note.topic or "").upper()', value).edit(PY, '_description = "Note"', '…\n    _order = "heading"')
    assert (pad.fix().verdict, "store=True" in pad.read(PY)) == (verdict, verdict == "PASS")


def test_likeness_is_more_than_nearness():
    same = [("partner", "partner_id"), ("date_due", "due_date"), ("status", "state"), ("adress", "address")]
    other = [("min_qty", "max_qty"), ("rate", "date"), ("street2", "street3"), ("action_lock", "action_unlock")]
    assert all(likeness(*pair) >= SURE for pair in same)
    assert all(likeness(*pair) < LIKELY for pair in [*other, ("partner_name", "partner_id"), ("end_date", "date")])
