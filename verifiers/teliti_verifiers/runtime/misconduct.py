"""Findings for what the sandbox made harmless, or the module hushed up, and that a real server would suffer."""

from collections.abc import Iterator
from pathlib import Path

from teliti_verifiers.findings import Finding, Outcome
from teliti_verifiers.module import Options
from teliti_verifiers.runtime.judgement import JudgedRun, line_of
from teliti_verifiers.runtime.trial import Transcript


def add_misconduct(outcome: Outcome, transcript: Transcript, module: Path, options: Options) -> Outcome:
    return Outcome([*outcome.findings, *_findings(JudgedRun(transcript, module, options))], outcome.note)


def _findings(run: JudgedRun) -> Iterator[Finding]:
    for event in run.all("wrote"):
        message = f"It tries to change {line_of(event['path'])}, which is outside its folder."
        yield run.finding("writes-outside", message, "Keep files as attachments, or use tempfile.", event)
    for event in run.all("forked"):
        message = "It forks Odoo's process, and the copy shares Odoo's database connections."
        yield run.finding("stray-process", message, "Use a cron, or subprocess.run.", event)
    for event in run.all("left-running"):
        message = f"It leaves a process running: {line_of(event['command'])[:200]}"
        yield run.finding("stray-process", message, "Wait for it, as subprocess.run does, or use a cron.", event)
    for event in run.all("stuck")[:1]:
        message = f"Stopped during ordinary use: {event['text']}."
        yield run.finding("timeout", message, "Look for an endless loop or wait.", event)
