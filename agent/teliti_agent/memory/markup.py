"""The example bank's format: a request whose words are marked as `[words|tag:value]`, after any `@intent`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

MARK = re.compile(r"\[([^\[\]|]+)\|([a-z]+>?)(?::([\w.:]+))?\]")


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    tag: str
    value: str = ""
    of_sub: bool = False
    """A `g` is an `f` with this set, so that whose field it is does not weaken the odds that it is one."""


@dataclass(frozen=True)
class Example:
    text: str
    marks: tuple[Mark, ...]
    intent: str = ""


def parse_example(line: str) -> Example:
    intent, _, line = line[1:].partition(" ") if line.startswith("@") else ("", "", line)
    line = line.replace("\\n", "\n")
    text, marks, position = "", [], 0
    for match in MARK.finditer(line):
        text += line[position : match.start()]
        tag = "f" if match[2] == "g" else match[2]
        marks.append(Mark(len(text), len(text) + len(match[1]), tag, match[3] or "", tag != match[2]))
        text += match[1]
        position = match.end()
    return Example(text + line[position:], tuple(marks), intent)


def read_bank(*files: Path) -> Iterator[Example]:
    for file in files:
        for line in file.read_text(encoding="utf-8").splitlines():
            if line.strip() and not line.startswith("# "):
                yield parse_example(line)
