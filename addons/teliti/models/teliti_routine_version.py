"""A routine as it was published. Nobody can change or delete it."""

from odoo import api, fields, models
from odoo.exceptions import UserError

from teliti_agent.language import language_of, say
from teliti_agent.releases import is_newer_format
from teliti_agent.routines.graph import FORMAT, Graph


class TelitiRoutineVersion(models.Model):
    _name = "teliti.routine.version"
    _inherit = "teliti.sealed"
    _description = "Teliti Routine Version"
    _order = "number desc"

    routine_id = fields.Many2one("teliti.routine", required=True, ondelete="restrict")
    number = fields.Integer("Version", required=True, aggregator=None)
    graph = fields.Json(required=True)
    steps = fields.Text(compute="_compute_steps")

    _numbered = models.UniqueIndex("(routine_id, number)")

    def _compute_display_name(self) -> None:
        for version in self:
            version.display_name = f"{version.routine_id.name} v{version.number}"

    @api.depends_context("lang")
    def _compute_steps(self) -> None:
        for version in self:
            version.steps = version._obstacle() or "\n".join(
                f"{step.name}: {step.tool}({step.takes})" for step in version._graph().in_order()
            )

    def _obstacle(self) -> str:
        """Why its graph cannot be read, if it cannot."""
        if not is_newer_format(self.graph, FORMAT):
            return ""
        return say(
            language_of(self.env.lang),
            "This version of the routine is from a newer release of Teliti. Ask your administrator to upgrade Teliti.",
            "Versi rutinitas ini berasal dari rilis Teliti yang lebih baru. Minta administrator memperbarui Teliti.",
        )

    def _graph(self) -> Graph:
        if reason := self._obstacle():
            raise UserError(reason)
        return Graph.model_validate(self.graph)
