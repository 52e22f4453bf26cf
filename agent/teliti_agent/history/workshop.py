"""The copy of a module that a run works on."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from teliti_agent.history import delivery
from teliti_agent.history.files import Files, changed, lay_out, read_files
from teliti_agent.history.store import MAIN, RUN, Checkpoint, Store
from teliti_agent.history.view import compact_view


@dataclass(frozen=True)
class Delivery:
    written: list[str]
    edited_meanwhile: list[str]
    """Other files, which the user changed during the run. The verdict is about them as they were."""


class Workshop:
    """Edit the files under `folder` in any way. `History.run` makes one."""

    def __init__(self, store: Store, module: Path, folder: Path, beside: Path, command: str, request: str) -> None:
        self.folder = folder
        self.beside = beside
        """The folder of the real module: an addons path, since its siblings are not copied."""
        self._store, self._module = store, module
        self._base = store.tip(MAIN)
        self.original: Files = store.files(self._base)
        """The module as this run found it."""
        self._before = store.steps(self._base)
        left = store.steps(store.tip(RUN))
        start, steps = left[: len(self._before)], left[len(self._before) :]
        same = start == self._before and all((step.command, step.request) == (command, request) for step in steps)
        self.steps: list[Checkpoint] = steps if same else []
        """This run's checkpoints. If there are any at the start, it is an interrupted run that goes on."""
        run = self.steps[0].run if self.steps else secrets.token_hex(8)
        self._details = {"command": command, "request": request, "run": run}
        self.roll_back()

    def files(self) -> Files:
        """The copy as it is now."""
        return read_files(self.folder)

    def saved(self) -> Files:
        """The copy as it was at the last checkpoint."""
        return self._store.files(self._tip)

    def checkpoint(self, summary: str, notes: Mapping[str, Any] | None = None) -> Checkpoint:
        """Keep the copy as a step, with a line for the log. `notes` is anything that JSON can hold."""
        commit = self._store.commit(RUN, self._tip, self.files(), summary, **self._details, notes=notes or {})
        self.steps.append(self._store.steps(commit)[-1])
        return self.steps[-1]

    def roll_back(self, steps: int = 0) -> None:
        """Drop the edits since the last checkpoint, and then that many of this run's checkpoints."""
        del self.steps[max(len(self.steps) - steps, 0) :]
        self._store.point(RUN, self._tip if self.steps else "")
        lay_out(self.saved(), self.folder, like=self._module)

    def view(self, budget: int) -> str:
        """For a prompt: the log and the latest changes, of earlier runs too, in at most `budget` characters."""
        return compact_view(self._store, [*self._before, *self.steps], budget)

    def diff(self) -> str:
        """What this run's checkpoints have changed, as a patch."""
        return self._store.diff(self.steps[0], self.steps[-1]).decode(errors="replace") if self.steps else ""

    def deliver(self) -> Delivery:
        """Write the copy into the module. Raises `Refusal`, and writes nothing, if the user edited the same files."""
        if (files := self.files()) != self.saved():
            self.checkpoint(self._details["request"] or self._details["command"])
        if written := changed(self.original, files):
            delivery.deliver(self._store, self._module, self._tip)
        return Delivery(written, changed(files, read_files(self._module)))

    @property
    def _tip(self) -> str:
        return self.steps[-1].id if self.steps else self._base
