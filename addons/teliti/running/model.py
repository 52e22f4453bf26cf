"""The language model of a run, as the settings name it."""

import time

from odoo import models

from teliti_agent.llm.server import ServerModel
from teliti_verifiers.errors import CannotJudge

# Odoo kills a worker after 120 s, and in threaded mode restarts the whole server.
DEADLINE_SECONDS = 60
NAMING_TIMEOUT_SECONDS = 1


class TimedModel(ServerModel):
    """However many requests a plan makes, the last ends by the deadline. Any may wait behind another run's text."""

    def __init__(self, url: str, deadline: float, model: str = "", key: str = "") -> None:
        super().__init__(url, DEADLINE_SECONDS, model=model, key=key)
        self._deadline = deadline

    def seconds(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise CannotJudge(f"The model server at {self.name} took more than {DEADLINE_SECONDS} s in all.")
        return min(self.timeout, left)

    def describe(self) -> str:
        usual, self.timeout = self.timeout, NAMING_TIMEOUT_SECONDS
        try:
            return super().describe()
        finally:
            self.timeout = usual


def model_for(run: models.Model, deadline: float) -> ServerModel | None:
    setting = run.env["ir.config_parameter"].sudo().get_param
    url = setting("teliti.model_url", "").strip()
    if not url:
        note = run._say(
            "No language model is set, so Teliti works from memory alone.",
            "Model bahasa belum diatur, jadi Teliti bekerja hanya dari memori.",
        )
        run._log("recall", note, name="model", status="skipped")
        return None
    model = TimedModel(url, deadline, setting("teliti.model_name", ""), run.env["teliti.server.key"]._key_for(url))
    try:
        name = model.describe()
    except CannotJudge:
        name = model.name
    run._amend(model_name=name)
    return model
