"""Fixes change what they must, and leave every other byte."""

import itertools

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from lxml import etree

from teliti_verifiers import Options, Verdict, fix
from teliti_verifiers.index import Index
from teliti_verifiers.stages.modifiers import as_expressions

MANIFEST, TOOL, VIEWS = "__manifest__.py", "models/tool.py", "views/tool.xml"
ACCESS = "security/ir.model.access.csv"
OWNER, LIST = '<field name="owner_id"/>', '<list><field name="name"/></list>'


def contents(sample):
    return {file: file.read_bytes() for file in sample.path.rglob("*") if file.is_file()}


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_a_module_for_odoo_16_comes_back_byte_for_byte(tool_rental, newline):
    tool_rental.edit(VIEWS, LIST, "<list\n   string = 'Alat é' ><!-- <tree> --><field name='name'/></list >")
    tool_rental.edit(TOOL, "    def action_return", "    # Kembalikan é\n…")
    wanted = {file: text.replace(b"\n", newline.encode()) for file, text in contents(tool_rental).items()}
    for file, old, new in [
        (MANIFEST, "19.0.1", "16.0.1"),
        (VIEWS, "<list\n", "<tree\n"),
        (VIEWS, "</list >", "</tree >"),
        (
            VIEWS,
            '<list editable="bottom"><field name="days"/></list>',
            '<tree editable="bottom"><field name="days"/></tree>',
        ),
        (VIEWS, "list,form", "tree,form"),
        (VIEWS, "invisible=\"state == 'free'\"", "attrs=\"{'invisible': [('state', '=', 'free')]}\""),
        (VIEWS, "<chatter/>", '<div class="oe_chatter">\n  <field name="message_ids"/>\n</div>'),
        ("data/cron.xml", "    </record>", '        <field name="numbercall">-1</field>\n…'),
        ("controllers/main.py", '"jsonrpc"', '"json"'),
        (TOOL, "    def action_return", "    @api.multi\n…"),
    ]:
        tool_rental.edit(file, old, new)
    for file, text in contents(tool_rental).items():
        file.write_bytes(text.replace(b"\n", newline.encode()))
    assert [finding.rule for finding in tool_rental.verify().findings] == ["series"]
    assert len(fix(tool_rental.path)) == 9
    assert contents(tool_rental) == wanted
    assert fix(tool_rental.path) == ()


@pytest.mark.parametrize(
    ("file", "old", "broken"),
    [
        (MANIFEST, "{", "\ufeff{"),
        (ACCESS, "id,name", "\ufeffid,name"),
        (ACCESS, "id,name,model_id:id", "ID, Name, Model Id:id"),
        (MANIFEST, '        "views/menus.xml",\n', "…"),
        (MANIFEST, '        "security/groups.xml",\n', ""),
        ("models/__init__.py", "from . import partner\n", ""),
        (TOOL, "import api, fields, models", "import api, fields"),
    ],
)
def test_a_slip_is_undone(tool_rental, file, old, broken):
    wanted = contents(tool_rental)
    tool_rental.edit(file, old, broken)
    fix(tool_rental.path)
    assert contents(tool_rental) == wanted


def test_a_view_that_extends_a_mended_kanban_is_mended_too(tool_rental):
    kanban = '<kanban><templates><t t-name="kanban-menu"/><t t-name="kanban-box"><div/></t></templates></kanban>'
    heir = """<record id="heir" model="ir.ui.view"><field name="model">rental.tool</field>
        <field name="inherit_id" ref="tool_list"/>
        <field name="arch" type="xml"><xpath expr="//t[@t-name='kanban-box']/div"><b/></xpath></field></record>"""
    fix(tool_rental.edit(VIEWS, LIST, kanban).edit(VIEWS, "</odoo>", f"{heir}…").path)
    assert (tool_rental.verify().findings, "kanban-" in tool_rental.read(VIEWS)) == ((), False)


def test_one_finding_mends_every_place_of_its_cause(tool_rental):
    tool_rental.edit(TOOL, 'self.write({"state": "free"})', "\n        ".join(["self._cr.flush()"] * 40))
    assert [finding.rule for finding in fix(tool_rental.path)] == ["deprecated"]
    assert tool_rental.read(TOOL).count("self.env.cr.flush()") == 40


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("['base']", "['base', \"mail\"]"),
        ("[]", '["mail"]'),
        ('[\n        "base",  # core\n    ]', '[\n        "base",  # core\n        "mail",\n    ]'),
    ],
)
def test_a_dependency_is_added_in_the_style_of_the_list(tool_rental, before, after):
    fix(tool_rental.edit(MANIFEST, '["mail"]', before).path)
    assert f'"depends": {after},' in tool_rental.read(MANIFEST)


