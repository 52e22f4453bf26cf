"""A document's ties to Teliti."""

from odoo import fields, models


class AccountMove(models.Model):
    _inherit = "account.move"

    teliti_approval_id = fields.Many2one("teliti.approval", "Pending Approval", compute="_compute_teliti")
    teliti_run_count = fields.Integer("Teliti Runs", compute="_compute_teliti")

    def _compute_teliti(self) -> None:
        self.teliti_approval_id = False
        self.teliti_run_count = 0

    def _teliti_guard(self, run: models.Model) -> None:
        run._amend(move_ids=[fields.Command.link(move.id) for move in self])

    def _teliti_post(self, run: models.Model) -> bool:
        self._teliti_guard(run)
        self._post(soft=False)
        return True
