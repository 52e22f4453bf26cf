"""Show a verification at the terminal. Text from a module is always a `Text`, so it is never read as markup."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.text import Text

from teliti_verifiers import Finding, Report, StageResult, Verdict
from teliti_verifiers.chain import OnStage
from teliti_verifiers.sources import Sources

MARKS = {"passed": ("ok  ", "green"), "failed": ("FAIL", "red"), "skipped": ("skip", "yellow")}
MAX_LINE = 160
COLOURS = {Verdict.PASS: "green", Verdict.FAIL: "red", Verdict.ERROR: "yellow"}


def terminal(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


@contextmanager
def stage_progress(name: str) -> Iterator[OnStage]:
    """Yield an `on_stage` for `verify`, which prints each stage on standard error as it ends."""
    console = terminal(stderr=True)
    console.print(Text(printable(name), "bold"))

    def on_stage(stage: str, result: StageResult | None) -> None:
        if result:
            console.print(stage_line(result))
        elif console.is_terminal and stage == "runtime":
            # A plain line, since this stage may show progress bars of its own.
            console.print(Text("  ...  runtime     installing on Odoo", "dim"))

    yield on_stage


def show_stage(name: str, result: StageResult | None) -> None:
    """An `on_stage` that prints each stage on standard error as it ends."""
    if result:
        terminal(stderr=True).print(stage_line(result))


def stage_line(result: StageResult) -> Text:
    seconds = "" if result.status == "skipped" else f"{result.seconds:.1f} s  "
    return Text.assemble(
        "  ", MARKS[result.status], f" {result.name:<11} ", (f"{seconds}{printable(result.note)}".rstrip(), "dim")
    )


def show_findings(findings: Sequence[Finding], module: str = "") -> None:
    """Errors come last, nearest to the verdict. `module` is the folder that the files are in."""
    console, sources = terminal(), Sources(Path(module))
    for finding in sorted(findings, key=lambda finding: finding.severity == "error"):
        place = printable(f"{module}/{finding.file}" if module else finding.file)
        severity = (finding.severity, "bold red" if finding.severity == "error" else "yellow")
        rule = f" [{finding.rule}]" + " (fixable)" * bool(finding.edits)
        console.print(Text.assemble((f"{place}:{finding.line}: ", "bold"), severity, (printable(rule), "dim")))
        console.print(Text("    " + printable(finding.message).replace("\n", "\n    ")))
        if len(line := sources.text(finding.file).line(finding.line).strip() if module else "") > 1:
            shown = line if len(line) <= MAX_LINE else f"{line[:MAX_LINE]}..."
            console.print(Text.assemble((f"    {finding.line} | ", "dim"), printable(shown)))
        if finding.hint:
            console.print(Text(f"    {printable(finding.hint)}", "cyan"))


def show_verdict(report: Report) -> None:
    errors = sum(finding.severity == "error" for finding in report.findings)
    counts = {"error": errors, "warning": len(report.findings) - errors}
    notes = [f"{count} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count]
    if report.suppressed:
        notes.append(f"{len(report.suppressed)} suppressed")
    if skipped := [stage.name for stage in report.stages if stage.status == "skipped"]:
        notes.append(f"skipped: {', '.join(skipped)}")
    verdict = (report.verdict.value, f"bold {COLOURS[report.verdict]}")
    terminal().print(
        Text.assemble(verdict, f" {printable(report.name)}", (f" ({'; '.join(notes)})" if notes else "", "dim"))
    )
    if report.error:
        terminal(stderr=True).print(Text(f"teliti: {printable(report.error)}"))


def show_report(report: Report, module: str = "") -> None:
    show_findings(report.findings, module)
    show_verdict(report)


def show_summary(reports: Sequence[Report]) -> None:
    findings = [finding for report in reports for finding in report.findings]
    if len(reports) > 1:
        counts = Counter(report.verdict.value for report in reports)
        terminal().print(Text(f"{len(reports)} modules: " + ", ".join(f"{n} {name}" for name, n in counts.items())))
    if findings:
        fixable = sum(bool(finding.edits) for finding in findings)
        tip = f"--fix mends {fixable} of these. " * bool(fixable) + "`teliti explain RULE` shows an example of a rule."
        terminal(stderr=True).print(Text(tip, "dim"))


def printable(text: str) -> str:
    """A module's text must not steer the terminal, nor fail to encode."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)
