"""What each rule means, from the bad and good example that its tests run.

Each stage has a TOML file here, with a table per rule. `bad` and `good` are what stands in `file` of the sample module.
The good text is there already, unless it is put `before` some text that is, or takes the place of `at`.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from textwrap import dedent, indent

from teliti_verifiers.chain import STAGES

LANGUAGES = {"py": "python", "js": "javascript"}


@dataclass(frozen=True)
class Rule:
    name: str
    stage: str
    summary: str
    bad: str
    good: str
    file: str = ""
    warning: bool = False
    """Whether the bad example is only a warning."""
    fixable: bool = False
    before: str | None = None
    at: str | None = None
    found: str = ""
    """The file of the finding, if that is another."""
    tested_in: str = ""
    """The test of a fault that no edit of a text makes, such as a loop of links. There is no `file` then."""

    @property
    def facts(self) -> str:
        fixed = ", fixed by --fix where that is safe" if self.fixable else ""
        return f"{'Warning' if self.warning else 'Error'} of the {self.stage} stage{fixed}."

    def as_text(self) -> str:
        examples = (f"{title}:\n\n{indent(text, '    ')}" for title, text in self._examples())
        return "\n\n".join([f"{self.name}: {self.summary}\n{self.facts}", *examples])

    def as_markdown(self) -> str:
        suffix = self.file.rpartition(".")[2]
        language = "" if self.tested_in else LANGUAGES.get(suffix, suffix)
        examples = (f"{title}:\n\n```{language}\n{text}\n```" for title, text in self._examples())
        return "\n\n".join([f"{self.summary} {self.facts.replace('--fix', '`--fix`')}", *examples])

    def _examples(self) -> list[tuple[str, str]]:
        bad, good = (dedent(text).strip("\n") or "(nothing)" for text in (self.bad, self.good))
        return [("Bad" if self.tested_in else f"Bad, in {self.file}", bad), ("Good", good)]


@cache
def catalogue() -> dict[str, Rule]:
    tables = {stage: tomllib.loads((files(__name__) / f"{stage}.toml").read_text(encoding="utf-8")) for stage in STAGES}
    return {name: Rule(name, stage, **table) for stage in STAGES for name, table in tables[stage].items()}


def reference() -> str:
    """The text of docs/rules.md."""
    parts = [
        "# Rules\n\nMade by `teliti explain --all` from the examples that the tests run. A rule stands under the stage "
        "of its example,\nthough other stages may report it too. [The verifier](verifier.md#errors-and-warnings) says "
        "when an error is only\na warning."
    ]
    for stage in STAGES:
        parts.append(f"## {stage}")
        parts += (f"### {rule.name}\n\n{rule.as_markdown()}" for rule in catalogue().values() if rule.stage == stage)
    return "\n\n".join(parts)
