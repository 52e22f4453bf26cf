"""The job for a run: a request in words, a routine, or one direct call. `run` is in the requester's environment."""

import threading
from typing import Protocol

from odoo import models

from teliti_agent.accounting.books import Books, Reply, Request
from teliti_agent.accounting.job import CallJob, RequestJob
from teliti_agent.accounting.subjects import subjects
from teliti_agent.controller import Job, Result
from teliti_agent.judge import Judge
from teliti_agent.memory.encoder import encoder_is_ready, load_encoder
from teliti_agent.routines.job import RoutineJob
from teliti_agent.tools import Call
from teliti_verifiers.errors import CannotJudge

from .model import model_for

# Two threads that each mapped the encoder's file would bring Odoo close to its memory limit.
_LOADING = threading.Lock()


class AccountingJob(Job, Protocol):
    def reply(self, result: Result) -> Reply: ...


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
    with _LOADING:
        load_encoder()
    history, referred = run._history()
    request = Request(
        run.text,
        today=run._today(),
        document_id=run.res_id if run.res_model == "account.move" else None,
        partner_id=run.res_id if run.res_model == "res.partner" else None,
        last_document_id=next((each.document.id for each in subjects(history) if each.document), None),
        history=history,
        referred=referred,
    )
    judge = Judge(model_for(run, deadline), run._stored_answer, run.language)
    return RequestJob(request, _books(run), judge, run._plan)


def _books(run: models.Model) -> Books:
    run = run._as_requester()
    rules = run.env["teliti.rule"]._for_calls(run)
    return run.env["teliti.tools"]._books(run, run._stored_answer, run.language, rules)
