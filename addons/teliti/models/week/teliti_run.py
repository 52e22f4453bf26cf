"""A run that proposes a week, and its acceptance."""

from typing import Any

from odoo import fields, models
from odoo.exceptions import AccessError

from teliti_agent.accounting.plans import Planner
from teliti_agent.week.request import plan_week


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    week_accepted = fields.Json(help="What came of accepting the week that it proposed.")

    def accept_week(self) -> dict[str, Any]:
        """Move the tasks to the days that this run proposed. It is a call of its own in the log, and returns as one."""
        self.ensure_one()
        if self.user_id != self.env.user:
            raise AccessError(self.env._("Only the user who asked can accept a plan."))
        return self.with_company(self.company_id).call_tool("accept_week", {"run_id": self.id})

    def _proposes_week(self) -> bool:
        return self.state == "done" and isinstance(self.result, dict) and self.result.get("kind") == "week"

    def _planners(self) -> dict[str, Planner]:
        return super()._planners() | {"week": plan_week}

    def _for_panel(self) -> dict[str, Any]:
        return super()._for_panel() | {"week_accepted": self.week_accepted}
