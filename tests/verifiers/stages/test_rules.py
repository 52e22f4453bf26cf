"""Each rule has a bad and a good example in fixtures/modules/rules/<stage>.toml, as an edit of tool_rental.

In `file`, the text `at` becomes `bad`, which must give that one finding, or `good`, which must give none. An
ellipsis in either stands for the text of `at`. The finding is an error in `file`, unless `warning` or `found` says
otherwise, and its hint contains `hint`.
"""

import re
import shutil
import tomllib
from pathlib import Path

import pytest

from teliti_verifiers import Verdict, verify
from teliti_verifiers.chain import STATIC_STAGES

ROOT = Path(__file__).parents[3]
MODULES = ROOT / "fixtures/modules"
EXAMPLES = [
    pytest.param(stage, example, id=f"{stage}-{example['rule']}")
    for stage in STATIC_STAGES
    for example in tomllib.loads((MODULES / f"rules/{stage}.toml").read_text(encoding="utf-8"))["example"]
]


def edited(folder, example, variant):
    module = shutil.copytree(MODULES / "tool_rental", folder / "tool_rental")
    file, at = module / example["file"], example["at"]
    text = file.read_text(encoding="utf-8") if at else ""
    assert at in text
    file.write_text(text.replace(at, example[variant].replace("…", at), 1), encoding="utf-8")
    return verify(module, stages=STATIC_STAGES)


@pytest.mark.parametrize(("stage", "example"), EXAMPLES)
def test_bad_example_gives_one_finding(tmp_path, stage, example):
    report = edited(tmp_path, example, "bad")
    severity = "warning" if example.get("warning") else "error"
    findings = [finding for finding in report.findings if severity == "warning" or finding.severity == "error"]
    assert [(each.stage, each.rule, each.severity, each.file) for each in findings] == [
        (stage, example["rule"], severity, example.get("found", example["file"]))
    ]
    assert findings[0].hint
    assert example.get("hint", "") in findings[0].hint
    assert report.verdict == (Verdict.PASS if severity == "warning" else Verdict.FAIL)


@pytest.mark.parametrize(("stage", "example"), EXAMPLES)
def test_good_example_gives_none(tmp_path, stage, example):
    report = edited(tmp_path, example, "good")
    assert (report.verdict, report.findings) == (Verdict.PASS, ())


def test_manual_lists_every_rule():
    documented = set(re.findall(r"`([a-z0-9-]+)`", (ROOT / "docs/verifier.md").read_text(encoding="utf-8")))
    assert {example.values[1]["rule"] for example in EXAMPLES} <= documented
