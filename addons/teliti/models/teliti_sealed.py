"""Records that only Teliti's own code writes."""

from collections.abc import Sequence
from typing import Any, Self

from odoo import api, models
from odoo.exceptions import AccessError
from odoo.tools import SQL

# RPC carries only data, so no caller can put this very object into a context.
_SEAL = object()


class TelitiSealed(models.AbstractModel):
    _name = "teliti.sealed"
    _description = "Part of Teliti's audit log"

    def _unsealed(self) -> Self:
        return self.with_env(self.env(context={"teliti_seal": _SEAL}, su=True))

    def _enter(self, values: dict[str, Any] | list[dict[str, Any]]) -> Self:
        return self._unsealed().create(values).with_env(self.env)

    def _amend(self, **values: Any) -> None:
        self._unsealed().write(values)

    def _check_seal(self) -> None:
        if self.env.context.get("teliti_seal") is not _SEAL:
            raise self._sealed_error()

    def _sealed_error(self) -> AccessError:
        return AccessError(self.env._("Only Teliti writes its audit log. Nobody can add to it, edit it or delete it."))

    def _lock(self) -> None:
        """Hold the rows. Where another transaction changed one meanwhile, this one fails and is tried again."""
        table = SQL.identifier(self._table)
        self.env.cr.execute(SQL("SELECT FROM %s WHERE id = ANY(%s) FOR NO KEY UPDATE", table, self.ids))

    @api.model
    def default_get(self, fields: Sequence[str]) -> dict[str, Any]:
        """Without the defaults that a user can save or put in the context, which would let them fill in the log."""
        defaults = {name: self._fields[name].default for name in fields if name in self._fields}
        return {name: default(self) for name, default in defaults.items() if default}

    @api.model_create_multi
    def create(self, vals_list: list[dict[str, Any]]) -> Self:
        self._check_seal()
        return super().create(vals_list)

    def write(self, vals: dict[str, Any]) -> bool:
        self._check_seal()
        return super().write(vals)

    def unlink(self) -> bool:
        if self:
            raise self._sealed_error()
        return True
