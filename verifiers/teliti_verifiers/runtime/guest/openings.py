"""Open each view and action that the user can reach."""

from functools import partial
from typing import Any, NamedTuple

from . import screens
from .attempts import Failure
from .visit import Visit


class Screen(NamedTuple):
    record: Any
    """The view or the action."""
    model: Any
    views: list[tuple[int | bool, str]]
    domain: Any = None
    is_direct: bool = False
    """Whether a user gets there with no more context than it has here."""


def changes_others_view(visit: Visit, view: Any) -> bool:
    return view.mode == "extension" and not visit.defines(visit.root[view.model])


def in_menus(visit: Visit) -> list[Any]:
    visible = visit.env["ir.ui.menu"]._visible_menu_ids()
    menus = (each for each in visit.own("ir.ui.menu") if visible.issuperset(map(int, each.parent_path.split("/")[:-1])))
    return list(dict.fromkeys(each.action for each in menus if each.action and each.action.type.endswith("act_window")))


def open_all(visit: Visit, views: Any, actions: Any, role: str = "") -> None:
    """With a `role`, all this has been opened before, so only a new failure is told."""

    def allows(record: Any) -> bool:
        return not record.group_ids or bool(record.group_ids & visit.env.user.all_group_ids)

    for view in views:
        if allows(primary := screens.primary(view)):
            model = visit.env[view.model]
            is_direct = changes_others_view(visit, view) and not model._transient
            _open(visit, Screen(view, model, [(primary.id, view.type)], None, is_direct), role)
    direct = in_menus(visit)
    for action in filter(allows, actions):
        context, bound = {}, action.binding_model_id.model
        if bound and (ids := visit.samples.made.get(bound, [])[:1]):
            context = {"active_id": ids[0], "active_ids": ids, "active_model": bound}
        context |= screens.evaluate(visit.env, action.context, **context) or {}
        model, domain = visit.env[action.res_model].with_context(context), screens.evaluate(visit.env, action.domain)
        _open(
            visit,
            Screen(action, model, [*action.views, (action.search_view_id.id, "search")], domain, action in direct),
            role,
        )


def _open(visit: Visit, screen: Screen, role: str) -> None:
    record, model = screen.record, screen.model.sudo(screen.model._abstract)
    doing = f"opening {record.get_external_id()[record.id]}" + f" as {role}" * bool(role)
    place = visit.attempt.place_of(record)
    if model.has_access("read"):
        failure, faults = _failure(visit, screen._replace(model=model))
        if not role or (failure and failure.blame in faults):
            visit.report(failure, doing, place, faults, model)
    elif not role:
        rows = visit.root["ir.model.access"].search([("model_id.model", "=", model._name)])
        if record._name != "ir.ui.view" and not rows:
            visit.attempt.report(visit.attempt(partial(model.check_access, "read")), doing, place, ("denied",))
        else:
            visit.attempt.pass_over(doing, f"none of the module's groups may read {model._name}", place)


def _failure(visit: Visit, screen: Screen) -> tuple[Failure | None, tuple[str, ...]]:
    for view_id, kind in screen.views:
        if failure := visit.attempt(partial(screens.open_view, screen.model, view_id, kind, screen.domain)):
            return failure, ("certain", "denied")
    for view_id, kind in screen.views:
        failure = visit.attempt(partial(screens.press_new, screen.model, view_id, kind))
        if failure and (screen.is_direct or failure.blame == "certain"):
            return failure, ("certain", "crash", "denied")
    return None, ()
