"""What Odoo 16 meant must still hold on 19, or be named. The static stages judge here."""

import pytest

from teliti_agent.fixing import guard
from teliti_agent.rules import Refusal

PY, XML, MANIFEST = "note.py", "views.xml", "__manifest__.py"
METHOD, TOPIC = "    def action_copy", '<field name="topic"/>'
STATE = '\n    state = fields.Selection([("new", "New"), ("done", "Done")])'
SEARCH = """    @api.model
    def _name_search(self, name, args=None, operator="ilike", limit=100, name_get_uid=None):
        # People know a note by its topic.
        domain = ["|", ("name", operator, name), ("topic", operator, name)] if name else []
        return self._search(domain + (args or []), limit=limit)

…"""
NAME_GET = """    def name_get(self):
        return [(note.id, note.topic) for note in self]

    def action_name(self):
        return self.name_get()[0][1]

…"""
CONSTRAINTS = """_sql_constraints = [
        # Printed on the cover.
        ("name_unique", "UNIQUE(name)", "Taken, as is #1."),
    ]"""
PARTNERS = """<record id="partners" model="ir.ui.view"><field name="model">res.partner</field>
<field name="inherit_id" ref="base.view_partner_%s"/><field name="arch" type="xml">
<field name="email" position="after"><field name="ref" invisible="1"/></field></field></record>…"""


@pytest.fixture
def old(pad):
    return pad.edit(MANIFEST, "19.0.1", "16.0.1")


@pytest.mark.parametrize(
    ("file", "place", "written", "ported"),
    [
        (PY, METHOD, SEARCH, '    # People know a note by its topic.\n    _rec_names_search = ["name", "topic"]\n'),
        (PY, METHOD, NAME_GET, "= note.topic\n\n    def action_name(self):\n        return self.display_name\n"),
        (PY, METHOD, '    @api.returns("self")\n…', f"upper()\n\n{METHOD}"),
        (
            PY,
            '_name_unique = models.Constraint("UNIQUE(name)")',
            CONSTRAINTS,
            '    # Printed on the cover.\n    _name_unique = models.Constraint("UNIQUE(name)", "Taken, as is #1.")\n\n',
        ),
        (XML, TOPIC, """<field name="topic" context="{'default_x': active_id}"/>""", "{'default_x': id}"),
        (XML, "</odoo>", PARTNERS % "tree", '<field name="ref" column_invisible="1"/>'),
        (XML, "</odoo>", PARTNERS % "form", '<field name="ref" invisible="1"/>'),
    ],
)
def test_it_is_written_as_odoo_19_does(old, file, place, written, ported):
    outcome = old.edit(file, place, written).fix()
    assert (outcome.verdict, list(outcome.report.findings)) == ("PASS", [])
    assert ported in old.read(file)


@pytest.mark.parametrize(
    ("arguments", "modifiers"),
    [
        ('readonly=True, states={"new": [("readonly", False)]}', """readonly="state not in ['new']\""""),
        (
            'states={"done": [("readonly", True), ("required", True)]}',
            """readonly="state in ['done']" required="state in ['done']\"""",
        ),
    ],
)
def test_the_states_of_a_field_move_to_its_views(old, arguments, modifiers):
    assert old.edit(PY, "topic = fields.Char()", f"topic = fields.Char({arguments}){STATE}").fix().verdict == "PASS"
    assert "topic = fields.Char()" in old.read(PY)
    assert f'<field name="topic" {modifiers}/>' in old.read(XML)


def test_a_module_whose_version_names_no_series_is_known_by_its_views(pad):
    pad.edit(MANIFEST, "19.0.1.0.0", "0.1").edit(XML, "</odoo>", PARTNERS % "tree")
    assert pad.edit(XML, TOPIC, """<field name="topic" attrs="{'invisible': [('name', '=', 'x')]}"/>""").fix().written
    assert '<field name="ref" column_invisible="1"/>' in pad.read(XML)


def test_a_message_with_tags_stays_html(old):
    post = 'text = "<b>%s</b>" % self.name\n        self.message_post(body=text)\n        self.message_post(body="a<b")'
    old.edit(MANIFEST, '"base"', '"mail"').edit(PY, '_description = "Note"', '…\n    _inherit = "mail.thread"')
    assert old.edit(PY, "self.copy(", f"{post}\n        …").fix().verdict == "PASS"
    assert all(text in old.read(PY) for text in ("import Markup\n", "body=Markup(text)", 'body="a<b"'))


def test_what_would_do_nothing_on_19_is_named_and_written_only_when_asked(old):
    before = old.edit(PY, METHOD, SEARCH.replace("(args or [])", '(args or []) + [("topic", "!=", "x")]')).files()
    outcome = old.fix()
    assert (outcome.verdict, old.files()) == ("DECLINED", before)
    assert [each.message for each in outcome.left] == ["Odoo 19 never calls _name_search."]
    outcome = old.fix(partial=True)
    assert (outcome.verdict, outcome.reason) == ("PASS", "Not ported: note.py:21.")
    assert ("19.0.1" in old.read(MANIFEST), "_name_search" in old.read(PY)) == (True, True)


def test_the_guard_misses_a_field_that_is_no_longer_searched(pad):
    plain = pad.read(PY)
    before = pad.edit(PY, METHOD, SEARCH).files()
    after = plain.replace(METHOD, f'    _rec_names_search = ["name"]\n\n{METHOD}')
    with pytest.raises(Refusal, match="removes the search by topic"):
        guard.check(before, before | {PY: after.encode()})
