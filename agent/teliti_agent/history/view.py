"""What the model is shown of a module's past: the short log and a compact diff, never whole files."""

import re
from collections.abc import Iterator, Sequence

from teliti_agent.history.store import Checkpoint, Store

MAX_LINE = 120
LOG_SHARE = 0.4


def compact_view(store: Store, steps: Sequence[Checkpoint], budget: int) -> str:
    """At most `budget` characters. The latest steps have the first claim on them."""
    # The first step is the whole module, which is what this view stands in for.
    entries = (f"{step.number}. {step.summary}"[:MAX_LINE] for step in reversed(steps[1:]))
    if not (log := _within(entries, int(budget * LOG_SHARE) - len("Log:\n"))):
        return ""
    text = "\n".join(["Log:", *reversed(log)])
    hunks = (hunk for step in reversed(steps[1:]) for hunk in _hunks(store, step))
    return "\n".join([text, *_within(hunks, budget - len(text))])


def _within(pieces: Iterator[str], budget: int) -> list[str]:
    kept = []
    for piece in pieces:
        if len(piece) >= budget:
            # A long hunk gives its first lines, rather than nothing.
            if (cut := piece[: max(budget - 5, 0)].rpartition("\n")[0]).count("\n"):
                kept.append(f"{cut}\n...")
            break
        kept.append(piece)
        budget -= len(piece) + 1
    return kept


def _hunks(store: Store, step: Checkpoint) -> Iterator[str]:
    """Each under its step, file and line. Indentation and unchanged lines cost tokens, and go."""
    for part in re.split(r"^diff --git ", store.diff(step, step, 0).decode(errors="replace"), flags=re.M)[1:]:
        head, *hunks = re.split(r"^@@ -\S+ \+(\d+).*\n", part, flags=re.M)
        file = head.partition("\n")[0].rpartition(" b/")[2]
        for line, hunk in zip(hunks[::2], hunks[1::2], strict=True):
            lines = (f"{each[0]} {each[1:].strip()}"[:MAX_LINE] for each in hunk.split("\n") if each[1:].strip())
            yield "\n".join([f"Step {step.number}, {file}:{line}", *(each for each in lines if each[0] != "\\")])
