"""Print a module's reports, and run its buttons, actions and mail templates."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from . import screens
from .visit import Visit

Errand = tuple[str, Any, str, Callable[[Any], None]]
"""What it is called, the record that declares it, its model, and how to run it on a record."""


def print_reports(visit: Visit) -> None:
    for report in visit.own("ir.actions.report"):
        doing, place = f"printing {report.get_external_id()[report.id]}", visit.attempt.place_of(report)
        model = visit.root.get(report.model)
        ids = visit.records(model).ids if model is not None and model._auto else []
        if not report.report_type.startswith("qweb-"):
            visit.attempt.pass_over(doing, f"its type is {report.report_type}", place)
        elif not ids:
            visit.attempt.pass_over(doing, f"there is no {report.model} to print", place)
        else:
            # A report that is in no Print menu may count on the data of the wizard that starts it.
            faults = ("certain", "crash") if report.binding_model_id else ("certain",)
            chosen = ids[: 2 if report.binding_model_id else 1]
            failure = visit.attempt(partial(visit.env["ir.actions.report"]._render_qweb_html, report.id, chosen))
            visit.attempt.report(failure, doing, place, faults, rule="report-error")


def run_code(visit: Visit) -> None:
    """Code may rightly refuse a made-up record, or count on more than it has. So only certain faults are told."""
    for doing, declaration, name, run in {errand[0]: errand for errand in _errands(visit)}.values():
        record = visit.env[name].browse(visit.samples.made.get(name, ())[:1])
        if record or getattr(declaration, "usage", "") == "ir_cron":
            failure = visit.attempt(partial(run, record))
            is_own = failure and (visit.defines(record) or visit.attempt.is_in_module(failure))
            if not failure or (failure.blame == "certain" and is_own):
                visit.attempt.report(failure, doing, visit.attempt.place_of(declaration), ("certain",))


def _errands(visit: Visit) -> Iterator[Errand]:
    for view in visit.views:
        for name in screens.buttons(view.arch):
            method = getattr(visit.root[view.model], name, None)
            is_own = getattr(method, "__module__", "").split(".")[:3] == ["odoo", "addons", visit.addon]
            if is_own and not getattr(method, "_api_model", False):
                yield f"pressing {name} on {view.model}", view, view.model, partial(_press, name)
    for action in visit.own("ir.actions.server"):
        if action.state == "code":
            yield f"running {action.name!r}", action, action.model_name, partial(_run_action, action)
    for template in visit.own("mail.template"):
        if template.model:
            yield f"rendering {template.name!r}", template, template.model, partial(_render, template)


def _press(name: str, record: Any) -> None:
    getattr(record, name)()


def _run_action(action: Any, record: Any) -> None:
    if action.usage != "ir_cron":
        action = action.with_context(active_model=record._name, active_id=record.id, active_ids=record.ids)
    action.run()


def _render(template: Any, record: Any) -> None:
    for name in ("subject", "body_html", "email_from", "email_to", "partner_to"):
        template._render_field(name, record.ids)
