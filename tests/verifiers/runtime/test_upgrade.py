import shutil
from pathlib import Path

from teliti_verifiers import Subject
from teliti_verifiers.runtime.upgrade import try_upgrade

NOTE_PAD = Path(__file__).parents[3] / "fixtures/modules/note_pad"
OLD = """
class Extra(models.Model):
    _inherit = "pad.note"

    colour = fields.Char()
    size = fields.Selection([("small", "Small"), ("big", "Big")])
    shelf = fields.Char()
    reader_ids = fields.Many2many("res.partner")


class Sealed(models.Model):
    _name = "pad.sealed"
    _description = "Sealed"

    def create(self, values):
        raise ValueError("never")
"""
NEW = """
class Extra(models.Model):
    _inherit = "pad.note"

    size = fields.Selection([("big", "Big")])
    shelf = fields.Char(required=True, default="A")
    author = fields.Char(required=True)
    code = fields.Char(default="same")

    _code_unique = models.Constraint("UNIQUE(code)")
"""


def test_an_upgrade_that_loses_values_is_caught_and_old_rows_that_break_a_rule_are_told(tmp_path):
    for version, code in ("old", OLD), ("new", NEW):
        shutil.copytree(NOTE_PAD, tmp_path / version / "note_pad")
        with (tmp_path / version / "note_pad/note.py").open("a") as file:
            file.write(code)

    upgrade = try_upgrade(tmp_path / "old/note_pad", Subject(tmp_path / "new/note_pad"))

    lost = sorted(finding.message.split()[5] for finding in upgrade.findings if finding.severity == "error")
    assert lost == ["pad.note.colour", "pad.note.reader_ids", "pad.note.size"]
    assert upgrade.lost == 6
    told = {finding.rule: finding.message for finding in upgrade.findings if finding.severity == "warning"}
    assert told.keys() == {"value-filled", "required-in-forms-only", "constraint-left-out", "not-exercised"}
    assert "shelf" in told["value-filled"] and "author" in told["required-in-forms-only"]
    assert "not exercised: pad.sealed" in upgrade.note
