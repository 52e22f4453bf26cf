"""Runs inside Odoo, where the worker's parts can be switched off. The ledger's judge calls it as it would over RPC."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from arms import Sizes, Trial, compare, watching
from cases import read_cases, sample_of
from forgetting import without_taggers
from ledger import Office
from odoo.service.model import call_kw

from teliti_agent.accounting.job import RequestJob
from teliti_agent.accounting.recall import load_tagger
from teliti_agent.llm.server import ServerModel


class Shell:
    """Stands in for `teliti up` and for a session with it. A request is done by the time `ask` returns."""

    password = "correct-horse"

    def __init__(self, env: Any) -> None:
        self._env = env

    def login(self, login: str = "admin") -> "Shell":
        return Shell(self._env(user=self._env["res.users"].search([("login", "=", login)]).id, su=False))

    def ref(self, xmlid: str) -> int:
        return self._env.ref(xmlid).id

    def __call__(self, model: str, method: str, /, *args: Any, **kwargs: Any) -> Any:
        result = call_kw(self._env[model], method, args, kwargs)
        self._env.cr.commit()
        if method == "ask":
            self._env(user=1, su=True)["teliti.run"]._work()
        self._env.invalidate_all()
        return json.loads(json.dumps(result, default=str))


def examine(env: Any, file: str, model_url: str, sizes: Sizes) -> None:
    office, model = Office(Shell(env)), ServerModel(model_url)

    def attempt(case: dict[str, Any], off: str | None) -> Trial:
        office.admin("ir.config_parameter", "set_param", "teliti.model_url", off != "model" and model_url)
        with watching(RequestJob, off) as trial, without_taggers(model) if off == "memory" else nullcontext():
            outcome = office.judge(case)
            trial.verdict, trial.detail = outcome.verdict, " ".join([*outcome.wrong, *outcome.undone, outcome.answer])
        return trial

    # A run has a deadline, which the first reading of the prompt should not use up.
    with without_taggers(model):
        load_tagger().tag("halo")
    compare("accounting", sample_of(read_cases(Path(file)), "kind", sizes.sample, sizes.seed), attempt, sizes)
