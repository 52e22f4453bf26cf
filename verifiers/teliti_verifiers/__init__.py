"""Verify an Odoo module: `verify(path)` takes it through the stages and returns a `Report`."""

from teliti_verifiers import chain
from teliti_verifiers.chain import STAGES
from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.findings import Finding, Outcome, Report, StageResult, Verdict
from teliti_verifiers.fixing import fix
from teliti_verifiers.module import Options, Subject, find_modules
from teliti_verifiers.recovery import recovering

verify = recovering(chain.verify)

__all__ = [
    "STAGES",
    "CannotJudge",
    "Finding",
    "Options",
    "Outcome",
    "Report",
    "StageResult",
    "Subject",
    "Verdict",
    "find_modules",
    "fix",
    "verify",
]
