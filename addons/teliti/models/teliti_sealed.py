"""Records that only Teliti's own code writes."""

from typing import Any, Self

from odoo import api, models
from odoo.exceptions import AccessError

# RPC carries only data, so no caller can put this very object into a context.
_SEAL = object()


class TelitiSealed(models.AbstractModel):
    _name = "teliti.sealed"
    _description = "Part of Teliti's audit log"

    def _unsealed(self) -> Self:
        # The context starts afresh, or a caller's `default_*` keys would fill in fields of the log.
        return self.with_env(self.env(context={"teliti_seal": _SEAL}, su=True))

    def _enter(self, values: dict[str, Any]) -> Self:
        return self._unsealed().create(values).with_env(self.env)

    def _amend(self, **values: Any) -> None:
        self._unsealed().write(values)

    def _check_seal(self) -> None:
        if self.env.context.get("teliti_seal") is not _SEAL:
            raise self._sealed_error()

    def _sealed_error(self) -> AccessError:
        return AccessError(self.env._("Only Teliti writes its audit log. Nobody can add to it, edit it or delete it."))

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
