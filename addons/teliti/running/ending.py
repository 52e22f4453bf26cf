"""How a run ended, as the values to store."""

import logging
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from odoo.exceptions import AccessError, RedirectWarning, UserError

from teliti_agent.accounting.books import Reply
from teliti_agent.controller import Result
from teliti_agent.language import Language, say
from teliti_agent.rules import Refusal
from teliti_verifiers.errors import CannotJudge

_logger = logging.getLogger(__name__)

Ending = dict[str, Any]

_STATES = {"passed": "done", "out_of_budget": "failed"}


class Postponed(Exception):
    """A tool needs work done that is too long for a savepoint. `start` records it, once the attempt is undone."""

    def __init__(self, reason: str, start: Callable[[], object]) -> None:
        super().__init__(reason)
        self.start = start


def from_reply(result: Result, reply: Reply) -> Ending:
    question = result.question and asdict(result.question)
    return {
        "state": _STATES.get(result.state, result.state),
        "answer": reply.text,
        "question": question or False,
        "figures": dict(reply.figures or {}),
        "currency": reply.currency,
        "assumptions": list(reply.assumptions),
        "documents": [document.model_dump(mode="json") for document in reply.documents],
        "result": reply.result,
        "topic": reply.topic and asdict(reply.topic),
        "resolved": list(reply.resolved),
        "checks": [
            {"name": check.name, "status": check.status, "messages": [finding.message for finding in check.findings]}
            for check in reply.checks
        ],
    }


def from_error(error: Exception, language: Language) -> Ending:
    if isinstance(error, Refusal | AccessError):
        return {"state": "refused", "answer": str(error)}
    if isinstance(error, CannotJudge | UserError | RedirectWarning):
        return failure(str(error.args[0]), language)
    _logger.error("A Teliti run crashed", exc_info=error)
    reason = say(
        language,
        "Teliti met an unexpected error. Your administrator will find the details in Odoo's server log.",
        "Teliti mengalami kesalahan tak terduga. Administrator dapat melihat rinciannya di log server Odoo.",
    )
    return failure(reason, language)


def failure(reason: str, language: Language) -> Ending:
    nothing = say(language, "Nothing was booked.", "Tidak ada yang dibukukan.")
    return {"state": "failed", "answer": f"{reason}\n{nothing}"}
