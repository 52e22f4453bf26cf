"""Reports for other programs: JSON, SARIF for code scanning, and JUnit for a CI's test page."""

import json
import os
import re
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from teliti_verifiers.findings import Finding, Report

Reports = Mapping[Path, Report]
"""By the module's folder."""

SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def as_json(reports: Reports) -> str:
    return json.dumps({"modules": [report.as_json() for report in reports.values()]}, indent=2)


def as_sarif(reports: Reports) -> str:
    """Paths are relative to the working folder, which code scanning takes for the repository's root."""
    from teliti_verifiers.rules import catalogue

    results = [
        _result(module, finding) | ({"suppressions": [{"kind": "external"}]} if suppressed else {})
        for module, report in reports.items()
        for suppressed, findings in ((False, report.findings), (True, report.suppressed))
        for finding in findings
    ]
    rules: list[dict[str, Any]] = [{"id": name} for name in sorted({each["ruleId"] for each in results})]
    for each in rules:
        if rule := catalogue().get(each["id"]):
            each["shortDescription"] = {"text": rule.summary}
            each["help"] = {"text": rule.as_text(), "markdown": rule.as_markdown()}
    errors = [f"{report.name}: {report.error}" for report in reports.values() if report.error]
    notifications = [{"level": "error", "message": _message(text)} for text in errors]
    run = {
        "tool": {"driver": {"name": "Teliti", "version": version("teliti"), "rules": rules}},
        "invocations": [{"executionSuccessful": not errors, "toolExecutionNotifications": notifications}],
        "results": results,
    }
    return json.dumps({"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _result(module: Path, finding: Finding) -> dict[str, Any]:
    uri = quote(os.fsencode(os.path.relpath(module / finding.file)))
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": max(1, finding.line)}}
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": _message(f"{finding.message} {finding.hint}".strip()),
        "locations": [{"physicalLocation": place}],
    }


def _message(text: str) -> dict[str, str]:
    """SARIF reads `[text](target)` as a link, and `{0}` as a placeholder."""
    text = re.sub(r"\[([^][]*)\](?=\()", r"\\[\1\\]", text)
    return {"text": re.sub(r"\{(\d+)\}", r"{{\1}}", text)}


def as_junit(reports: Reports) -> str:
    """A module is a suite, and each of its stages a test."""
    from lxml import etree

    def add(parent: etree._Element, tag: str, text: str = "", **attributes: object) -> etree._Element:
        node = etree.SubElement(parent, tag, {name: _in_xml(str(value)) for name, value in attributes.items()})
        node.text = _in_xml(text) or None
        return node

    root = etree.Element("testsuites", name="teliti")
    for module, report in reports.items():
        suite = add(root, "testsuite", name=report.name, time=round(sum(stage.seconds for stage in report.stages), 3))
        for stage in report.stages:
            case = add(suite, "testcase", classname=report.name, name=stage.name, time=stage.seconds)
            errors, warnings = (
                [_line(module, each) for each in report.findings if (each.stage, each.severity) == (stage.name, kind)]
                for kind in ("error", "warning")
            )
            if stage.status == "failed":
                add(case, "failure", "\n".join(errors), message=errors[0] if errors else "")
            elif stage.status == "skipped":
                add(case, "skipped", message=stage.note)
            if output := [*warnings, *filter(None, [stage.note if stage.status != "skipped" else ""])]:
                add(case, "system-out", "\n".join(output))
        if report.error:
            add(add(suite, "testcase", classname=report.name, name="verdict"), "error", message=report.error)
    for node in (root, *root):
        for name, tag in {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}.items():
            node.set(name, str(len(node.findall(f".//{tag}"))))
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, pretty_print=True).decode().rstrip()


def _line(module: Path, finding: Finding) -> str:
    place = f"{os.path.relpath(module / finding.file)}:{finding.line}"
    return f"{place}: {finding.severity} [{finding.rule}] {finding.message} {finding.hint}".rstrip()


def _in_xml(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


FORMATS: dict[str, Callable[[Reports], str]] = {"json": as_json, "sarif": as_sarif, "junit": as_junit}
