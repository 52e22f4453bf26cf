"""The job for a run: a request in words, a routine, or one direct call. `run` is in the requester's environment."""

import time
from typing import Protocol

from odoo import models

from teliti_agent.accounting.books import Books, Reply, Request
from teliti_agent.accounting.job import CallJob, RequestJob
from teliti_agent.controller import Job, Result
from teliti_agent.judge import Judge
from teliti_agent.llm.interface import Prompt, Vote
from teliti_agent.llm.server import ServerModel
from teliti_agent.memory.encoder import encoder_is_ready
from teliti_agent.routines.job import RoutineJob
from teliti_agent.tools import Call
from teliti_verifiers.errors import CannotJudge

# Odoo kills a worker after 120 s, and in threaded mode restarts the whole server.
DEADLINE_SECONDS = 60
MODEL_TIMEOUT_SECONDS = 30
NAMING_TIMEOUT_SECONDS = 1


class AccountingJob(Job, Protocol):
    def reply(self, result: Result) -> Reply: ...


class TimedModel(ServerModel):
    """However many votes a plan takes, the last ends by the deadline."""

    def __init__(self, url: str, deadline: float) -> None:
        super().__init__(url, timeout=NAMING_TIMEOUT_SECONDS)
        self._deadline = deadline

    def vote(self, prompt: Prompt) -> Vote:
        self.timeout = min(MODEL_TIMEOUT_SECONDS, self._deadline - time.monotonic())
        if self.timeout <= 0:
            raise CannotJudge(f"The model server at {self.name} took more than {DEADLINE_SECONDS} s in all.")
        return super().vote(prompt)


def call_job(run: models.Model, call: Call) -> AccountingJob:
    return CallJob(call, _books(run), run.language)


def given_job(run: models.Model) -> AccountingJob:
    """Of a run that came with its plan."""
    if version := run.sudo().version_id:
        return RoutineJob(version._graph(), run._today(), _books(run), run.language)
    return call_job(run, Call(**run.call))


def queued_job(run: models.Model, deadline: float) -> AccountingJob:
    return given_job(run) if run.call or run.version_id else request_job(run, deadline)


def request_job(run: models.Model, deadline: float) -> AccountingJob:
    if not encoder_is_ready():
        raise CannotJudge(
            run._say(
                "Teliti's memory is not downloaded yet. Ask your administrator to run `teliti setup` as Odoo's user.",
                "Memori Teliti belum diunduh. Minta administrator menjalankan `teliti setup` sebagai pengguna Odoo.",
            )
        )
    request = Request(
        run.text,
        today=run._today(),
        document_id=run.res_id if run.res_model == "account.move" else None,
        partner_id=run.res_id if run.res_model == "res.partner" else None,
        last_document_id=run.conversation_id._last_document_id(before=run),
    )
    return RequestJob(request, _books(run), Judge(_model(run, deadline), run._stored_answer, run.language))


def _books(run: models.Model) -> Books:
    rules = run.env["teliti.rule"]._for_calls(run)
    return run.env["teliti.tools"]._books(run, run._stored_answer, run.language, rules)


def _model(run: models.Model, deadline: float) -> ServerModel | None:
    url = run.env["ir.config_parameter"].sudo().get_param("teliti.model_url", "").strip()
    if not url:
        note = run._say(
            "No language model is set, so Teliti works from memory alone.",
            "Model bahasa belum diatur, jadi Teliti bekerja hanya dari memori.",
        )
        run._log("recall", note, name="model", status="skipped")
        return None
    model = TimedModel(url, deadline)
    try:
        name = model.describe()
    except CannotJudge:
        name = model.name
    run._amend(model_name=name)
    return model