def test_constraints_keep_their_names_and_messages(tool_rental):
    old = """    _sql_constraints = [('a', 'CHECK(id > 0)', "É"),\n        ("b", "UNIQUE(state)", "B"),\n    ]\n"""
    fix(tool_rental.edit(TOOL, "    _name_unique", old + "…").path)
    new = (
        """    _a = models.Constraint(\n        'CHECK(id > 0)',\n        "É",\n    )\n    _b = models.Constraint(\n"""
    )
    assert new in tool_rental.read(TOOL)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("data/cron.xml", "</record>", '<field name="numbercall">1</field>…'),
        (TOOL, "owner_id.city", "owner_id.mobile"),
        (TOOL, 'self.write({"state": "free"})', "return self.env.user.groups_id"),
        (TOOL, "    _name_unique", '    _sql_constraints = [  # Why\n        ("a", "UNIQUE(state)", "A")]\n…'),
        (TOOL, "    _name_unique", '    _sql_constraints = [("order", "UNIQUE(state)", "A")]\n…'),
        (VIEWS, OWNER, """<field name="owner_id" attrs="{'invisible': [('name', 'ilike', 'a')]}"/>"""),
        (VIEWS, OWNER, """<field name="owner_id" states="out" attrs="{'invisible': [('name', '=', 'a')]}"/>"""),
        (MANIFEST, "19.0.1", "20.0.1"),
    ],
)
def test_what_may_change_the_meaning_is_left_alone(tool_rental, file, old, new):
    before = contents(tool_rental.edit(file, old, new))
    assert fix(tool_rental.path) == ()
    assert (contents(tool_rental), tool_rental.verify().verdict) == (before, Verdict.FAIL)


def test_a_suppressed_finding_is_not_fixed(tool_rental):
    tool_rental.edit(VIEWS, "list,form", "tree,form")
    assert fix(tool_rental.path, options=Options(ignore=(("view-mode", "*"),))) == ()


def test_a_suppressed_place_is_left_out_of_a_fix(tool_rental):
    lines = "self._cr.flush()\n        self._cr.flush()  # teliti: ignore[deprecated]"
    fix(tool_rental.edit(TOOL, 'self.write({"state": "free"})', lines).path)
    assert lines.replace("_cr", "env.cr", 1) in tool_rental.read(TOOL)


def test_files_that_need_each_other_end_the_rounds(tool_rental):
    tool_rental.edit(VIEWS, "</odoo>", '<menuitem id="below" name="Below" parent="menu_tools"/>…')
    assert len(fix(tool_rental.path)) < 5
    assert [finding.rule for finding in tool_rental.verify().findings] == ["load-order"]


CONDITIONS = st.sampled_from(
    [
        ("a", "=", False),
        ("a", "!=", False),
        ("a", "=", True),
        ("b", "=", "x"),
        ("b", "not in", ["x", "y"]),
        ("c", ">", 1),
    ]
).map(lambda condition: [condition])
TERMS = st.recursive(
    CONDITIONS,
    lambda term: (
        term.map(lambda one: ["!", *one]) | st.builds(lambda s, a, b: [s, *a, *b], st.sampled_from("&|"), term, term)
    ),
    max_leaves=6,
)


def holds(domain, record):
    stack = []
    for term in reversed(domain):
        if term == "!":
            stack.append(not stack.pop())
        elif term in ("&", "|"):
            stack.append((all if term == "&" else any)([stack.pop(), stack.pop()]))
        else:
            value, other = record[term[0]], term[2]
            tests = {"=": value.__eq__, "!=": value.__ne__, ">": value.__gt__, "not in": lambda o, v=value: v not in o}
            stack.append(tests[term[1]](other))
    return all(stack)


@pytest.fixture(scope="module")
def partner():
    return Index().scope([]).models["res.partner"]


@seed(5)
@settings(max_examples=150, deadline=None, database=None)
@given(st.lists(TERMS, min_size=1, max_size=3))
def test_attrs_mean_the_same_as_an_expression(partner, terms):
    domain = [each for term in terms for each in term]
    expression = as_expressions(etree.Element("field", attrs=repr({"invisible": domain})), partner)["invisible"]
    for values in itertools.product([True, False], "xz", [1, 2]):
        record = dict(zip("abc", values, strict=True))
        assert bool(eval(expression, {}, record)) == holds(domain, record)
