"""Every document that a tool writes goes to the ledger verifier, whichever addon the tool is from."""

from typing import Any, Self

from odoo import api, models

from ..books import posting
from ..books.desk import at_work


def _notice(moves: models.Model) -> None:
    """A posted document cannot be edited in a run. What Odoo writes on one, as in reconciling, is no tool's work."""
    if desk := at_work.get():
        desk.work.written.update(moves.filtered(lambda move: move.state != "posted").ids)


class AccountMove(models.Model):
    _inherit = "account.move"

    @api.model_create_multi
    def create(self, vals_list: list[dict[str, Any]]) -> Self:
        moves = super().create(vals_list)
        if desk := at_work.get():
            desk.work.written.update(moves.ids)
        return moves

    def write(self, vals: dict[str, Any]) -> bool:
        _notice(self)
        return super().write(vals)

    def _post(self, soft: bool = True) -> Self:
        if desk := at_work.get():
            for move in self.filtered(lambda move: move.state == "draft"):
                posting.prepare(desk, move)
        return super()._post(soft)


class AccountMoveLine(models.Model):
    _inherit = "account.move.line"

    @api.model_create_multi
    def create(self, vals_list: list[dict[str, Any]]) -> Self:
        lines = super().create(vals_list)
        lines._teliti_notice()
        return lines

    def write(self, vals: dict[str, Any]) -> bool:
        self._teliti_notice()
        return super().write(vals)

    def unlink(self) -> bool:
        self._teliti_notice()
        return super().unlink()

    def _teliti_notice(self) -> None:
        if at_work.get():
            _notice(self.move_id)
