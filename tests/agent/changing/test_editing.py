"""Each change is the smallest edit, in the file's own style, and the read-back notices any other."""

import pytest

from teliti_agent.coding.spec import Choice, FieldSpec, Place
from teliti_agent.rules import Refusal

GRADE = FieldSpec(name="grade", label="Grade", type="choice", choices=[Choice(key="a", label="A")], required=True)
FORM, LIST = " " * 24, " " * 16


@pytest.mark.parametrize(
    ("kind", "field", "more", "lines"),
    [
        (
            "required",
            "barcode",
            {},
            [
                "-     barcode = fields.Char()  # Printed by the supplier.",
                "+     barcode = fields.Char(required=True)  # Printed by the supplier.",
            ],
        ),
        ("optional", "name", {}, ["-     name = fields.Char(required=True)", "+     name = fields.Char()"]),
        ("default", "price", {"default": 1.5}, ["+         default=1.5,"]),
        (
            "help",
            "price",
            {"text": 'Per 5" piece'},
            [
                '-         help="For one piece",  # Not for a box.',
                "+         help='Per 5\" piece',  # Not for a box.",
            ],
        ),
        (
            "label",
            "weight",
            {"text": "Mass"},
            [
                "-     weight = fields.Float(digits=(8, 2))",
                '+     weight = fields.Float(digits=(8, 2), string="Mass")',
                f'- {FORM}<field name="weight" string="Weight (kg)" />',
                f'+ {FORM}<field name="weight" />',
            ],
        ),
        ("show", "size", {"view": "list", "place": Place(before="price")}, [f'+ {LIST}<field name="size" />']),
        (
            "hide",
            "price",
            {"view": "list"},
            [f'- {LIST}<field name="price" />', f'+ {LIST}<field name="price" column_invisible="1" />'],
        ),
        (
            "move",
            "barcode",
            {"view": "form", "place": Place(after="notes")},
            [f'{sign} {FORM}<field name="barcode" /> <!-- Scanned. -->' for sign in "-+"],
        ),
    ],
)
def test_only_the_lines_of_the_change_differ(store, kind, field, more, lines):
    assert store.edit(kind, field, **more) == lines
    assert b'"version": "19.0.1.3.0",' in store.files()["__manifest__.py"]


def test_new_code_follows_the_habits_of_its_file(workshop):
    assert workshop.edit("add", "grade", "bengkel.servis", new=GRADE) == [
        "+     grade = fields.Selection([('a', 'A')], 'Grade', required=True)"
    ]


def test_a_choice_goes_into_the_constant_that_holds_them(workshop):
    more = {"choice": Choice(key="batal", label="Batal"), "place": Place(after="dikerjakan")}
    assert workshop.edit("choice", "status", "bengkel.servis", **more) == ["+     ('batal', 'Batal'),"]


def test_windows_line_ends_are_kept(store):
    store.rewrite("item.py", "\n", "\r\n", before=True)
    lines = store.edit("unique", "barcode")
    assert all(line.startswith("+") and line.endswith("\r") for line in lines)
    assert """'UNIQUE("barcode")'""" in "".join(lines)


def test_a_view_of_another_addon_is_extended(store):
    lines = store.edit("hide", "website", "res.partner", view="form")
    assert all(line.startswith("+") for line in lines)
    assert '<attribute name="invisible">1</attribute>' in "".join(lines)


def test_choices_that_two_fields_share_are_left_alone(workshop):
    workshop.rewrite("models/servis.py", "    # biaya\n", "    awal = fields.Selection(STATUS)\n")
    with pytest.raises(Refusal, match="shared with another field"):
        workshop.edit("choice", "status", "bengkel.servis", choice=Choice(key="batal", label="Batal"))


@pytest.mark.parametrize(
    ("file", "old", "new", "fault"),
    [
        ("item.py", "Char(required=True)  #", "Char()  #", "store.item.barcode has required False"),
        ("item.py", "  # Not for a box.", "", "More of this file changed"),
        ("item.py", "self.notes = False", "pass", "More of this file changed"),
        ("item.py", "    notes =", "    extra = fields.Char()\n    notes =", "store.item.extra was not asked for"),
        ("views.xml", '<field name="notes" />', "", "Other fields of store_room.item_form changed"),
        ("views.xml", '"barcode" />', '"barcode" required="0" />', "sets required of barcode otherwise"),
        ("__manifest__.py", "19.0.1.3.0", "19.0.1.2.3", "The version is the same"),
    ],
)
def test_the_read_back_finds_an_edit_that_was_not_asked_for(store, file, old, new, fault):
    store.edit("required", "barcode")
    store.rewrite(file, old, new)
    assert fault in " ".join(store.faults())
