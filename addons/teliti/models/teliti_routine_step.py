"""The steps of a routine's draft, and their inputs."""

from odoo import Command, api, fields, models
from odoo.tools import SQL

from teliti_agent.routines.graph import Input, Step
from teliti_agent.routines.types import describe, parts


class TelitiRoutineStep(models.Model):
    _name = "teliti.routine.step"
    _inherit = "teliti.owned"
    _description = "Teliti Routine Step"
    _order = "sequence, id"

    routine_id = fields.Many2one("teliti.routine", required=True, index=True, ondelete="cascade")
    sequence = fields.Integer(default=10)
    name = fields.Char(required=True, help="Other steps take its result by this name.")
    tool = fields.Selection("_tool_names", required=True)
    input_ids = fields.One2many("teliti.routine.input", "step_id", "Inputs", copy=True)
    purpose = fields.Char("Does", compute="_compute_about")
    gives = fields.Char(compute="_compute_about")
    takes = fields.Char(compute="_compute_takes")

    @api.model
    def _tool_names(self) -> list[tuple[str, str]]:
        """Also those of tools that have gone, so that their steps can still be opened."""
        used = self.env.execute_query(SQL("SELECT DISTINCT tool FROM teliti_routine_step"))
        return [(name, name) for name in sorted({*self.env["teliti.tools"]._toolbox(), *(name for (name,) in used)})]

    @api.depends("tool")
    def _compute_about(self) -> None:
        tools = self.env["teliti.tools"]._toolbox()
        for step in self:
            tool = tools.get(step.tool)
            known = ", ".join(f".{name}" for name in parts(tool.returns)) if tool else ""
            step.purpose = tool and tool.description
            step.gives = tool and describe(tool.returns) + f" ({known})" * bool(known)

    @api.depends("input_ids.text", "input_ids.source")
    def _compute_takes(self) -> None:
        for step in self:
            step.takes = step._step().takes

    @api.onchange("tool")
    def _offer_inputs(self) -> None:
        tool = self.env["teliti.tools"]._toolbox().get(self.tool)
        names = tool.arguments.model_fields if tool else ()
        self.input_ids = [Command.clear(), *(Command.create({"name": name}) for name in names)]

    def _step(self) -> Step:
        given = {
            each.name: Input(text=(each.text or "").strip(), source=(each.source or "").strip())
            for each in self.input_ids
        }
        inputs = {name: each for name, each in given.items() if name and each != Input()}
        return Step(name=self.name or "", tool=self.tool or "", inputs=inputs)


class TelitiRoutineInput(models.Model):
    _name = "teliti.routine.input"
    _inherit = "teliti.owned"
    _description = "Teliti Routine Input"
    _order = "id"

    step_id = fields.Many2one("teliti.routine.step", required=True, index=True, ondelete="cascade")
    name = fields.Char("Input", required=True)
    text = fields.Text("Value")
    source = fields.Char("Or From Step", help="A step's name, or a part of its result, such as audit.findings")
    kind = fields.Char("Type", compute="_compute_kind")
    needed = fields.Boolean(compute="_compute_kind")

    def _routines(self) -> models.Model:
        return self.step_id.routine_id

    @api.depends("name", "step_id.tool")
    def _compute_kind(self) -> None:
        tools = self.env["teliti.tools"]._toolbox()
        for given in self:
            tool = tools.get(given.step_id.tool)
            field = tool and tool.arguments.model_fields.get(given.name)
            given.kind = field and describe(field.annotation).removesuffix(" | -")
            given.needed = bool(field and field.is_required())
