"""The runtime stage's last step, on request: the module's screens in a real browser."""

import base64
import os
import re
from collections.abc import Iterator
from pathlib import Path

from teliti_verifiers.environment.system import require
from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.findings import Finding, Outcome
from teliti_verifiers.module import Options
from teliti_verifiers.runtime.guests import run_guest
from teliti_verifiers.runtime.judgement import JudgedRun, line_of
from teliti_verifiers.runtime.limits import watch
from teliti_verifiers.runtime.trial import Event, Trial

_HINTS = {
    r"Failed to fetch|NetworkError|ConnectionLost": "The browser has no network here: handle a request that fails.",
    r"^ModuleLoader": "Import only what the same bundle holds, by its path in Odoo 19.",
    r"Missing template": "List the template's XML file in the manifest's `assets`, and check its t-name.",
    r"^EvalError|Can not evaluate": "The browser evaluates this expression: use only the view's fields in it.",
}


def add_screenshots(outcome: Outcome, trial: Trial, module: Path, options: Options) -> Outcome:
    """`trial` has installed `module`, which is its folder as Odoo sees it. The pictures go to DIR/MODULE/."""
    assert options.screenshots
    if any(finding.severity == "error" for finding in outcome.findings):
        return Outcome(outcome.findings, f"{outcome.note}; no screenshots")
    folder = _writable(options.screenshots / module.name)
    job = {"addon": module.name, "chromium": str(require("chromium", "chromium")), "timeout": options.timeout}
    transcript = run_guest(
        trial,
        "photographer",
        job,
        lambda odoo: watch(odoo, trial.cluster.process, trial.sandbox.folder, options.timeout),
    )
    run = JudgedRun(transcript, module, options)
    pictures = {_file_name(event["name"]): base64.b64decode(event["png"]) for event in run.all("picture")}
    for name, content in pictures.items():
        (folder / name).write_bytes(content)
    note = f"{len(pictures)} screenshot{'s' * (len(pictures) != 1)} in {folder}"
    return Outcome([*outcome.findings, *_findings(run)], f"{outcome.note}; {note}")


def _writable(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CannotJudge(f"Cannot save screenshots in {folder}: {error.strerror}.") from error
    if not os.access(folder, os.W_OK):
        raise CannotJudge(f"Cannot save screenshots in {folder}: it may not be written.")
    return folder


def _file_name(name: str) -> str:
    """The name comes from the module, so it must not lead out of the folder."""
    return re.sub(r"[^A-Za-z0-9_.-]+", "-", name).strip(".-")[:200] + ".png"


def _findings(run: JudgedRun) -> Iterator[Finding]:
    # One fault shows on the form, on the empty form, and under each action of the model.
    for event in {event["text"]: event for event in reversed(run.all("client-error"))}.values():
        hints = (hint for pattern, hint in _HINTS.items() if re.search(pattern, event["text"]))
        hint = next(
            hints, "A user gets an error here. The screenshot shows it, and `teliti up --module` lets you try it."
        )
        yield run.finding(
            "client-error", f"In the browser, {event['doing']} fails with {line_of(event['text'])}", hint, event
        )
    for event in run.all("unseen"):
        message = f"Not exercised in the browser: {event['doing']} ({line_of(event['text'])[:200].rstrip('.')})."
        yield run.finding("not-exercised", message, "Look at it with `teliti up --module`.", event, severity="warning")
    crash: Event = run.last("crashed")
    if run.all("finished") and not crash:
        return
    exceeded = run.transcript.exceeded
    reason = (
        f"it exceeded the cap on {exceeded}" if exceeded else line_of(crash.get("text") or run.transcript.last_error)
    )
    opening = run.last("opening")
    if crash.get("kind") == "PageStopped" and opening:
        message = f"In the browser, {opening['doing']} never ends: {reason}."
        yield run.finding("client-error", message, "Look for an endless loop in the module's JavaScript.", opening)
    elif not run.all("client-error"):
        raise CannotJudge(f"The screenshots stopped at {opening.get('doing', 'the start of Chromium')}: {reason}.")
