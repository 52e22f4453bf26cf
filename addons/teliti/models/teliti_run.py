"""One request, from the asking to its end."""

from odoo import fields, models


class TelitiRun(models.Model):
    _name = "teliti.run"
    _inherit = "teliti.sealed"
    _description = "Teliti Run"
    _order = "id desc"
    _rec_name = "text"

    user_id = fields.Many2one("res.users", "Asked By", required=True, index=True, ondelete="restrict")
    company_id = fields.Many2one("res.company", required=True, ondelete="restrict")
    user_context = fields.Json(help="The companies, language and time zone that the user asked with.")
    text = fields.Text("Request", required=True)
    call = fields.Json("Direct Call", help="The tool and its arguments, where a program called one.")
    fingerprint = fields.Char(help="Equal for a request and its retry.")
    language = fields.Selection([("en", "English"), ("id", "Indonesian")], required=True)
    res_model = fields.Char("Record Model")
    res_id = fields.Integer("Record ID")
    conversation_id = fields.Many2one("teliti.conversation", required=True, index=True, ondelete="restrict")
    state = fields.Selection(
        [
            ("queued", "Queued"),
            ("running", "Running"),
            ("done", "Done"),
            ("needs_input", "Needs an Answer"),
            ("needs_approval", "Needs Approval"),
            ("refused", "Refused"),
            ("failed", "Failed"),
            ("cancelled", "Cancelled"),
        ],
        "Status",
        required=True,
        default="queued",
        index=True,
    )
    answer = fields.Text()
    figures = fields.Json()
    currency = fields.Char()
    assumptions = fields.Json()
    question = fields.Json()
    replies = fields.Json(help="What the user answered, by the question's text.")
    checks = fields.Json()
    documents = fields.Json()
    result = fields.Json()
    model_name = fields.Char("Model")
    move_ids = fields.Many2many(
        "account.move",
        "teliti_run_move_rel",
        "run_id",
        "move_id",
        "Entries",
        help="What the run created or was asked to post. These are under the approval rule.",
    )
    event_ids = fields.One2many("teliti.event", "run_id", "Log")
    approval_ids = fields.One2many("teliti.approval", "run_id", "Approvals")

    _once_at_a_time = models.UniqueIndex("(user_id, fingerprint) WHERE state IN ('queued', 'running')")
