"""Use an installed module as an ordinary user of its groups. It all happens in one transaction, which is undone."""

from functools import partial
from typing import Any
from unittest.mock import patch

from odoo import SUPERUSER_ID, api
from odoo.modules.registry import Registry
from odoo.tools import config

from . import errands, events, openings, records, styles
from .attempts import NOWHERE
from .visit import Visit

MAX_ROLES = 5


def try_out(addon: str) -> None:
    with Registry(config["db_name"][0]).cursor() as cursor, patch.object(cursor, "commit", cursor.flush):
        try:
            _tour(Visit(api.Environment(cursor, SUPERUSER_ID, {"lang": "en_US"}), addon))
        finally:
            cursor.rollback()


def _tour(visit: Visit) -> None:
    for model in visit.models:
        for name in ("_sql_constraints", "_constraints"):
            if getattr(model, name, None) and (places := visit.declared(model, name)):
                events.emit("dropped", name=name, places=places)
    styles.compile_bundles(visit.attempt)
    actions = visit.own("ir.actions.act_window")
    if not (visit.models or visit.views or actions or visit.own("ir.actions.report") or visit.own("ir.actions.server")):
        return
    if failure := visit.attempt(visit.sign_up, keep=True):
        faults = ("certain", "crash") if visit.attempt.is_in_module(failure) else ()
        visit.attempt.report(failure, "creating a user, which all other use needs,", NOWHERE, faults)
        return
    for step, verb in ((records.create, "creating"), (records.read, "reading")):
        for model in visit.models:
            visit.attempt.stage(partial(step, visit, visit.env[model._name]), f"{verb} {model._name}")
    visit.attempt.stage(partial(openings.open_all, visit, visit.views, actions), "opening the other views")
    visit.attempt.stage(partial(errands.print_reports, visit), "printing the reports")
    visit.attempt.stage(partial(errands.run_code, visit), "running the buttons and actions")
    for group in visit.roles[:MAX_ROLES] if len(visit.roles) > 1 else ():
        visit.attempt.stage(partial(_open_as, visit, group), f"opening views as {group.full_name}")


def _open_as(visit: Visit, group: Any) -> None:
    """A user who has only one of the groups reaches less, but must be able to open what that is."""
    visit.become(group)
    views = visit.views.filtered(partial(openings.changes_others_view, visit))
    openings.open_all(visit, views, openings.in_menus(visit), group.full_name)
