"""Runs inside Odoo, where the worker's parts can be switched off. The ledger's judge calls it as it would over RPC."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from arms import Sizes, Trial, compare, watching
from cases import read_cases, sample_of
from forgetting import without_taggers
from ledger import Office
from odoo import api
from odoo.fields import Command
from odoo.service.model import call_kw

from teliti_agent.accounting.job import RequestJob
from teliti_agent.accounting.recall import load_tagger
from teliti_agent.llm.server import ServerModel

STAMP, STAMPED_ABOVE = 10_000, 5_000_000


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


def add_stamp_duty(env: Any) -> None:
    """As another addon might, unknown to Teliti."""
    moves = type(env["account.move"])
    create = moves.create

    @api.model_create_multi
    def with_stamp(self: Any, values: list[dict[str, Any]]) -> Any:
        created = create(self, values)
        # The judge's own documents, which the administrator makes, stay as the cases describe them.
        for move in created.filtered(lambda move: move.move_type == "out_invoice" and not move.env.user._is_admin()):
            if move.amount_total > STAMPED_ABOVE:
                move.invoice_line_ids = [Command.create({"name": "Meterai", "price_unit": STAMP, "tax_ids": []})]
        return created

    moves.create = with_stamp


def examine(env: Any, file: str, model_url: str, sizes: Sizes, customised: bool) -> None:
    office, model = Office(Shell(env)), ServerModel(model_url)
    if customised:
        add_stamp_duty(env)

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
