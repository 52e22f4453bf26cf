"""The parts of a routine, which only its owner changes. Else a manager could have steps run with another's rights."""

from typing import Any, Self

from odoo import api, models
from odoo.exceptions import AccessError


class TelitiOwned(models.AbstractModel):
    _name = "teliti.owned"
    _description = "Part of a Teliti routine"

    def _routines(self) -> models.Model:
        return self.routine_id

    def _check_owner(self) -> None:
        if not self.env.is_system() and any(routine.owner_id != self.env.user for routine in self._routines()):
            raise AccessError(
                self.env._("Only its owner or an administrator changes a routine. Duplicate it to have your own.")
            )

    @api.model_create_multi
    def create(self, vals_list: list[dict[str, Any]]) -> Self:
        records = super().create(vals_list)
        records._check_owner()
        return records

    def write(self, vals: dict[str, Any]) -> bool:
        """Record rules look only before a write, and so would let a part be moved into another's routine."""
        self._check_owner()
        done = super().write(vals)
        self._check_owner()
        return done

    @api.ondelete(at_uninstall=False)
    def _check_owner_deletes(self) -> None:
        self._check_owner()
