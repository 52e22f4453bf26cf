"""Tools as an administrator lists them in a field."""

from odoo import api
from odoo.exceptions import ValidationError


def names_in(text: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys((text or "").replace(",", " ").split()))


def check_tool_names(env: api.Environment, *texts: str | None) -> None:
    known = env["teliti.tools"]._toolbox()
    if unknown := {name for text in texts for name in names_in(text)} - known.keys():
        raise ValidationError(
            env._(
                "There is no tool called %(unknown)s. The tools are: %(known)s.",
                unknown=", ".join(sorted(unknown)),
                known=", ".join(sorted(known)),
            )
        )
