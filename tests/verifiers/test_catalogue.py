"""The examples that `teliti explain` and docs/rules.md show are true."""

import re
from pathlib import Path

import pytest

from teliti_verifiers import Verdict, fix
from teliti_verifiers.rules import catalogue, reference

ROOT = Path(__file__).parents[2]
SHOWN = [rule for rule in catalogue().values() if not rule.tested_in]
STATIC = [rule for rule in SHOWN if rule.stage != "runtime"]
RUNTIME = [rule for rule in SHOWN if rule.stage == "runtime"]


def each(rules):
    return pytest.mark.parametrize("rule", rules, ids=lambda rule: rule.name)


def assert_one_finding(report, rule):
    findings = [finding for finding in report.findings if rule.warning or finding.severity == "error"]
    assert [(f.stage, f.rule, f.file) for f in findings] == [(rule.stage, rule.name, rule.found or rule.file)]
    assert report.verdict == (Verdict.PASS if rule.warning else Verdict.FAIL)
    assert findings[0].hint
    assert bool(findings[0].edits) == rule.fixable


@each(STATIC)
def test_bad_example_gives_one_finding(tool_rental, rule):
    assert_one_finding(tool_rental.show(rule, rule.bad).verify(), rule)


@each([rule for rule in STATIC if rule.at is not None or rule.before is not None] + STATIC[:1])
def test_good_example_gives_none(tool_rental, rule):
    """The other good examples are the sample's own text."""
    report = tool_rental.show(rule, rule.good).verify()
    assert (report.verdict, report.findings) == (Verdict.PASS, ())


@each([rule for rule in STATIC if rule.fixable])
def test_fix_mends_the_bad_example(tool_rental, rule):
    assert [finding.rule for finding in fix(tool_rental.show(rule, rule.bad).path)] == [rule.name]
    assert tool_rental.verify().findings == ()


@each(RUNTIME)
def test_bad_example_on_a_real_odoo(note_pad, rule):
    if rule.name != "style-error":
        note_pad.edit("__manifest__.py", '"note_pad/static/note.scss"', "")  # Compiling it takes a second.
    assert_one_finding(note_pad.show(rule, rule.bad).verify(["runtime"]), rule)


def test_good_examples_on_a_real_odoo(note_pad):
    for rule in RUNTIME:
        note_pad.show(rule, rule.good)
    report = note_pad.verify(None)
    assert (report.verdict, report.findings) == (Verdict.PASS, ())
    assert report.stages[-1].note == "installed, 1 test passed; 9 uses worked"


@each([rule for rule in catalogue().values() if rule.tested_in])
def test_fault_that_is_no_text_has_its_own_test(rule):
    assert rule.name in (ROOT / rule.tested_in).read_text(encoding="utf-8")


def test_every_rule_in_the_source_is_explained():
    files = [file for part in ("index", "stages", "runtime") for file in ROOT.glob(f"verifiers/*/{part}/**/*.py")]
    pattern = (
        r'(?:\.(?:error|warning|finding)\(|\.add\([^()]*?,|\b(?:Unreadable|Fault|Mismatch)\(|\brule=)\s*"([a-z0-9-]+)"'
    )
    used = {name for file in files for name in re.findall(pattern, file.read_text(encoding="utf-8"))}
    assert len(used) > 100
    assert used <= catalogue().keys()


def test_the_manual_is_up_to_date():
    """Write it with `scripts/teliti explain --all > docs/rules.md`."""
    assert (ROOT / "docs/rules.md").read_text(encoding="utf-8") == reference() + "\n"
