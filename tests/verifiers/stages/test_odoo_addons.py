"""Odoo's own addons install, so an error in one of them is a false alarm."""

import pytest

from teliti_verifiers import Verdict, verify
from teliti_verifiers.chain import STATIC_STAGES
from teliti_verifiers.index import Index


@pytest.mark.parametrize("name", ["analytic", "base_sparse_field", "crm", "hr_timesheet", "portal", "sale_stock"])
def test_no_error(name):
    report = verify(Index().core[name].path, stages=STATIC_STAGES)
    assert [finding for finding in report.findings if finding.severity == "error"] == []
    assert report.verdict == Verdict.PASS
