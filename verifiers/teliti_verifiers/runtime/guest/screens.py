"""Ask of the server what the web client asks when it opens a view."""

import datetime
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from dateutil.relativedelta import relativedelta
from lxml import etree
from odoo.exceptions import AccessError

SHOW_RECORDS = ("form", "list", "kanban", "calendar", "activity")


def evaluate(env: Any, text: str | None, **more: object) -> Any:
    """The value of a domain or a context, or None if only the client could work it out."""
    names = {
        "uid": env.uid,
        "context": env.context,
        "allowed_company_ids": env.companies.ids,
        "context_today": datetime.date.today,
        "current_date": str(datetime.date.today()),
        "today": str(datetime.date.today()),
        "datetime": datetime,
        "relativedelta": relativedelta,
        "time": time,
        "true": True,
        "false": False,
    }
    try:
        return eval(f"({text}\n)", {**names, **more}) if text else None
    except Exception:
        return None


def primary(view: Any) -> Any:
    while view.mode != "primary":
        view = view.inherit_id
    return view


def arch_of(model: Any, view_id: int | bool, kind: str) -> Any:
    return etree.fromstring(model.get_views([(view_id, kind)])["views"][kind]["arch"])


def field_nodes(node: Any) -> Iterator[Any]:
    """Those of this view, without those of its sub-views."""
    for child in node:
        if child.tag == "field":
            yield child
        elif child.tag != "groupby":
            yield from field_nodes(child)


def specification(model: Any, arch: Any) -> dict[str, Any]:
    wanted: dict[str, Any] = {}
    for node in field_nodes(arch):
        if field := model._fields.get(node.get("name")):
            entry = wanted.setdefault(field.name, {})
            if field.type == "many2one":
                entry["fields"] = {"display_name": {}}
            elif field.relational and node.get("invisible") not in ("1", "True"):
                for lines in node.xpath("list|kanban")[:1]:
                    entry["fields"] = specification(model.env[field.comodel_name], lines)
                    entry["fields"].pop(getattr(field, "inverse_name", None), None)
    return wanted


def can_create(model: Any, arch: Any) -> bool:
    is_editor = arch.tag == "form" or (arch.tag == "list" and arch.get("editable"))
    return bool(is_editor and arch.get("create", "1").lower() not in ("0", "false") and model.has_access("create"))


def open_view(model: Any, view_id: int | bool, kind: str, domain: Any = None) -> None:
    arch = arch_of(model, view_id, kind)
    if model._abstract:
        return
    if kind in SHOW_RECORDS:
        records = model.search(domain or [], limit=1 if kind == "form" else 5, order="id desc")
        model.search([], limit=1, order=arch.get("default_order"))
        model.env.invalidate_all()
        records.browse(records.ids).web_read(specification(model, arch))
    # To be told that a filter needs more rights is a fair answer.
    with suppress(AccessError):
        _filter_and_group(model, arch)


def _filter_and_group(model: Any, arch: Any) -> None:
    groups = [*filter(None, arch.get("default_group_by", "").split(","))]
    if arch.tag in ("graph", "pivot"):
        groups += (node.get("name") for node in field_nodes(arch) if node.get("type") in ("row", "col"))
    for node in arch.iter("filter") if arch.tag == "search" else ():
        model.search(evaluate(model.env, node.get("domain")) or [], limit=1)
        groups += filter(None, [(evaluate(model.env, node.get("context")) or {}).get("group_by")])
    for name in groups:
        field = model._fields.get(name.partition(":")[0])
        if field and field.type != "properties":
            by = f"{name}:month" if field.type in ("date", "datetime") and ":" not in name else name
            model.formatted_read_group([], [by], ["__count"])


def press_new(model: Any, view_id: int | bool, kind: str) -> None:
    """No value here is made up: it is the empty form that a user gets."""
    arch = arch_of(model, view_id, kind)
    if can_create(model, arch) and not model._abstract:
        model.onchange({}, [], specification(model, arch))


def buttons(arch: str) -> list[str]:
    """The methods that a view's own buttons call without arguments."""
    found = etree.fromstring(arch.encode()).xpath(
        "//button[@type='object'][not(@args)][not(ancestor::field[not(@position)])]/@name"
    )
    return list(map(str, found))
