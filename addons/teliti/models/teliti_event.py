"""The audit log: a line for each thing that happened in a run."""

from odoo import fields, models


class TelitiEvent(models.Model):
    _name = "teliti.event"
    _inherit = "teliti.sealed"
    _description = "Teliti Log Line"
    _order = "id"

    run_id = fields.Many2one("teliti.run", required=True, index=True, ondelete="restrict")
    user_id = fields.Many2one("res.users", required=True, ondelete="restrict")
    kind = fields.Selection(
        [
            ("request", "Request"),
            ("recall", "Recall"),
            ("plan", "Plan"),
            ("replan", "New Plan"),
            ("rule", "Rule"),
            ("tool", "Tool"),
            ("wait", "Long Work"),
            ("verify", "Verification"),
            ("check", "Check"),
            ("question", "Question"),
            ("answer", "Answer"),
            ("approval", "Approval"),
            ("end", "End"),
        ],
        required=True,
    )
    name = fields.Char(help="The tool, rule or check.")
    status = fields.Selection(
        [("ok", "OK"), ("stopped", "Stopped"), ("skipped", "Skipped")], required=True, default="ok"
    )
    detail = fields.Text()
    undone = fields.Boolean(help="The step was part of an attempt that left nothing in the books.")
    seconds = fields.Float(digits=(9, 3))
    tokens = fields.Integer()
    key = fields.Char(help="The caller's name for the request or answer, by which a retry is known.")

    _key_used_once = models.UniqueIndex("(user_id, key) WHERE key IS NOT NULL")
