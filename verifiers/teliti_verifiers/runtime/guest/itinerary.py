"""Which screens of a module a browser opens: its window actions, and the views of others that it extends."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml import etree

from . import events, openings, screens
from .visit import Visit

KINDS = ("list", "kanban", "form")


class Stop(NamedTuple):
    name: str
    """Of the action or the view, without the module's."""
    kind: str
    action: int | dict[str, Any]
    record: int | None
    context: dict[str, Any]
    menu: int | None
    fields: list[str]
    """The module's own on this model."""
    place: events.Place
    is_direct: bool
    """Whether a user gets there with no more context than it has here."""


def stops(visit: Visit) -> Iterator[Stop]:
    direct = openings.in_menus(visit)
    for action in visit.own("ir.actions.act_window"):
        yield from _of_action(visit, action, action in direct)
    seen = set()
    for view in visit.views.filtered(lambda view: view.type in KINDS and openings.changes_others_view(visit, view)):
        primary, model = screens.primary(view), visit.env[view.model]
        is_first = primary not in seen
        seen.add(primary)
        if is_first and _may_open(visit, primary, model):
            action = _bare_action(model, [(primary.id, view.type)])
            added = [str(name) for name in etree.fromstring(view.arch.encode()).xpath("//field[not(@position)]/@name")]
            stop = _stop(visit, view, model, view.type, action, None)
            yield stop._replace(fields=[*stop.fields, *added], is_direct=not model._transient)


def _of_action(visit: Visit, action: Any, is_direct: bool) -> Iterator[Stop]:
    model, context = visit.env[action.res_model], {}
    if not _may_open(visit, action, model):
        return
    opened, domain = action.id, screens.evaluate(visit.env, action.domain)
    if (bound := action.binding_model_id.model) and (ids := visit.samples.made.get(bound, [])[:1]):
        context = {"active_id": ids[0], "active_ids": ids, "active_model": bound}
    elif not is_direct and "active_" in f"{action.context} {action.domain}":
        opened = _bare_action(model, action.views) | {"name": action.name, "target": action.target}
    menus = visit.own("ir.ui.menu").filtered(lambda menu: menu.action == action)
    kinds = [kind for _, kind in action.views if kind in KINDS]
    # A dialog has no way to switch views.
    for kind in kinds[:1] if action.target == "new" else kinds:
        stop = _stop(visit, action, model, kind, opened, domain)
        stop = stop._replace(context=context, menu=menus[:1].id or None, is_direct=is_direct)
        if action.target == "new" or action.res_id:
            stop = stop._replace(record=None)
        yield stop
        view_id = next(view_id for view_id, each in action.views if each == kind)
        if kind == "form" and stop.record and screens.can_create(model, screens.arch_of(model, view_id, kind)):
            yield stop._replace(kind="new", record=None)


def _stop(visit: Visit, source: Any, model: Any, kind: str, action: int | dict[str, Any], domain: Any) -> Stop:
    name = source.get_external_id()[source.id].partition(".")[2]
    fields = [name for name, field in model._fields.items() if visit.samples.is_own(field)]
    record = None if model._transient else _sample(visit, model, domain)
    return Stop(name, kind, action, record, {}, None, fields, visit.attempt.place_of(source), False)


def _sample(visit: Visit, model: Any, domain: Any) -> int | None:
    """A record that the user may read, a made-up one for choice."""
    made = [("id", "in", visit.samples.made.get(model._name, []))]
    found: list[int] = []
    for wanted in ([*made, *(domain or [])], made, domain or []):
        visit.attempt(lambda: found.extend(model.search(wanted, limit=1, order="id").ids))  # noqa: B023
    return next(iter(found), None)


def _may_open(visit: Visit, record: Any, model: Any) -> bool:
    allowed = not record.group_ids or bool(record.group_ids & visit.env.user.all_group_ids)
    if not (may := allowed and not model._abstract and bool(model.has_access("read"))):
        doing, place = f"opening {record.get_external_id()[record.id]}", visit.attempt.place_of(record)
        events.emit("unseen", doing=doing, text="none of the module's groups may open it", places=[place])
    return may


def _bare_action(model: Any, views: list[tuple[int | bool, str]]) -> dict[str, Any]:
    return {"type": "ir.actions.act_window", "name": model._description, "res_model": model._name, "views": views}
