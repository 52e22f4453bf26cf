"""A repair that code proposes for a finding, and how sure it is that this is what the developer meant."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from teliti_agent.fixing.site import Site
from teliti_agent.history import Files
from teliti_verifiers.findings import Edit

# These are grades of evidence, not measured frequencies.
CERTAIN = 1.0
"""The module leaves one reading."""
SURE = 0.9
"""Taken if no rival works too."""
LIKELY = 0.7
"""Taken if no rival works too, and the model picks it."""
POSSIBLE = 0.4
"""Only the user can choose it."""
MARGIN = 0.12
"""A candidate that works too, and is this near to the best in odds, makes the choice the user's."""

Draft = Sequence[Edit]


@dataclass(frozen=True)
class Repair:
    summary: str
    odds: float
    drafts: Sequence[Draft]
    """Ways to write it, where it is not plain which place on a line is at fault. The first that works counts."""
    label: str = ""
    """The name or line that it puts in, which is what the model picks among."""


def repair(summary: str, odds: float, *parts: Draft) -> Repair:
    """Of several parts, all of which it needs. A part is empty where its place was not found."""
    return Repair(summary, odds, [[edit for part in parts for edit in part]] if parts and all(parts) else [])


def respelling(site: Site, old: str, new: str, odds: float) -> Repair:
    return Repair(f"Write {new} for {old}", odds, site.respell(old, new), new)


def applied(files: Files, edits: Draft) -> Files:
    result = dict(files)
    # From the end, so that offsets hold. Insertions at one place keep their order.
    for edit in reversed(sorted(edits, key=lambda edit: (edit.start, edit.end))):  # noqa: C413
        old = result.get(edit.file, b"")
        result[edit.file] = old[: edit.start] + edit.text + old[edit.end :]
    return result


@dataclass(frozen=True)
class Proposer:
    rules: Sequence[str]
    pattern: re.Pattern[str]
    propose: Callable[..., Iterable[Repair]]

    def __call__(self, site: Site) -> Iterable[Repair]:
        said = self.pattern.search(f"{site.finding.message} {site.finding.hint}")
        return self.propose(site, *said.groups()) if said and site.finding.rule in self.rules else ()


def mends(rules: str, pattern: str = "") -> Callable[[Callable[..., Iterable[Repair]]], Proposer]:
    """For findings of these rules whose message and hint match. The function gets the site, and then the groups."""
    return lambda function: Proposer(rules.split(), re.compile(pattern, re.DOTALL), function)
