"""The runtime stage: install the module on a clone of a template database, run its tests, and use it."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from teliti_verifiers.environment.sandbox import open_sandbox
from teliti_verifiers.findings import Finding, Outcome
from teliti_verifiers.module import Subject
from teliti_verifiers.runtime.judgement import judge
from teliti_verifiers.runtime.misconduct import add_misconduct
from teliti_verifiers.runtime.screenshots import add_screenshots
from teliti_verifiers.runtime.standby import Standby
from teliti_verifiers.runtime.templates import template_for
from teliti_verifiers.runtime.trial import Stack, Trial


def check(subject: Subject, standby: Standby | None = None) -> Outcome:
    options = subject.options
    with ExitStack() as cleanup:
        trial = standby.take(subject, cleanup) if standby else None
        sandbox = trial.sandbox if trial else cleanup.enter_context(open_sandbox(options.sandbox))
        stack = trial.stack if trial else Stack.set_up()
        shipped = stack.ships(subject.path)
        if not shipped and any(
            (folder / subject.name / "__manifest__.py").exists() for folder in stack.odoo.own_addons_paths
        ):
            message = f"Odoo has its own addon named {subject.name}, and would install that in place of this one."
            hint = "Rename the module's folder."
            return Outcome([Finding("runtime", "module-shadowed", "error", "__manifest__.py", 1, message, hint)])

        closure = subject.closure()
        foreign = {name: path for name, path in closure.items() if not stack.ships(path)}
        trial = trial or Trial(stack, sandbox, template_for(stack, closure.keys() - foreign.keys(), options.sandbox))
        trial.add(foreign if shipped else {**foreign, subject.name: subject.path})
        on_fault: Callable[[], None] = partial(standby.note_failure, subject) if standby else lambda: None
        transcript = trial.run([subject.name], [*foreign, subject.name], subject.name, options.timeout, on_fault)
        folder = subject.path if shipped else trial.addons / subject.name
        outcome = add_misconduct(judge(transcript, folder, stack, options), transcript, folder, options)
        if options.screenshots:
            outcome = add_screenshots(outcome, trial, folder, options)
        if any(finding.severity == "error" for finding in outcome.findings):
            on_fault()
        return outcome
