"""Run the stages in order and reach a verdict."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.findings import Finding, Outcome, Report, StageResult, Status, Verdict
from teliti_verifiers.module import Need, Options, Subject

__all__ = ["STAGES", "STATIC_STAGES", "OnStage", "Options", "Outcome", "Subject", "verify"]

OnStage = Callable[[str, StageResult | None], None]


@dataclass(frozen=True)
class Stage:
    """`module` holds `check(subject) -> Outcome`, and is imported only when the stage runs."""

    module: str
    needs: tuple[Need, ...] = ()


_CHAIN = {
    "ast": Stage("stages.syntax"),
    "manifest": Stage("stages.manifest"),
    "model": Stage("stages.model", ("manifest", "depends", "python")),
    "view": Stage("stages.view", ("manifest", "depends", "python")),
    "xpath": Stage("stages.xpath", ("manifest", "depends", "data")),
    "security": Stage("stages.security", ("manifest", "depends", "python")),
    "dependency": Stage("stages.dependency", ("manifest",)),
    "runtime": Stage("runtime.stage", ("manifest", "depends")),
}
STAGES = tuple(_CHAIN)
STATIC_STAGES = tuple(name for name in STAGES if name != "runtime")


def verify(
    path: Path | str,
    *,
    stages: Iterable[str] | None = None,
    addons_paths: Iterable[Path | str] = (),
    options: Options = Options(),  # noqa: B008 (it is frozen)
    on_stage: OnStage | None = None,
) -> Report:
    """Verify the module at `path` with the named stages, or with all of them.

    `on_stage(name, None)` is called as a stage starts, and `on_stage(name, result)` as it ends.
    Raises `CannotJudge` if `path` is no module or `stages` is empty or names no stage.
    """
    chosen = _choose(stages)
    subject = Subject(Path(path), tuple(map(Path, addons_paths)), options)
    announce = on_stage or (lambda name, result: None)
    results: dict[str, StageResult] = {}
    findings: list[Finding] = []
    error = ""
    for name in chosen:
        announce(name, None)
        started = time.perf_counter()
        if error:
            outcome = Outcome((), "an earlier stage could not judge", complete=False)
        elif name == "runtime" and _fails(findings):
            outcome = Outcome((), "a static stage failed", complete=False)
        else:
            try:
                outcome = _run(name, subject)
            except CannotJudge as reason:
                error = str(reason)
                outcome = Outcome((), "could not judge", complete=False)
        findings += sorted(dict.fromkeys(outcome.findings), key=lambda finding: (finding.file, finding.line))
        results[name] = StageResult(name, _status(outcome), round(time.perf_counter() - started, 3), outcome.note)
        announce(name, results[name])

    unchecked = [result for result in results.values() if result.status == "skipped"]
    if unchecked and not error and not _fails(findings):
        # The stage that would have named the fault was left out, and silence must not become a PASS.
        error = f"The {unchecked[0].name} stage could not check: {unchecked[0].note}. Run all stages to see why."
    return Report(
        name=subject.name,
        verdict=Verdict.ERROR if error else Verdict.FAIL if _fails(findings) else Verdict.PASS,
        scope="full" if chosen == STAGES else "static",
        stages=tuple(results.get(name) or StageResult(name, "skipped", note="left out") for name in STAGES),
        findings=tuple(findings),
        error=error,
    )


def _choose(stages: Iterable[str] | None) -> tuple[str, ...]:
    wanted = set(STAGES if stages is None else stages)
    if unknown := wanted.difference(STAGES):
        raise CannotJudge(f"There is no stage {min(unknown)!r}. The stages are {', '.join(STAGES)}.")
    if not wanted:
        raise CannotJudge("No stage is left to run. Choose at least one.")
    return tuple(name for name in STAGES if name in wanted)


def _run(name: str, subject: Subject) -> Outcome:
    stage = _CHAIN[name]
    try:
        if obstacle := subject.obstacle(*stage.needs):
            return Outcome((), obstacle, complete=False)
        outcome: Outcome = import_module(f"teliti_verifiers.{stage.module}").check(subject)
    except CannotJudge:
        raise
    except Exception as crash:
        # A traceback would end the process with status 1, which means FAIL.
        raise CannotJudge(f"The {name} stage stopped on {crash!r}. Please report this as a bug in Teliti.") from crash
    return outcome


def _fails(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


def _status(outcome: Outcome) -> Status:
    if _fails(outcome.findings):
        return "failed"
    return "passed" if outcome.complete else "skipped"
