"""Verdicts of the runtime stage, on a real Odoo."""

import pytest

from teliti_verifiers.runtime.stock import time_stock_install


def found(report):
    return [(finding.rule, finding.file, finding.line) for finding in report.findings]


def note(report):
    return report.stages[-1].note.partition(";")[0]


def test_a_module_without_tests_is_said_to_have_none(addon, runtime):
    report = runtime(addon())
    assert (report.verdict, note(report)) == ("PASS", "installed, no tests")


def test_it_runs_the_tests_that_odoo_would(addon, runtime):
    more = """\
        from odoo.tests import HttpCase, TransactionCase, tagged
        from .test_it import TestIt

        @tagged("post_install", "-at_install")
        class TestLater(HttpCase):
            def test_page(self):
                self.assertEqual(self.url_open("/web/health").status_code, 200)

        @tagged("-standard")
        class TestByHand(TransactionCase):
            def test_slow(self):
                self.fail()

        class TestChild(TestIt):
            pass

        def test_plain():
            assert False
    """
    tests = """
        def test_form(self):
            with Form(self.env["sample.note"]) as form:
                form.name = "A"
        def test_subtests(self):
            for number in (1, 2):
                with self.subTest(number=number):
                    self.assertTrue(number)
        def test_skipped(self):
            self.skipTest("not today")
    """
    files = {
        "tests/__init__.py": "from . import test_it, test_more",
        "tests/test_more.py": more,
        "tests/test_stale.py": "1 / 0",
        "tests/conftest.py": "1 / 0",
        "pytest.ini": "[pytest]\naddopts = -k nothing",
    }
    report = runtime(addon(tests=tests, files=files))
    assert (report.verdict, note(report)) == ("PASS", "installed, 3 tests passed, 1 test skipped")
    assert found(report) == [("test-not-run", "tests/test_more.py", 17), ("test-not-run", "tests/test_stale.py", 1)]


def test_each_failure_is_placed_in_the_module(addon, runtime):
    tests = """
        def test_fails(self):
            self.assertEqual(1, 2)
        def test_raises(self):
            self.env["sample.note"].divide()
        def test_subtest(self):
            with self.subTest():
                self.fail("inside")
        def test_passes(self):
            pass
    """
    broken = """\
        from odoo.tests import TransactionCase, tagged
        @tagged("post_install", "-at_install")
        class TestBroken(TransactionCase):
            @classmethod
            def setUpClass(cls):
                super().setUpClass()
                cls.env.ref("sample.absent")
            def test_one(self): pass
            def test_two(self): pass
    """
    files = {"tests/__init__.py": "from . import test_it, test_broken", "tests/test_broken.py": broken}
    report = runtime(addon(code="Note.divide = lambda self: 1 / 0", tests=tests, files=files))
    assert (report.verdict, note(report)) == ("FAIL", "installed, 1 test passed, 5 tests failed")
    assert found(report) == [
        ("test-error", "note.py", 9),
        ("test-error", "tests/test_broken.py", 7),
        ("test-failure", "tests/test_it.py", 5),
        ("test-failure", "tests/test_it.py", 10),
    ]
    assert all(finding.hint and "/tmp" not in finding.message for finding in report.findings)


RECORD = '<odoo>\n<record id="a" model="sample.note">\n<field name="nome">A</field></record></odoo>'
ROWS = "id,name,model_id:id,perm_read\na,a,model_sample_note,1\nb,b,model_absent,1\n"
FAULTS = {
    "import": ({"code": "import absent_library"}, ("install-error", "note.py", 9)),
    "field": (
        {"files": {"note.py": "from odoo import fields, models\nclass P(models.Model):\n _inherit = 'res.partner'\n"
                              " other_id = fields.Many2one('absent')"}},
        ("install-error", "note.py", 4),
    ),
    "record": ({"data": ["d.xml"], "files": {"d.xml": RECORD}}, ("install-error", "d.xml", 2)),
    "row": (
        {"data": ["ir.model.access.csv"], "files": {"ir.model.access.csv": ROWS}},
        ("install-error", "ir.model.access.csv", 3),
    ),
    "exit on import": ({"code": "import os; os._exit(0)"}, ("exits-early", "__manifest__.py", 1)),
    "exit in a test": ({"tests": "def test_it(self): os._exit(0)"}, ("exits-early", "tests/test_it.py", 4)),
    "pytest is stopped": (
        {"tests": "def test_it(self): __import__('pytest').exit('bye', 0)"},
        ("exits-early", "tests/test_it.py", 4),
    ),
    "name of Odoo's": ({"name": "contacts"}, ("module-shadowed", "__manifest__.py", 1)),
}  # fmt: skip


@pytest.mark.parametrize(("module", "finding"), FAULTS.values(), ids=FAULTS)
def test_fault(addon, runtime, module, finding):
    report = runtime(addon(**module))
    assert (report.verdict, found(report)) == ("FAIL", [finding])


def test_a_required_field_on_a_table_with_records_is_a_warning(addon, runtime):
    report = runtime(
        addon(code="class P(models.Model):\n _inherit = 'res.partner'\n permit = fields.Char(required=True)")
    )
    assert (report.verdict, found(report)) == ("PASS", [("required-in-forms-only", "__manifest__.py", 1)])


def test_a_sibling_is_installed_afresh_each_time(addon, runtime):
    addon("first")
    second = addon(
        "second", depends=["first"], files={"note.py": ""}, tests="def test_it(self): self.env['sample.note']"
    )
    assert runtime(second).verdict == "PASS"
    addon("first", code="1 / 0")
    (finding,) = runtime(second).findings
    assert (finding.rule, finding.hint) == ("dependency-install", "Run `teliti verify` on first itself.")


def test_a_declared_library_that_is_absent_is_no_verdict(addon, runtime):
    report = runtime(addon(external_dependencies={"python": ["absent_library"]}))
    assert report.verdict == "ERROR"
    assert "absent_library" in report.error and "pip" in report.error


def test_the_baseline_installs_and_tests_on_a_new_database(addon):
    assert time_stock_install(addon(tests="def test_it(self): pass")) > 0
