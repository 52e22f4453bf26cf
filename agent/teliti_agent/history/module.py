"""One module's history: start a run, read the log, take a run back."""

import hashlib
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path

from filelock import FileLock, Timeout

from teliti_agent.data import data_dir
from teliti_agent.history import delivery
from teliti_agent.history.files import Files, changed, read_files
from teliti_agent.history.git import merge
from teliti_agent.history.store import DELIVERY, MAIN, RUN, Checkpoint, Store
from teliti_agent.history.workshop import Workshop
from teliti_agent.rules import Refusal
from teliti_verifiers import CannotJudge
from teliti_verifiers.module import one_module


class Busy(CannotJudge):
    pass


class History:
    def __init__(self, module: Path) -> None:
        # Two links to one folder share a history and a lock.
        self._named, self._module = one_module(module), module.resolve()
        key = hashlib.sha256(os.fsencode(self._module)).hexdigest()[:16]
        # The dot keeps it apart from the books, whose names have none.
        self._home = data_dir() / "modules.history" / f"{self._module.name[:50]}-{key}"
        if self._home.is_relative_to(self._module):
            raise CannotJudge(f"The data folder {data_dir()} is inside the module: set TELITI_DATA to another.")
        self._store = Store(self._home / "store.git")

    @contextmanager
    def run(self, command: str, request: str = "") -> Iterator[Workshop]:
        """The same command and request, on an unchanged module, go on from where they were interrupted."""
        with self._locked():
            self._catch_up()
            bench = self._home / "workshop"
            shutil.rmtree(bench, ignore_errors=True)
            try:
                yield Workshop(
                    self._store, self._module, bench / self._named.name, self._named.parent, command, request
                )
                self._store.point(RUN, "")
            finally:
                shutil.rmtree(bench, ignore_errors=True)

    def record(self, command: str, request: str = "") -> None:
        """Start the history of a module that was just written. That of an earlier module at this path ends."""
        with self._locked(recover=False):
            for ref in (DELIVERY, RUN, MAIN):
                self._store.point(ref, "")
            details = {"command": command, "request": request, "run": secrets.token_hex(8)}
            self._store.commit(MAIN, "", read_files(self._module), f"Write {self._named.name}", **details)

    def log(self) -> list[Checkpoint]:
        """Every step that reached the module, the first one first."""
        if self._store.tip(DELIVERY):
            with suppress(Busy), self._locked():
                pass
        return self._store.steps(self._store.tip(MAIN))

    def interrupted(self) -> list[Checkpoint]:
        """The steps of a run that has not ended."""
        return self._store.steps(self._store.tip(RUN))[len(self.log()) :]

    def runs(self) -> list[list[Checkpoint]]:
        return [list(steps) for run, steps in groupby(self.log(), lambda step: step.run) if run]

    def diff(self, first: Checkpoint, last: Checkpoint) -> bytes:
        return self._store.diff(first, last)

    def undo(self) -> tuple[list[Checkpoint], list[str]]:
        """Take back the last run that still stands, and keep later edits. Returns its steps, and the files written."""
        if not self.runs():
            raise Refusal(f"Teliti has changed nothing in {self._named.name}.")
        with self._locked():
            runs = self.runs()
            undone = {run[0].notes["undoes"] for run in runs if run[0].command == "undo"}
            if not (standing := [run for run in runs if run[0].command != "undo" and run[0].run not in undone]):
                raise Refusal(f"All that Teliti did in {self._named.name} is already taken back.")
            steps = standing[-1]
            if steps[0].number == 1:
                raise Refusal(f"The last run wrote {self._named.name} itself. To be rid of it, delete its folder.")
            self._catch_up()
            now = self._store.files(self._store.tip(MAIN))
            files = self._without(steps, now)
            summary = f"Take back {span(steps)}"
            details = {"command": "undo", "run": secrets.token_hex(8), "notes": {"undoes": steps[0].run}}
            commit = self._store.commit(RUN, self._store.tip(MAIN), files, summary, **details)
            delivery.deliver(self._store, self._module, commit)
            return steps, changed(now, files)

    def _without(self, steps: list[Checkpoint], now: Files) -> Files:
        """The present files, less what these steps changed."""
        before, after = self._store.files(f"{steps[0].id}^"), self._store.files(steps[-1].id)
        files, clashes = dict(now), []
        for name in changed(before, after):
            old, new, current = before.get(name), after.get(name), now.get(name)
            if current not in (old, new):
                old = None if None in (old, new, current) else merge(now[name], after[name], before[name])
                clashes += [name] * (old is None)
            files.pop(name, None)
            files |= {} if old is None else {name: old}
        if clashes:
            raise Refusal(
                f"You have since edited what that run changed in {', '.join(clashes)}, so nothing was taken back. "
                "`teliti diff` shows its changes."
            )
        return files

    def _catch_up(self) -> None:
        """Whatever the user did since the last run is a step too, so that no run is blamed for it."""
        tip, files = self._store.tip(MAIN), read_files(self._module)
        if files != self._store.files(tip):
            self._store.point(RUN, "")
            self._store.commit(MAIN, tip, files, "Edited outside Teliti" if tip else "As Teliti first found it")

    @contextmanager
    def _locked(self, *, recover: bool = True) -> Iterator[None]:
        try:
            for folder in (data_dir(), self._home.parent, self._home):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = FileLock(self._home / "lock").acquire(timeout=0)
        except Timeout as error:
            raise Busy(f"Another run of Teliti is working on {self._named.name}. Wait for it to end.") from error
        except OSError as error:
            raise CannotJudge(f"Cannot write to {data_dir()} ({error.strerror}): set TELITI_DATA.") from error
        with lock:
            self._store.create()
            if recover and (outcome := delivery.recover(self._store, self._module)):
                print(outcome, file=sys.stderr)
            yield


def span(steps: list[Checkpoint]) -> str:
    numbers = f"step {steps[0].number}" if len(steps) == 1 else f"steps {steps[0].number} to {steps[-1].number}"
    return f"{numbers} (teliti {steps[0].command})"
