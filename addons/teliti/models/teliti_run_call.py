"""Teliti's tools for another program: the same rules, checks and log as a request in words, and no inference."""

import json
import time
from typing import Any

from odoo import api, models
from odoo.exceptions import UserError

from teliti_agent.language import language_of

from ..running.execution import Execution
from ..running.jobs import given_job
from .teliti_run_audit import SLICE_SECONDS

LONGEST_NAME = 100
LONGEST_ARGUMENTS = 90_000


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    @api.model
    def list_tools(self) -> list[dict[str, Any]]:
        """Each tool's name, description and the JSON Schema of its arguments."""
        self._check_caller()
        return [
            {"name": tool.name, "description": tool.description, "input_schema": tool.arguments.model_json_schema()}
            for tool in self.env["teliti.tools"]._toolbox().values()
        ]

    @api.model
    def call_tool(self, name: str, arguments: dict[str, Any] | None = None, key: str | None = None) -> dict[str, Any]:
        """Make one call, now. A retry with the same `key` returns the first call's outcome and does nothing."""
        return self.sudo(False)._call_tool(name, arguments, key)

    def _call_tool(
        self, name: str, arguments: dict[str, Any] | None, key: str | None = None, **place: Any
    ) -> dict[str, Any]:
        self._check_caller()
        name, arguments_json = self._checked_text(name, LONGEST_NAME), self._checked_arguments(arguments)
        values = {
            "text": f"{name} {arguments_json}",
            "call": {"tool": name, "arguments": json.loads(arguments_json)},
            "language": language_of(self._caller_lang()),
            "company_id": self.env.company.id,
            "state": "running",
            **place,
        }
        no_conversation = self.env["teliti.conversation"]
        # With keys the caller tells us which calls are retries, so two equal calls may both be meant.
        run = self._run_with_key(key, values["text"]) if key else self._unfinished_twin(values, no_conversation)
        if not run:
            run = self._open(values, no_conversation, key)
            run._work_at_once()
        return run._outcome()

    def _checked_arguments(self, arguments: object) -> str:
        problem = self.env._("A tool's arguments must be a JSON object.")
        if not isinstance(arguments, dict | None):
            raise UserError(problem)
        try:
            text = json.dumps(arguments or {}, ensure_ascii=False, allow_nan=False, sort_keys=True, default=str)
        except (ValueError, TypeError, RecursionError) as error:
            raise UserError(problem) from error
        return self._checked_text(text.replace("\\u0000", "\0"), LONGEST_ARGUMENTS)

    def _work_at_once(self) -> None:
        """For a call or a routine, which need no inference. Only an audit that takes long goes to the queue."""
        run, until = self._as_requester(), time.monotonic() + SLICE_SECONDS
        run._change(state="running")
        while run.state == "running" and run._advance_audit(until):
            run._end(Execution(run).perform(given_job))
        if run.state == "queued":
            self._wake_worker()

    def _outcome(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "state": self.state,
            "result": None if self.result is False else self.result,
            "answer": self.answer or "",
            "question": self.question or None,
            "checks": self.checks or [],
        }
