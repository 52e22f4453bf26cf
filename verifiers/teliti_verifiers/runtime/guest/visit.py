"""An installed module, and the user who tries it out."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from odoo.fields import Command

from . import events
from .attempts import Attempts, Failure
from .declarations import declarations
from .samples import MARK, Samples


class Visit:
    def __init__(self, root: Any, addon: str) -> None:
        self.root, self.addon = root, addon
        self.attempt, self.samples = Attempts(root, addon), Samples(addon)
        self.env: Any = None
        """The user's environment, once there is a user."""
        models = (root[name] for name in self.own("ir.model").mapped("model") if name in root)
        self.models = sorted((each for each in models if not each._abstract), key=_depth)
        """Those that it defines or extends."""
        self.views = self.own("ir.ui.view").filtered(lambda view: view.active and view.type != "qweb" and view.model)

    def own(self, model: str) -> Any:
        rows = self.root["ir.model.data"].search([("module", "=", self.addon), ("model", "=", model)])
        return self.root[model].browse(rows.mapped("res_id")).exists().sorted("id") if model in self.root else []

    def defines(self, model: Any) -> bool:
        return bool(model._original_module == self.addon)

    def declared(self, model: Any, name: str | None = None) -> list[events.Place]:
        return list(declarations(model._name, name, f"{self.attempt.folder}/"))

    def records(self, model: Any) -> Any:
        return model.browse(self.samples.made.get(model._name, ())) or model.search([], limit=2)

    def report(
        self, failure: Failure | None, doing: str, place: events.Place, faults: Collection[str], model: Any
    ) -> None:
        """Another addon's model can fail for reasons of its own."""
        if failure and not self.defines(model) and failure.blame != "denied" and not self.attempt.is_in_module(failure):
            names = (name for name, field in model._fields.items() if field._module == self.addon)
            faults = faults if any(f"{model._name}.{name}" in failure.text for name in names) else ()
        self.attempt.report(failure, doing, place, faults)

    @cached_property
    def roles(self) -> Any:
        """The groups that the module makes or gives rights to, and for another addon's model, one that may use it."""
        outsiders = (self.root.ref("base.group_portal") | self.root.ref("base.group_public")).all_implied_by_ids
        groups = self.root.ref("base.group_user") | self.own("res.groups") | self.own("ir.model.access").group_id
        groups = (groups | self.own("ir.ui.menu").group_ids) - outsiders
        extended = {*(model._name for model in self.models), *self.views.mapped("model")}
        for name in sorted(name for name in extended if not self.defines(self.root[name])):
            rows = self.root["ir.model.access"].search([("model_id.model", "=", name), ("group_id", "!=", False)])
            able = (rows.filtered("perm_create") or rows.filtered("perm_read")).group_id - outsiders
            if not able & groups.all_implied_ids:
                groups |= able.sorted(lambda group: len(group.all_implied_ids))[:1]
        return groups

    def sign_up(self) -> None:
        """With all of the roles at once."""
        users = self.root["res.users"].with_context(no_reset_password=True)
        values = {**self.samples.values(users), "login": f"{MARK}0", "email": f"{MARK}0@example.com"}
        user = users.create({**values, "group_ids": [Command.set(self.roles.ids)]})
        self.env = self.root(user=user.id, su=False)

    def become(self, group: Any) -> None:
        self.root["res.users"].browse(self.env.uid).group_ids = group | self.root.ref("base.group_user")


def _depth(model: Any) -> tuple[bool, int]:
    """Models come after those that they link to, as far as counting links can tell."""
    links = (
        model.env[each.comodel_name] for each in model._fields.values() if each.type == "many2one" and each.required
    )
    return model._transient, sum(each._original_module == model._original_module for each in links)
