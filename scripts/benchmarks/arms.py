"""Run one job whole, and then with each part switched off."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from unittest.mock import patch

from scores import score

from teliti_agent.judge import Judge
from teliti_verifiers import Finding

PARTS = ("model", "verifier", "memory")


@dataclass
class Trial:
    verdict: str = ""
    used: set[str] = field(default_factory=lambda: {"memory"})
    """The parts that had a say. Without any other, the run would be the same."""
    detail: str = ""


Attempt = Callable[[dict[str, Any], str | None], Trial]
"""Works on a case, without the part that is named."""


@dataclass(frozen=True)
class Sizes:
    sample: int | None
    memory_sample: int | None
    seed: int
    quiet: bool


def compare(job: str, cases: Sequence[dict[str, Any]], attempt: Attempt, sizes: Sizes) -> None:
    def run(at: int, off: str | None) -> Trial:
        trial = attempt(cases[at], off)
        if trial.verdict != "right" and not sizes.quiet:
            print(f"  {cases[at].get('id', at)}: {trial.verdict}: {trial.detail[:400]}", flush=True)
        return trial

    whole = [run(at, None) for at in range(len(cases))]
    print(score(f"{job}, whole", [each.verdict for each in whole]), flush=True)
    for part in PARTS:
        same = whole[: sizes.memory_sample] if part == "memory" else whole
        if not same:
            continue
        if len(same) < len(whole):
            print(score(f"{job}, whole, on the next arm's cases", [each.verdict for each in same]), flush=True)
        verdicts = [(run(at, part) if part in each.used else each).verdict for at, each in enumerate(same)]
        said = sum(part in each.used for each in same)
        print(f"{score(f'{job}, without the {part}', verdicts)} (it had a say in {said})", flush=True)


@contextmanager
def watching(job: Any, off: str | None) -> Iterator[Trial]:
    """Notes when the model is asked and the verifier objects. With the verifier off, its objections go unheeded.

    A result that the case accepts and the verifier does not is counted apart, as neither right nor wrong.
    """
    trial, verify, vote, write = Trial(), job.verify, Judge.vote, Judge.write

    def verifying(self: Any) -> Sequence[Finding]:
        findings = verify(self)
        trial.used |= {"verifier" for each in findings if each.severity == "error"}
        return () if off == "verifier" else findings

    def asking(method: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *arguments: trial.used.add("model") or method(*arguments)

    with patch.object(job, "verify", verifying), patch.multiple(Judge, vote=asking(vote), write=asking(write)):
        yield trial
    if off == "verifier" and "verifier" in trial.used and trial.verdict == "right":
        trial.verdict = "faulted by the verifier alone"
