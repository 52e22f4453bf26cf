"""What verification reports: findings, the status of each stage, and a verdict."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Literal, NamedTuple

Severity = Literal["error", "warning"]
Status = Literal["passed", "failed", "skipped"]


class Verdict(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    ERROR = "ERROR"


class Edit(NamedTuple):
    """The bytes from `start` to `end` of a file become `text`."""

    file: str
    start: int
    end: int
    text: bytes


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
    edits: Sequence[Edit] = field(default=(), compare=False, repr=False)
    """Its safe fix, if it has one."""

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "edits"}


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
    suppressed: tuple[Finding, ...] = ()
    """What a comment or a setting keeps out of `findings`, and so out of the verdict."""

    def as_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "stages": [asdict(stage) for stage in self.stages],
            "findings": [finding.as_json() for finding in self.findings],
            "suppressed": [finding.as_json() for finding in self.suppressed],
        }


@dataclass(frozen=True)
class Outcome:
    """What a stage returns. With `complete` false, an earlier fault kept it from checking everything."""

    findings: Sequence[Finding]
    note: str = ""
    complete: bool = True
