"""The view stage: data files load, and views and actions name what their models have."""

import ast

from teliti_verifiers.findings import Edit, Outcome
from teliti_verifiers.index import Model, View
from teliti_verifiers.index.data import arch_of, entry_id
from teliti_verifiers.index.files import Element, parse_expression
from teliti_verifiers.index.records import Record
from teliti_verifiers.module import Subject
from teliti_verifiers.sources import MarkupSource
from teliti_verifiers.stages.arch import ArchCheck, Level
from teliti_verifiers.stages.client.assets import check_assets
from teliti_verifiers.stages.domains import check_domain
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import nearest
from teliti_verifiers.stages.records import check_files
from teliti_verifiers.stages.schemas import view_schema_fault
from teliti_verifiers.stages.templates import Templates
from teliti_verifiers.stages.values import as_list, free_names


def check(subject: Subject) -> Outcome:
    exam = Examination(subject, "view")
    records = check_files(exam)
    for record in records:
        if record.model == "ir.ui.view" and record.tag == "record":
            _view(exam, record)
        elif record.model == "ir.actions.act_window":
            _action(exam, record)
    Templates(exam, records).check()
    check_assets(exam, records)
    return exam.outcome()


def _view(exam: Examination, record: Record) -> None:
    """Inheriting views are left to the xpath stage, which sees them in place."""
    scope, arch = exam.subject.scope, arch_of(record)
    view = scope.views[entry_id(record)]
    if view.type == "qweb":
        return
    if view.addon == exam.subject.name and exam.first("view", view.id):
        _is_whole(exam, record, view)
    if arch is None or view.parent:
        return
    place, start = Place(record.file, arch.sourceline or record.line), len(exam.findings)
    source = exam.subject.sources.markup(record.file)
    types = scope.models["ir.ui.view"].fields["type"].selection or {}
    if arch.tag not in types or arch.tag != view.type:
        inheriting = arch.tag in ("data", "xpath") or "position" in arch.attrib
        hint = "Name the view that it extends in inherit_id." if inheriting else nearest(str(arch.tag), types)
        message = f"<{arch.tag!s}> cannot be the root of this view."
        if view.type in types or "type" not in record.values:
            fix = source.rename_tag(arch, "list") if arch.tag == "tree" else []
            exam.error("view-type", place, message, hint or f"Use one of {', '.join(types)}.", fix)
    elif model := scope.models.get(view.model):
        ArchCheck(exam, lambda node, _: Place(record.file, node.sourceline or record.line)).view(Level(arch, model))
        if len(exam.findings) == start and (fault := view_schema_fault(exam, arch)):
            message = f"The {view.type} view does not fit Odoo's schema: {fault[1]}."
            hint = (
                "A search view's <group> takes no attributes."
                if "element group" in fault[1]
                else "Remove or correct it."
            )
            fix = [edit for node in arch.iter("group", "calendar") for edit in _modernised(source, node, view.type)]
            exam.error("view-schema", Place(record.file, fault[0] or place.line), message, hint, fix)


def _is_whole(exam: Examination, record: Record, view: View) -> None:
    given = record.values.keys()
    # Not even a view that extends another takes its model from that one.
    missing = "model" if view.type and "model" not in given else ""
    # Odoo asks for the arch only to learn the type from it.
    if not view.parent and given.isdisjoint(("arch", "arch_db", "arch_base", "type")):
        missing = "arch"
    # A misspelt field is a finding of its own.
    if missing and given <= exam.subject.scope.models[record.model].fields.keys():
        message = f"The view has no {missing}."
        exam.error("value-missing", Place(record.file, record.line), message, f"Add the field {missing}.")


def _modernised(source: MarkupSource, node: Element, view_type: str) -> list[Edit]:
    if view_type == "search" and (old := [name for name in ("expand", "string") if name in node.attrib]):
        return source.replace_attributes(node, old, {})
    return source.rename_attribute(node, "quick_add", "quick_create")


def _action(exam: Examination, record: Record) -> None:
    scope = exam.subject.scope
    for mode in filter(None, record.text("view_mode").split(",")):
        value = record.values["view_mode"]
        exam.view_mode(mode, Place(record.file, value.line), as_list(exam, record, value))
    modes = record.text("view_mode").split(",")
    if " " in record.text("view_mode") or len(set(modes)) < len(modes):
        place, hint = Place(record.file, record.values["view_mode"].line), "Write it as list,form."
        exam.error("view-mode", place, "view_mode may have no spaces, and no view twice.", hint)
    model, view = scope.models.get(record.text("res_model")), scope.views.get(record.ref("view_id"))
    if model and view and view.model and not model.inherits_from(view.model):
        message = f"The action opens {model.name} with {view.id}, which is a view of {view.model}."
        place = Place(record.file, record.values["view_id"].line)
        exam.warning("id-wrong-model", place, message, "Name a view of the action's own model.")
    for name in ("domain", "context"):
        if record.text(name) and "%(" not in record.text(name):
            place, tree = Place(record.file, record.values[name].line), parse_expression(f"({record.text(name)}\n)")
            if tree is None:
                exam.error("expression-syntax", place, f"The action's {name} is no Python expression.", "Correct it.")
            elif name == "domain" and model:
                check_domain(exam, model, tree, place, "the action's domain")
                # A context may bring any plain value, but the web client has none of the server's objects.
                for each in sorted(free_names(tree) & {"user", "env", "self", "ref", "fields", "request"}):
                    message = f"The web client evaluates this domain, and has no {each!r}."
                    exam.error("name-undefined", place, message, "Use uid, context_today() or allowed_company_ids.")
            elif isinstance(tree, ast.Dict) and model:
                _context(exam, model, tree, place)


def _context(exam: Examination, model: Model, context: ast.Dict, place: Place) -> None:
    for key, value in zip(context.keys, context.values, strict=True):
        name = str(getattr(key, "value", ""))
        if name == "group_by":
            for each in getattr(value, "elts", [value]):
                if isinstance(each, ast.Constant) and isinstance(each.value, str) and each.value:
                    exam.path(model, each.value.partition(":")[0], place, "the action's group_by")
        elif name.startswith("default_") and (field := model.fields.get(name.removeprefix("default_"))):
            exam.choice(field, getattr(value, "value", None), place, "the action's context")
