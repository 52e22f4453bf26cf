"""From what happened in the sandbox to findings. Silence is never a pass: each step must report its own end."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.findings import Finding, Outcome, Severity
from teliti_verifiers.module import Options
from teliti_verifiers.runtime import limits
from teliti_verifiers.runtime.hints import hint_for
from teliti_verifiers.runtime.trial import Event, Stack, Transcript

MANIFEST = ("__manifest__.py", 1)


def judge(transcript: Transcript, module: Path, stack: Stack, options: Options) -> Outcome:
    """`module` is the module's folder as Odoo saw it. Raises `CannotJudge` if the fault is not the module's."""
    run = JudgedRun(transcript, module, options)
    _rule_out_environment(run, stack)
    findings = [*run.ending(), *run.failures(), *run.uses(), *run.oversights()]
    return Outcome(findings, run.note() + ("" if options.sandbox else "; without the sandbox"))


class JudgedRun:
    def __init__(self, transcript: Transcript, module: Path, options: Options) -> None:
        self.transcript = transcript
        self.module = module
        self.options = options
        self.installed = module.name in self.last("installed").get("addons", ())
        self.turn: str = self.last("turn").get("addon", "")
        self.failed = {event["name"] for event in self.all("failed")}
        self.passed = {event["name"] for event in self.all("passed")} - self.failed
        self.reported: set[tuple[tuple[str, int], str]] = set()
        self.skipped = {event["name"] for event in self.all("skipped")} - self.failed - self.passed

    def all(self, name: str) -> list[Event]:
        return [event for event in self.transcript.events if event["event"] == name]

    def last(self, name: str) -> Event:
        return (self.all(name) or [{}])[-1]

    def ending(self) -> Iterator[Finding]:
        """What kept the run from reaching its end."""
        test = self.last("started")
        doing = f"the test {_short(test['name'])}" if test else "loading its tests" if self.installed else "the install"
        unrun = self.last("collected").get("count", 0) - len(self.failed | self.passed | self.skipped)
        if self.all("using") and unrun <= 0:
            test, doing = {}, "ordinary use"
        if self.transcript.exceeded == "time":
            message = f"Stopped after {self.options.timeout:g} s, during {doing}."
            hint = "Look for an endless loop or wait. If the module is only slow, raise --timeout."
            yield self.finding("timeout", message, hint, self.last("overdue"), test)
        elif limit := self.transcript.exceeded:
            cap = limits.MEMORY if limit == "memory" else limits.DISK
            message = f"Stopped at {cap / 2**30:g} GiB of {limit}, during {doing}."
            yield self.finding(f"{limit}-limit", message, "Look for a loop that keeps allocating or writing.", test)
        elif crashes := self.all("crashed"):
            yield from map(self.crash, crashes)
        elif not self.all("finished") or (self.installed and (unrun > 0 or not self.all("collected"))):
            message = f"Odoo stopped during {doing} (status {self.transcript.status}), before all was checked."
            yield self.finding("exits-early", message, "A module must not end the process: raise an exception.", test)
        elif not self.installed:
            hint = "Check `installable`, that `version` is like 19.0.1.0.0, and the same in each dependency."
            yield self.finding("not-installed", f"Odoo passed over {self.module.name} without installing it.", hint)

    def crash(self, event: Event) -> Finding:
        if self.installed:
            return self.finding(
                "test-collection", f"The tests cannot be loaded: {error_of(event)}", _hint(event), event
            )
        if self.turn != self.module.name:
            message = f"The dependency {self.turn} does not install: {error_of(event)}"
            return self.finding("dependency-install", message, f"Run `teliti verify` on {self.turn} itself.")
        return self.finding("install-error", f"The install fails: {error_of(event)}", _hint(event), event)

    def failures(self) -> Iterator[Finding]:
        for event in self.all("failed"):
            # A broken setUpClass fails each test of its class at one line, and is one fault.
            if (fault := (self.place(event), error_of(event))) not in self.reported:
                self.reported.add(fault)
                name = _short(event["name"])
                if "AssertionError" in event["kinds"]:
                    hint = "Mend the code if the test is right. Do not loosen the test."
                    yield self.finding("test-failure", f"{name} fails: {error_of(event)}", hint, event)
                else:
                    yield self.finding("test-error", f"{name} raises {error_of(event)}", _hint(event), event)
        for event in self.all("refused"):
            if "contains null values" in event["text"]:
                message = (
                    f"Only forms enforce a required field, as older records leave it empty: {line_of(event['text'])}"
                )
                hint = "Give the field a default, or fill it in and upgrade the module."
                yield self.finding("required-in-forms-only", message, hint, severity="warning")
                continue
            hint = "Odoo only logs this, so the rule would never apply. Check its SQL and the columns that it names."
            yield self.finding("constraint-refused", f"PostgreSQL refuses a constraint: {line_of(event['text'])}", hint)

    def uses(self) -> Iterator[Finding]:
        for event in self.all("dropped"):
            message = f"Odoo 19 ignores {event['name']}, so these never apply."
            yield self.finding("constraint-ignored", message, "Use models.Constraint, or @api.constrains.", event)
        for event in self.all("broke"):
            # One faulty line is met by a test, by each view that shows it, and with other records each time.
            place = self.place(event)
            if not any(place == where or error == error_of(event) for where, error in self.reported):
                self.reported.add((place, error_of(event)))
                doing = event["doing"][0].upper() + event["doing"][1:]
                yield self.finding(event["rule"], f"{doing} fails with {error_of(event)}", _hint(event), event)
        for event in self.all("unexercised"):
            message = f"Not exercised: {event['doing'].rstrip(',')} ({line_of(event['text'])[:200].rstrip('.')})."
            hint = "Nothing shows that this works: cover it with a test."
            yield self.finding("not-exercised", message, hint, event, severity="warning")

    def oversights(self) -> Iterator[Finding]:
        for event in self.all("unimported"):
            message, hint = "Odoo never runs the tests of this file.", "Import it in tests/__init__.py."
            yield self.finding("test-not-run", message, hint, event, severity="warning")
        for event in self.all("ignored"):
            message, hint = f"Odoo never runs {event['name']}.", "Put it in a subclass of odoo.tests.TransactionCase."
            yield self.finding("test-not-run", message, hint, event, severity="warning")

    def note(self) -> str:
        if not self.installed:
            return "not installed"
        tallies = {"passed": self.passed, "failed": self.failed, "skipped": self.skipped}
        counts = [f"{len(tests)} test{'s' * (len(tests) > 1)} {word}" for word, tests in tallies.items() if tests]
        none = "no tests" if self.last("collected").get("count") == 0 else "tests not finished"
        uses = {"used": "worked", "broke": "failed"}
        tried = [f"{n} use{'s' * (n > 1)} {word}" for name, word in uses.items() if (n := len(self.all(name)))]
        tried += [f"{n} not exercised"] if (n := len(self.all("unexercised"))) else []
        return "; ".join(filter(None, [", ".join(["installed", *(counts or [none])]), ", ".join(tried)]))

    def place(self, *events: Event) -> tuple[str, int]:
        """The first place named that lies in the module."""
        for event in events:
            for file, line in event.get("places", ()):
                if Path(file).is_relative_to(self.module):
                    return Path(file).relative_to(self.module).as_posix(), max(line or 1, 1)
        return MANIFEST

    def finding(self, rule: str, message: str, hint: str, *events: Event, severity: Severity = "error") -> Finding:
        message = message.replace(f"{self.module}/", "").replace(f"{self.module.parent}/", "")
        return Finding("runtime", rule, severity, *self.place(*events), message, hint)


def _rule_out_environment(run: JudgedRun, stack: Stack) -> None:
    crash = run.last("crashed")
    if not run.turn and not run.all("installed"):
        reason = error_of(crash) if crash else run.transcript.last_error or f"status {run.transcript.status}"
        if run.transcript.exceeded:
            reason = f"it exceeded the cap on {run.transcript.exceeded}"
        raise CannotJudge(f"Odoo stopped before it reached the module ({reason}). `teliti doctor` shows the set-up.")
    if broken := run.all("pytest-broken"):
        raise CannotJudge(
            f"pytest-odoo could not run the tests ({line_of(broken[0]['text'])}): {run.transcript.last_error}"
        )
    if (broken_use := run.last("use-broken")) and not run.failed and not run.all("broke"):
        where = ":".join(map(str, (broken_use["places"] or [[""]])[0]))
        raise CannotJudge(f"Trying the module out stopped on {error_of(broken_use)} ({where}). Please report this.")
    for event in (*run.all("crashed"), *run.all("failed")):
        if "No space left on device" in event["text"]:
            raise CannotJudge("The disk of the temporary folder is full: free some space, or set TMPDIR.")
    if not run.installed and "MissingDependency" in crash.get("kinds", ()):
        pip = f"pip --python {stack.python.executable} install"
        raise CannotJudge(f"{line_of(crash['text'])}. Install it first (a Python library with `{pip}`).")


def _short(test: str) -> str:
    return test.rpartition(":")[2]


def _hint(event: Event) -> str:
    return hint_for(f"{event['kind']}: {event['text']}")


def error_of(event: Event) -> str:
    return f"{event['kind']}: {line_of(event['text'])}".removesuffix(": ")


def line_of(text: str) -> str:
    """One printable line, without the excerpt of XML that Odoo puts before what is wrong with a view."""
    text = re.sub(r"(?s)^(?:while parsing \S+\n)?Error while .{0,40} view near:\n\n.*?\n\n", "", text)
    text = text.partition("View error context:")[0]
    text = html.unescape(re.sub(r"</?(?:b|tt|br/?|ul|li)>", " ", text))
    return "".join(filter(str.isprintable, " ".join(text.split())))[:500]
