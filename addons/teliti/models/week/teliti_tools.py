"""The tools that propose a week, and accept it."""

from typing import Literal

from odoo import models

from teliti_agent.week.records import Accepted, Week

from ...books import tool
from ...week import acceptance, proposal
from ..teliti_tools import Id


class TelitiTools(models.AbstractModel):
    _inherit = "teliti.tools"

    def _private_tools(self) -> set[str]:
        return super()._private_tools() | {"plan_week", "accept_week"}

    @tool
    def plan_week(self, week: Literal["this", "next"] = "this") -> Week:
        """Propose working days for the user's open activities and audit findings. It changes nothing."""
        return proposal.propose(self._desk(), next_week=week == "next")

    @tool
    def accept_week(self, run_id: Id) -> Accepted:
        """Move the user's tasks to the days that one of their runs proposed. What has changed since is skipped."""
        return acceptance.accept(self._desk(), run_id)
