"""A routine's draft, and publishing it."""

from typing import Any, Self

from odoo import api, fields, models
from odoo.exceptions import AccessError, UserError

from teliti_agent.language import language_of
from teliti_agent.routines.graph import Graph


class TelitiRoutine(models.Model):
    _name = "teliti.routine"
    _inherit = ["teliti.owned", "mail.thread"]
    _description = "Teliti Routine"
    _order = "name, id"
    _mail_post_access = "read"

    name = fields.Char(required=True, translate=True)
    active = fields.Boolean(default=True)
    owner_id = fields.Many2one(
        "res.users",
        "Owner",
        default=lambda self: self.env.user,
        copy=False,
        ondelete="restrict",
        tracking=True,
        help="It runs with this user's rights. With no owner, it runs as whoever is responsible for audits.",
    )
    step_ids = fields.One2many("teliti.routine.step", "routine_id", "Steps", copy=True)
    version_ids = fields.One2many("teliti.routine.version", "routine_id", "Versions")
    schedule_ids = fields.One2many("teliti.schedule", "routine_id", "Schedules")
    can_edit = fields.Boolean(compute="_compute_can_edit")
    is_published = fields.Boolean(compute="_compute_is_published", help="The draft is the latest version.")

    @api.depends("owner_id")
    @api.depends_context("uid")
    def _compute_can_edit(self) -> None:
        for routine in self:
            routine.can_edit = self.env.is_system() or routine.owner_id == self.env.user

    @api.depends(
        "version_ids", "step_ids.name", "step_ids.tool", "step_ids.input_ids.text", "step_ids.input_ids.source"
    )
    def _compute_is_published(self) -> None:
        for routine in self:
            latest = routine.version_ids[:1]
            readable = bool(latest) and not latest._obstacle()
            routine.is_published = readable and latest._graph().steps == routine._graph().steps

    def _routines(self) -> Self:
        return self

    def _graph(self) -> Graph:
        steps = tuple(step._step() for step in self.step_ids.sorted("sequence"))
        return Graph(language=language_of(self.env.lang), steps=steps)

    def action_publish(self) -> bool:
        """Freeze the draft as the next version. Schedules stay with the version that they have."""
        self.ensure_one()
        self.check_access("write")
        self._check_owner()
        graph, tools = self._graph(), self.env["teliti.tools"]._toolbox()
        if problems := graph.problems(tools, fields.Date.context_today(self), graph.language):
            raise UserError("\n".join(problems))
        if not self.is_published:
            values = {"routine_id": self.id, "number": self.version_ids[:1].number + 1}
            self.env["teliti.routine.version"]._enter(values | {"graph": graph.model_dump(mode="json")})
        return True

    def action_run(self) -> dict[str, Any]:
        """Run the latest version now. One with no owner runs as whoever asks."""
        self.ensure_one()
        if not self.version_ids:
            raise UserError(self.env._("Publish the routine first."))
        if self.owner_id not in (self.env.user, self.owner_id.browse()):
            raise AccessError(self.env._("A routine runs as its owner, so only %s can start it.", self.owner_id.name))
        runs = self.env["teliti.run"].sudo(False)
        runs._check_caller()
        run = runs._open_routine(self.version_ids[0])
        if run.state == "queued" and not run.audit_ids:
            run._work_at_once()
        return run._get_records_action()

    def action_runs(self) -> dict[str, Any]:
        action = self.env["ir.actions.act_window"]._for_xml_id("teliti.teliti_run_action")
        return action | {"domain": [("version_id.routine_id", "in", self.ids)], "context": {}, "path": False}
