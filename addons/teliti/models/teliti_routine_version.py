"""A routine as it was published. Nobody can change or delete it."""

from odoo import fields, models

from teliti_agent.routines.graph import Graph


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

    def _compute_steps(self) -> None:
        for version in self:
            version.steps = "\n".join(f"{step.name}: {step.tool}({step.takes})" for step in version._graph().in_order())

    def _graph(self) -> Graph:
        return Graph.model_validate(self.graph)
