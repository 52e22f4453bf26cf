"""Keep a damaged template database, or a full disk, from being taken for a fault of the module."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

from teliti_verifiers.environment.cache import ELSEWHERE, MARKER, cache_dir, discard_damaged
from teliti_verifiers.environment.disk import is_no_room, no_room
from teliti_verifiers.findings import Report, StageResult, Verdict

P = ParamSpec("P")

TEMPLATES = "templates/*/*"
# A clone of a large template with its log. A disk that fills during a run can make any step fail, in any words.
ROOM_FOR_A_RUN = 256 * 2**20


def recovering(verify: Callable[P, Report]) -> Callable[P, Report]:
    """The machine is looked over only when a run has not passed. After a damaged template, the run is made again."""

    @wraps(verify)
    def verify_on_a_sound_machine(*args: P.args, **kwargs: P.kwargs) -> Report:
        again: Any = {name: tuple(each) if isinstance(each, Iterator) else each for name, each in kwargs.items()}
        before = _templates()
        report = verify(*args, **again)
        if _went_wrong_on_odoo(report):
            discard_damaged(TEMPLATES)
            if before - _templates():  # Another run may have been the first to discard it.
                report = verify(*args, **again)
        if _went_wrong_on_odoo(report) and (reason := _want_of_room(report)):
            unjudged = StageResult("runtime", "skipped", note="could not judge")
            stages = tuple(unjudged if stage.name == "runtime" else stage for stage in report.stages)
            findings = tuple(finding for finding in report.findings if finding.stage != "runtime")
            return replace(report, verdict=Verdict.ERROR, stages=stages, findings=findings, error=reason)
        return report

    return verify_on_a_sound_machine


def _templates() -> set[tuple[Path, int]]:
    """Each with the time when it was built."""
    found = set()
    with suppress(OSError):
        for marker in cache_dir().glob(f"{TEMPLATES}/{MARKER}"):
            found.add((marker, marker.stat().st_mtime_ns))
    return found


def _went_wrong_on_odoo(report: Report) -> bool:
    stage = next(stage for stage in report.stages if stage.name == "runtime")
    return stage.status == "failed" or stage.note == "could not judge"


def _want_of_room(report: Report) -> str:
    if shutil.disk_usage(folder := Path(tempfile.gettempdir())).free < ROOM_FOR_A_RUN:
        return f"{no_room(folder, 'set TMPDIR')} A run needs {ROOM_FOR_A_RUN >> 20} MiB."
    if is_no_room(report.error) and str(cache_dir()) in report.error:
        return no_room(cache_dir(), ELSEWHERE)
    return ""
