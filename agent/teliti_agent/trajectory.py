"""The record of a run: each step, with the tokens and seconds that it took."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

FORMAT = 1

Phase = Literal["recall", "plan", "rules", "tool", "verify", "replan"]


@dataclass(frozen=True)
class Step:
    phase: Phase
    detail: str
    tokens: int
    seconds: float
    tool: str = ""


class TrajectoryFile:
    """JSON lines: a heading, then a line as each step ends, so that a killed run leaves all that it did."""

    def __init__(self, path: Path, **heading: str) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        self._append({"format": FORMAT, **heading})

    def __call__(self, step: Step) -> None:
        self._append(asdict(step))

    def _append(self, line: dict[str, object]) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            print(json.dumps(line), file=file)
