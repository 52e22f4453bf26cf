"""What verification reports: findings, the status of each stage, and a verdict."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Literal

Severity = Literal["error", "warning"]
Status = Literal["passed", "failed", "skipped"]


class Verdict(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    ERROR = "ERROR"


@dataclass(frozen=True)
class Finding:
    """One fault. `file` is relative to the module, and `line` counts from 1."""

    stage: str
    rule: str
    severity: Severity
    file: str
    line: int
    message: str
    hint: str = ""


@dataclass(frozen=True)
class StageResult:
    name: str
    status: Status
    seconds: float = 0.0
    note: str = ""


@dataclass(frozen=True)
class Report:
    name: str
    verdict: Verdict
    scope: Literal["static", "full"]
    stages: tuple[StageResult, ...]
    findings: tuple[Finding, ...]
    error: str = ""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Outcome:
    """What a stage returns. With `complete` false, an earlier fault kept it from checking everything."""

    findings: Sequence[Finding]
    note: str = ""
    complete: bool = True
