"""The language model of a run, as the settings name it."""

import time

from odoo import models

from teliti_agent.llm.interface import Prompt, Vote
from teliti_agent.llm.server import ServerModel
from teliti_verifiers.errors import CannotJudge

# Odoo kills a worker after 120 s, and in threaded mode restarts the whole server.
DEADLINE_SECONDS = 60
MODEL_TIMEOUT_SECONDS = 30
NAMING_TIMEOUT_SECONDS = 1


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


def model_for(run: models.Model, deadline: float) -> ServerModel | None:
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
