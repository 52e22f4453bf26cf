"""The upgrade trial: install a module's old version, make records, upgrade it, and compare every stored value."""

import shutil
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from teliti_verifiers.environment.sandbox import open_sandbox
from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.findings import Finding, Severity
from teliti_verifiers.module import Subject
from teliti_verifiers.runtime.guests import run_guest
from teliti_verifiers.runtime.judgement import MANIFEST, error_of, line_of
from teliti_verifiers.runtime.limits import watch
from teliti_verifiers.runtime.templates import template_for
from teliti_verifiers.runtime.trial import Event, Stack, Transcript, Trial

STAGE = "upgrade"
# An upgrade loads the module's data again, which counts as writing it.
_STAMPS = ("write_date", "write_uid")

Rows = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Upgrade:
    findings: tuple[Finding, ...]
    records: int = 0
    values: int = 0
    """How many were stored before the upgrade, and so were compared."""
    lost: int = 0
    unexercised: tuple[str, ...] = ()
    """The models of which no record could be made."""

    @property
    def note(self) -> str:
        compared = f"{self.values} values of {self.records} old records compared, {self.lost} lost"
        missed = f"not exercised: {', '.join(self.unexercised)}" if self.unexercised else ""
        return "; ".join(filter(None, [compared if self.records else "no old record", missed]))


def try_upgrade(old: Path, new: Subject) -> Upgrade:
    """`old` is a folder with the version before. Raises `CannotJudge` if that one cannot be installed."""
    options = new.options
    with open_sandbox(options.sandbox) as sandbox:
        stack, closure = Stack.set_up(), new.closure()
        foreign = {name: path for name, path in closure.items() if not stack.ships(path)}
        trial = Trial(stack, sandbox, template_for(stack, closure.keys() - foreign.keys(), options.sandbox))
        trial.add({**foreign, new.name: old})
        trial.start_database()

        def run(kept: dict[str, list[int]] | None) -> Transcript:
            job = {"addon": new.name, "foreign": [*foreign, new.name], "kept": kept, "timeout": options.timeout}
            return run_guest(
                trial, "upgrader", job, lambda odoo: watch(odoo, trial.cluster.process, sandbox.folder, options.timeout)
            )

        if reason := _failure(before := run(None)):
            raise CannotJudge(f"The version before the change could not be installed and stocked: {reason}")
        shutil.rmtree(trial.addons / new.name)
        trial.add({new.name: new.path})
        after = run({event["model"]: event["ids"] for event in _all(before, "stored")})
    if reason := _failure(after):
        return Upgrade((_finding("upgrade-error", f"The upgrade fails on a database with records: {reason}"),))
    return _compare(before, after)


def _compare(before: Transcript, after: Transcript) -> Upgrade:
    old, new = ({each["model"]: each["rows"] for each in _all(run, "stored")} for run in (before, after))
    findings, lost = [], 0
    for model, rows in old.items():
        for (name, rule), count in Counter(_differences(rows, new.get(model, {}))).items():
            where = f"{model}.{name} of {count} old record{'s' * (count > 1)}"
            if rule == "value-filled":
                message = f"The upgrade fills in {where}, where it was empty."
                findings.append(_finding(rule, message, "warning"))
            else:
                lost += count
                findings.append(_finding(rule, f"The upgrade loses or alters {where}."))
    for event in _all(after, "refused"):
        # For want of a value in old rows, Odoo leaves out NOT NULL and goes on. It does likewise for a constraint.
        if "contains null values" in event["text"]:
            message = f"Old records are left empty, so only forms enforce this: {line_of(event['text'])}"
            hint = "Fill it in on the old records and upgrade again, or give it a default."
            findings.append(_finding("required-in-forms-only", message, "warning", hint))
        elif "unique index" in event["text"] or "is violated" in event["text"]:
            message = f"The old records break a constraint, so Odoo leaves it out: {line_of(event['text'])}"
            findings.append(_finding("constraint-left-out", message, "warning", "Correct them, and upgrade again."))
    unexercised = _all(before, "unexercised")
    for event in unexercised:
        message = f"Not exercised: no record of {event['model']} could be made ({line_of(event['text'])[:200]})."
        findings.append(_finding("not-exercised", message, "warning", "Rehearse the upgrade on a copy of your data."))
    stored = [row for rows in old.values() for row in rows.values()]
    values = sum(value is not None and name not in _STAMPS for row in stored for name, value in row.items())
    return Upgrade(tuple(findings), len(stored), values, lost, tuple(event["model"] for event in unexercised))


def _differences(old: Rows, new: Rows) -> Iterator[tuple[str, str]]:
    for key, row in old.items():
        for name, value in row.items():
            now = new.get(key, {}).get(name)
            # A checkbox that was never set reads as False already.
            if now != value and name not in _STAMPS and not (value is None and now is False):
                yield name, "value-filled" if value is None else "value-lost"


def _failure(run: Transcript) -> str:
    if run.exceeded:
        return f"it exceeded the cap on {run.exceeded}"
    if crashes := _all(run, "crashed"):
        return error_of(crashes[0])
    return "" if _all(run, "finished") else run.last_error or f"Odoo stopped with status {run.status}"


def _all(run: Transcript, name: str) -> list[Event]:
    return [event for event in run.events if event["event"] == name]


def _finding(rule: str, message: str, severity: Severity = "error", hint: str = "") -> Finding:
    return Finding(STAGE, rule, severity, *MANIFEST, message, hint)
