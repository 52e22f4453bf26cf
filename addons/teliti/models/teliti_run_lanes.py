"""Odoo runs a cron job in one worker at a time, so there are several jobs that work on the one queue."""

import time
from typing import Any, Self

from odoo import api, models
from odoo.sql_db import Cursor

LANES = ("teliti.cron_runs", "teliti.cron_runs_2", "teliti.cron_runs_3", "teliti.cron_runs_4")
# A worker takes all the jobs that are due in one pass, under one time limit, and a run may need 60 s of that.
LATEST_START_SECONDS = 15


class IrCron(models.Model):
    _inherit = "ir.cron"

    def _teliti_lanes(self) -> Self:
        return self.browse().concat(*filter(None, (self.env.ref(name, False) for name in LANES)))

    @classmethod
    def _process_job(cls, cron_cr: Cursor, job: dict[str, Any]) -> None:
        began = cron_cr.cache.setdefault("teliti_pass_began", time.monotonic())
        crons = api.Environment(cron_cr, api.SUPERUSER_ID, {})[cls._name]
        if job["id"] not in crons._teliti_lanes().ids:
            super()._process_job(cron_cr, job)
        elif time.monotonic() - began > LATEST_START_SECONDS:
            crons._notifydb()  # The job stays due, for a new pass.
        else:
            # After three deaths in a row Odoo would drop the job's triggers. Each run counts its own instead.
            super()._process_job(cron_cr, job | {"timed_out_counter": 0})
