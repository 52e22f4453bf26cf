"""Run the stages in order and reach a verdict."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.findings import Finding, Outcome, Report, StageResult, Status, Verdict
from teliti_verifiers.module import Need, Options, Subject

if TYPE_CHECKING:
    from teliti_verifiers.index import Index
    from teliti_verifiers.runtime.standby import Standby

__all__ = ["STAGES", "STATIC_STAGES", "OnStage", "Options", "Outcome", "Subject", "all_stages", "verify"]

OnStage = Callable[[str, StageResult | None], None]


ENTRY_POINTS = "teliti.stages"


@dataclass(frozen=True)
class Stage:
    """`check` names a function from a `Subject` to an `Outcome`, which is imported only when the stage runs."""

    check: str
    needs: tuple[Need, ...] = ()


_LOADED: tuple[Need, ...] = ("series", "manifest", "depends", "python")
_CHAIN = {
    "ast": Stage("teliti_verifiers.stages.syntax:check", ("series",)),
    "manifest": Stage("teliti_verifiers.stages.manifest:check"),
    "model": Stage("teliti_verifiers.stages.model:check", _LOADED),
    "view": Stage("teliti_verifiers.stages.view:check", _LOADED),
    "xpath": Stage("teliti_verifiers.stages.xpath:check", ("series", "manifest", "depends", "data")),
    "security": Stage("teliti_verifiers.stages.security:check", _LOADED),
    "dependency": Stage("teliti_verifiers.stages.dependency:check", ("series", "manifest")),
    "runtime": Stage("teliti_verifiers.runtime.stage:check", ("manifest", "depends")),
}
STAGES = tuple(_CHAIN)
STATIC_STAGES = tuple(name for name in STAGES if name != "runtime")


@cache
def all_stages() -> dict[str, Stage]:
    """Teliti's stages, with those of other packages before the runtime stage."""
    added = {each.name: Stage(each.value, _LOADED) for each in sorted(entry_points(group=ENTRY_POINTS))}
    if taken := added.keys() & _CHAIN.keys():
        raise CannotJudge(f"{added[min(taken)].check} is registered as {min(taken)!r}, a stage of Teliti's: rename it.")
    return {**{name: _CHAIN[name] for name in STATIC_STAGES}, **added, "runtime": _CHAIN["runtime"]}


def verify(
    path: Path | str,
    *,
    stages: Iterable[str] | None = None,
    addons_paths: Iterable[Path | str] = (),
    options: Options = Options(),  # noqa: B008 (it is frozen)
    on_stage: OnStage | None = None,
    index: "Index | None" = None,
    standby: "Standby | None" = None,
) -> Report:
    """Verify the module at `path` with the named stages, or with all of them.

    `on_stage(name, None)` is called as a stage starts, and `on_stage(name, result)` as it ends.
    An `index` is shared between modules, and its folders take the place of `addons_paths`.
    A `standby` is shared between the rounds of a repair loop, and has the runtime stage's next trial ready.
    Raises `CannotJudge` if `path` is no module or `stages` is empty or names no stage.
    """
    chosen = _choose(stages)
    subject = Subject(Path(path), tuple(map(Path, addons_paths)), options, index)
    if standby and "runtime" in chosen:
        standby.prepare(subject)
    announce = on_stage or (lambda name, result: None)
    results: dict[str, StageResult] = {}
    findings: list[Finding] = []
    suppressed: list[Finding] = []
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
                outcome = _run(name, subject, standby)
            except CannotJudge as reason:
                error = str(reason)
                outcome = Outcome((), "could not judge", complete=False)
        if outcome.findings:
            outcome = _sift(subject, outcome, suppressed)
        findings += outcome.findings
        results[name] = StageResult(name, _status(outcome), round(time.perf_counter() - started, 3), outcome.note)
        announce(name, results[name])

    unchecked = [result for result in results.values() if result.status == "skipped"]
    if unchecked and not error and not _fails(findings):
        # The stage that would have named the fault was left out, and silence must not become a PASS.
        error = f"The {unchecked[0].name} stage could not check: {unchecked[0].note}. Run all stages to see why."
    return Report(
        name=subject.name,
        verdict=Verdict.ERROR if error else Verdict.FAIL if _fails(findings) else Verdict.PASS,
        scope="full" if set(chosen) >= set(STAGES) else "static",
        stages=tuple(results.get(name) or StageResult(name, "skipped", note="left out") for name in all_stages()),
        findings=tuple(findings),
        error=error,
        suppressed=tuple(suppressed),
    )


def _choose(stages: Iterable[str] | None) -> tuple[str, ...]:
    known = all_stages()
    wanted = set(known if stages is None else stages)
    if unknown := wanted.difference(known):
        raise CannotJudge(f"There is no stage {min(unknown)!r}. The stages are {', '.join(known)}.")
    if not wanted:
        raise CannotJudge("No stage is left to run. Choose at least one.")
    return tuple(name for name in known if name in wanted)


def _run(name: str, subject: Subject, standby: "Standby | None") -> Outcome:
    stage = all_stages()[name]
    try:
        if obstacle := subject.obstacle(*stage.needs):
            return Outcome((), obstacle, complete=False)
        check = resolve_name(stage.check)
        outcome = check(subject, standby) if name == "runtime" else check(subject)
        if not isinstance(outcome, Outcome):
            raise TypeError(f"{stage.check} must return an Outcome")
    except CannotJudge:
        raise
    except Exception as crash:
        # A traceback would end the process with status 1, which means FAIL.
        owner = "Teliti" if name in STAGES else stage.check.partition(":")[0]
        raise CannotJudge(f"The {name} stage stopped on {crash!r}. Please report this as a bug in {owner}.") from crash
    return outcome


def _sift(subject: Subject, outcome: Outcome, suppressed: list[Finding]) -> Outcome:
    """Put each finding at its line and in order, and move those that are ignored to `suppressed`."""
    kept: list[Finding] = []
    placed = map(subject.sources.pinpoint, outcome.findings)
    for finding in sorted(dict.fromkeys(placed), key=lambda finding: (finding.file, finding.line)):
        (suppressed if subject.suppression.covers(finding) else kept).append(finding)
    return replace(outcome, findings=kept)


def _fails(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


def _status(outcome: Outcome) -> Status:
    if _fails(outcome.findings):
        return "failed"
    return "passed" if outcome.complete else "skipped"
