"""One line of figures for each arm of a comparison."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple


def score(arm: str, verdicts: Sequence[str]) -> str:
    counts = Counter(verdicts)
    others = "".join(f", {counts[name]} {name}" for name in sorted(counts.keys() - {"right", "wrong"}))
    return f"{arm}: {counts['right']} of {len(verdicts)} right, {counts['wrong']} wrong{others}"


class Timed(NamedTuple):
    verdict: str
    seconds: float


def per_right_answer(results: Sequence[Timed]) -> float | None:
    """All the time spent, shared out among the answers that were right."""
    right = sum(each.verdict == "right" for each in results)
    return sum(each.seconds for each in results) / right if right else None


def timed_score(arm: str, results: Sequence[Timed]) -> str:
    seconds, cost = sum(each.seconds for each in results), per_right_answer(results)
    times = f"{seconds / len(results):.1f} s a request" + (f", {cost:.1f} s a right answer" if cost else "")
    return f"{score(arm, [each.verdict for each in results])}; {times}"


def ratio(ours: Sequence[Timed], plain: Sequence[Timed]) -> str:
    own, other = per_right_answer(ours), per_right_answer(plain)
    if not (own and other):
        return f"no ratio: an arm had no right answer (n = {len(ours)})"
    return f"the baseline takes {other / own:.1f}× Teliti's time per right answer (n = {len(ours)})"
