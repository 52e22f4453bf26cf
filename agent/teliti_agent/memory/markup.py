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
        marks.append(Mark(len(text), len(text) + len(match[1]), match[2], match[3] or ""))
        text += match[1]
        position = match.end()
    return Example(text + line[position:], tuple(marks), intent)


def read_bank(*files: Path) -> Iterator[Example]:
    for file in files:
        for line in file.read_text(encoding="utf-8").splitlines():
            if line.strip() and not line.startswith("# "):
                yield parse_example(line)
