"""Runs in Odoo's process, given its `env`."""

from typing import Any


def let_the_admin_in(env: Any, *addons: str) -> None:
    """A module's menus are hidden from whoever is in none of its groups."""
    rows = env["ir.model.data"].search([("module", "in", addons), ("model", "=", "res.groups")])
    outsiders = (env.ref("base.group_portal") | env.ref("base.group_public")).all_implied_by_ids
    env.ref("base.user_admin").group_ids |= env["res.groups"].browse(rows.mapped("res_id")).exists() - outsiders
