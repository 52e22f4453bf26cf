import io
import re
from pathlib import Path

import polib
from odoo.tests import TransactionCase
from odoo.tools import file_path
from odoo.tools.translate import trans_export

I18N = Path(__file__).parents[1] / "i18n"


def places(catalogue):
    """Odoo applies a translation only at the places that the catalogue lists for it."""
    return {(entry.msgid, place) for entry in catalogue for place, _line in entry.occurrences}


def placeholders(text):
    return sorted(re.findall(r"%(?:\(\w+\))?s|</?\w+", text))


class TestTranslations(TransactionCase):
    def test_the_template_lists_every_term(self):
        exported = io.BytesIO()
        trans_export(None, ["teliti"], exported, "po", self.env)
        terms = places(polib.pofile(exported.getvalue().decode()))
        self.assertGreater(len(terms), 200)
        self.assertEqual(terms - places(polib.pofile(I18N / "teliti.pot")), set())

    def test_partner_and_draft_are_worded_as_in_odoos_accounting(self):
        ours, odoos = polib.pofile(I18N / "id.po"), polib.pofile(file_path("account/i18n/id.po"))
        for term in ("Partner", "Draft"):
            self.assertEqual(ours.find(term).msgstr, odoos.find(term).msgstr)
        self.assertEqual([each.msgstr for each in ours if re.search(r"(?i)\b(mitra|draf)(nya)?\b", each.msgstr)], [])

    def test_every_term_is_translated_with_its_placeholders(self):
        indonesian = {entry.msgid: entry.msgstr for entry in polib.pofile(I18N / "id.po").translated_entries()}
        terms = [entry.msgid for entry in polib.pofile(I18N / "teliti.pot")]
        self.assertEqual([term for term in terms if term not in indonesian], [])
        self.assertEqual([term for term in terms if placeholders(term) != placeholders(indonesian[term])], [])
