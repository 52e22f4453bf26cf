"""The edges of the rules: fixtures/modules/rules/<stage>.toml has pairs of edits of tool_rental.

In `file`, the text `at` becomes `bad`, which must give that one finding, or `good`, which must give none. An
ellipsis in either stands for the text of `at`. The finding is an error in `file`, unless `warning` or `found` says
otherwise, and its hint contains `hint`.
"""

import tomllib
from pathlib import Path

import pytest

from teliti_verifiers import Verdict
from teliti_verifiers.chain import STATIC_STAGES

RULES = Path(__file__).parents[3] / "fixtures/modules/rules"
EXAMPLES = [
    pytest.param(stage, example, id=f"{stage}-{example['rule']}")
    for stage in STATIC_STAGES
    for example in tomllib.loads((RULES / f"{stage}.toml").read_text(encoding="utf-8"))["example"]
]


@pytest.mark.parametrize(("stage", "example"), EXAMPLES)
def test_bad_example_gives_one_finding(tool_rental, stage, example):
    report = tool_rental.edit(example["file"], example["at"], example["bad"]).verify()
    severity = "warning" if example.get("warning") else "error"
    findings = [finding for finding in report.findings if severity == "warning" or finding.severity == "error"]
    assert [(each.stage, each.rule, each.severity, each.file) for each in findings] == [
        (stage, example["rule"], severity, example.get("found", example["file"]))
    ]
    assert findings[0].hint
    assert example.get("hint", "") in findings[0].hint
    assert report.verdict == (Verdict.PASS if severity == "warning" else Verdict.FAIL)


@pytest.mark.parametrize(("stage", "example"), EXAMPLES)
def test_good_example_gives_none(tool_rental, stage, example):
    report = tool_rental.edit(example["file"], example["at"], example["good"]).verify()
    assert (report.verdict, report.findings) == (Verdict.PASS, ())


def test_lines_on_the_contact_form_must_be_open_to_every_user(tool_rental):
    tool_rental.edit("models/partner.py", "fields.Char()", 'fields.One2many("rental.tool", "owner_id")')
    assert [(each.rule, each.file) for each in tool_rental.verify().findings] == [
        ("access-missing", "views/partner.xml")
    ]
    tool_rental.edit("views/partner.xml", 'name="rental_code"', '… groups="tool_rental.group_clerk"')
    assert tool_rental.verify().findings == ()


def test_a_private_method_that_a_test_calls_is_no_dead_code(tool_rental):
    tool_rental.edit("models/tool.py", "    def action_return", "    def _measure(self):\n        return self.size\n…")
    tool_rental.edit("tests/__init__.py", "", "def measure(tool):\n    return tool._measure()")
    assert [(each.rule, each.severity) for each in tool_rental.verify().findings] == [("field-unknown", "error")]
