"""Teliti's tools for another program: the same rules, checks and log as a request in words, and no inference."""

import json
from functools import partial
from typing import Any

from odoo import api, models
from odoo.exceptions import UserError

from teliti_agent.tools import Call

from ..running.execution import Execution
from ..running.jobs import call_job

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
            "language": "id" if self._caller_lang() == "id_ID" else "en",
            "company_id": self.env.company.id,
            "state": "running",
            **place,
        }
        no_conversation = self.env["teliti.conversation"]
        # With keys the caller tells us which calls are retries, so two equal calls may both be meant.
        run = self._run_with_key(key, values["text"]) if key else self._unfinished_twin(values, no_conversation)
        if not run:
            run = self._open(values, no_conversation, key)
            run._make_call()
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

    def _make_call(self) -> None:
        run = self._as_requester()
        run._end(Execution(run).perform(partial(call_job, call=Call(**self.call))))

    def _outcome(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "state": self.state,
            "result": None if self.result is False else self.result,
            "answer": self.answer or "",
            "question": self.question or None,
            "checks": self.checks or [],
        }
