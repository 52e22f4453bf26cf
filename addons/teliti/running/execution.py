"""One go at a run: the controller follows the job, and each step goes to the log."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from odoo import models
from odoo.exceptions import ConcurrencyError
from odoo.service.model import PG_CONCURRENCY_EXCEPTIONS_TO_RETRY

from teliti_agent.controller import Budget, Controller
from teliti_agent.tools import Plan
from teliti_agent.trajectory import Step
from teliti_verifiers import Finding

from . import claims, ending, scope
from .jobs import AccountingJob
from .model import DEADLINE_SECONDS

CONFLICTS = (*PG_CONCURRENCY_EXCEPTIONS_TO_RETRY, ConcurrencyError)
# A line of an entry takes up to four steps, and an entry has up to 200 lines.
BUDGET = Budget(steps=2000, seconds=DEADLINE_SECONDS)
_CHECK_STATUS = {"passed": "ok", "failed": "stopped", "skipped": "skipped"}


class Cancelled(Exception):
    pass


class Execution:
    """Works within the caller's transaction, and so commits nothing. `run` is in the requester's environment."""

    def __init__(self, run: models.Model) -> None:
        self.run = run
        self._lines: list[dict[str, Any]] = []
        self._attempted = 0
        self._outer_error = sys.exception()

    def perform(self, build: Callable[[models.Model], AccountingJob]) -> ending.Ending:
        """Unless the ending is `done`, the books are as they were. A conflict is left for the caller to retry."""
        try:
            with self._all_or_nothing():
                self.run._check_requester()
                job = build(self.run)
                self._checkpoint()
                result = Controller(_Scoped(job, self), self._save, BUDGET).run()
                end = ending.from_reply(result, job.reply(result))
        except (Cancelled, *CONFLICTS):
            raise
        except ending.Postponed as wait:
            wait.start()
            end = {"state": "running"}
        except Exception as error:
            self._mark_undone()
            end = ending.from_error(error, self.run.sudo().language)
        for check in end.get("checks", ()):
            self._add("check", "\n".join(check["messages"]), name=check["name"], status=_CHECK_STATUS[check["status"]])
        self._write_log()
        return end

    @contextmanager
    def attempt(self, savepoint: Callable[[], AbstractContextManager[object]]) -> Iterator[None]:
        self._before_attempt()
        self._attempted, drafted = len(self._lines), self.run.sudo().drafted
        try:
            with scope.setting(scope.attempt, attempt := scope.Attempt(self.run, self._lines)), savepoint():
                yield
                if attempt.refusal:
                    raise attempt.refusal
                if self.run.sudo().drafted != drafted:
                    claims.stake(self.run.move_ids)
        except Exception:
            self._mark_undone()
            raise

    def _mark_undone(self) -> None:
        for line in self._lines[self._attempted :]:
            line["undone"] = line["kind"] in ("rule", "tool", "verify", "check", "approval")

    def _write_log(self) -> None:
        self.run._write_log(self._lines)

    def _checkpoint(self) -> None:
        """A moment at which nothing is half done."""

    def _before_attempt(self) -> None:
        pass

    def _all_or_nothing(self) -> AbstractContextManager[object]:
        return self.run.env.cr.savepoint()

    def _add(self, kind: str, detail: str, **values: Any) -> None:
        self._lines.append(self.run._log_line(kind, detail, **values))

    def _save(self, step: Step) -> None:
        # The controller saves a step on its way out, so an exception in flight is what stopped it.
        raised = sys.exception() is not self._outer_error
        status = "stopped" if raised or (step.phase == "verify" and step.detail != "PASS") else "ok"
        kind: str = "rule" if step.phase == "rules" else step.phase
        if isinstance(sys.exception(), ending.Postponed):
            kind, status = "wait", "ok"
        self._add(kind, step.detail, name=step.tool, status=status, seconds=step.seconds, tokens=step.tokens)
        if not raised and not scope.attempt.get():
            self._checkpoint()


class LiveExecution(Execution):
    """Commits each step, so that the user sees it. The attempt that passes is left for the caller to commit."""

    def _checkpoint(self) -> None:
        self._write_log()
        self.run.env.cr.commit()
        self._lines.clear()
        self._attempted = 0
        if self.run.sudo().state != "running":
            raise Cancelled

    def log_as_undone(self) -> None:
        """After a rollback, which took the last steps out of the log too."""
        self._mark_undone()
        self._checkpoint()

    def _before_attempt(self) -> None:
        cr = self.run.env.cr
        cr.commit()
        cr.execute("SET LOCAL lock_timeout = '5s'; SET LOCAL statement_timeout = '20s'")
        claims.take_turn(cr, alone=scope.retrying.get())

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self.run.env.cr.rollback()
            raise


class _Scoped:
    """The job, with its attempts under the execution's watch."""

    def __init__(self, job: AccountingJob, execution: Execution) -> None:
        self._job, self._execution = job, execution
        self.tools, self.rules = job.tools, job.rules

    def recall(self) -> str:
        return self._job.recall()

    def plan(self, findings: Sequence[Finding]) -> Plan:
        return self._job.plan(findings)

    def attempt(self) -> AbstractContextManager[object]:
        return self._execution.attempt(self._job.attempt)

    def verify(self) -> Sequence[Finding]:
        return self._job.verify()

    def fingerprint(self) -> str:
        return self._job.fingerprint()

    def tokens(self) -> int:
        return self._job.tokens()
