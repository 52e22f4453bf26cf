"""The next trial of a repair loop, made ready while the model, the static stages or the trial before it work.

Each is a new sandbox with a new clone, is used once, and has seen no module until then.
"""

import atexit
import shutil
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from teliti_verifiers.environment.sandbox import open_sandbox
from teliti_verifiers.module import Subject
from teliti_verifiers.runtime.templates import find_template
from teliti_verifiers.runtime.trial import Stack, Trial


class _Ground(NamedTuple):
    """All that a trial depends on before it is given its module."""

    stack: Stack
    template: Path
    confined: bool


class _Waiting(NamedTuple):
    ground: _Ground
    trial: Future[Trial]
    cleanup: ExitStack


class Standby:
    """Pass it to each `verify` of one loop, and close it afterwards. It holds at most one trial."""

    def __init__(self) -> None:
        self._waiting: _Waiting | None = None
        self._worker: ThreadPoolExecutor | None = None
        self._has_failed = False

    def prepare(self, subject: Subject) -> None:
        """Start on a trial for this module's dependencies, and return at once."""
        if ground := _ground_of(subject):
            self._prepare(ground)

    def note_failure(self, subject: Subject) -> None:
        """Most first trials pass, so only a failure makes it worth keeping a further one ready."""
        self._has_failed = True
        if not self._waiting:
            self.prepare(subject)

    def take(self, subject: Subject, cleanup: ExitStack) -> Trial | None:
        """The waiting trial, if it fits and is sound. If it broke, the stage meets that fault itself and names it."""
        waiting, trial = self._waiting, None
        if (
            waiting
            and waiting.ground == _ground_of(subject)
            and not waiting.trial.exception()
            and waiting.trial.result().is_waiting()
        ):
            trial = waiting.trial.result()
            cleanup.push(partial(self._clear_away, waiting.cleanup.pop_all()))
        self._discard()
        if waiting and trial and self._has_failed:
            self._prepare(waiting.ground)
        return trial

    def close(self) -> None:
        self._discard()
        if self._worker:
            self._worker.shutdown()
            self._worker = None
            atexit.unregister(self.close)

    def _prepare(self, ground: _Ground) -> None:
        if self._waiting and self._waiting.ground == ground:
            return
        self._discard()
        if not self._worker:
            # The kernel ends a sandbox with the thread that started it, so this one lasts until `close`.
            self._worker = ThreadPoolExecutor(1)
            atexit.register(self.close)
        cleanup = ExitStack()
        self._waiting = _Waiting(ground, self._worker.submit(_begin, ground, cleanup), cleanup)

    def _clear_away(self, used: ExitStack, *error: Any) -> None:
        """The next round need not wait while thousands of files are removed. An error goes the usual way."""
        if self._worker and not any(error):
            self._worker.submit(used.close)
        else:
            used.__exit__(*error)

    def _discard(self) -> None:
        if waiting := self._waiting:
            if not waiting.trial.cancel():
                waiting.trial.exception()  # Waits for the worker, which may be about to start a process.
            self._waiting = None
            waiting.cleanup.close()


def _ground_of(subject: Subject) -> _Ground | None:
    """None if anything has yet to be set up, which takes minutes and is for the stage to do in plain sight."""
    confined = subject.options.sandbox
    with suppress(Exception):  # The module may be damaged in any way, and the stages say how.
        if subject.obstacle("manifest", "depends") or (confined and not shutil.which("bwrap")):
            return None
        if stack := Stack.find():
            template = find_template(stack, (name for name, path in subject.closure().items() if stack.ships(path)))
            return _Ground(stack, template, confined) if template else None
    return None


def _begin(ground: _Ground, cleanup: ExitStack) -> Trial:
    trial = Trial(ground.stack, cleanup.enter_context(open_sandbox(ground.confined)), ground.template)
    trial.begin()
    return trial
