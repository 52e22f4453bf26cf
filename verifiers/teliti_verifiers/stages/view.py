"""The view stage: data files load, and views and actions name what their models have."""

from teliti_verifiers.findings import Outcome
from teliti_verifiers.index.data import arch_of, entry_id
from teliti_verifiers.index.files import parse_expression
from teliti_verifiers.index.records import Record
from teliti_verifiers.module import Subject
from teliti_verifiers.stages.arch import ArchCheck, Level, view_schema_fault
from teliti_verifiers.stages.domains import check_domain
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import nearest
from teliti_verifiers.stages.records import check_files


def check(subject: Subject) -> Outcome:
    exam = Examination(subject, "view")
    for record in check_files(exam):
        if record.model == "ir.ui.view" and record.tag == "record":
            _view(exam, record)
        elif record.model == "ir.actions.act_window":
            _action(exam, record)
    return exam.outcome()


def _view(exam: Examination, record: Record) -> None:
    """Inheriting views are left to the xpath stage, which sees them in place."""
    scope, arch = exam.subject.scope, arch_of(record)
    view = scope.views[entry_id(record)]
    if arch is None or view.parent or view.type == "qweb":
        return
    place, start = Place(record.file, arch.sourceline or record.line), len(exam.findings)
    types = scope.models["ir.ui.view"].fields["type"].selection or {}
    if arch.tag not in types or arch.tag != view.type:
        inheriting = arch.tag in ("data", "xpath") or "position" in arch.attrib
        hint = "Name the view that it extends in inherit_id." if inheriting else nearest(str(arch.tag), types)
        message = f"<{arch.tag!s}> cannot be the root of this view."
        if view.type in types or "type" not in record.values:
            exam.error("view-type", place, message, hint or f"Use one of {', '.join(types)}.")
    elif not view.model and "model" not in record.values:
        exam.error("value-missing", Place(record.file, record.line), "The view has no model.", "Add the field model.")
    elif model := scope.models.get(view.model):
        ArchCheck(exam, lambda node, _: Place(record.file, node.sourceline or record.line)).view(Level(arch, model))
        if len(exam.findings) == start and (fault := view_schema_fault(exam, arch)):
            message = f"The {view.type} view does not fit Odoo's schema: {fault[1]}."
            hint = (
                "A search view's <group> takes no attributes."
                if "element group" in fault[1]
                else "Remove or correct it."
            )
            exam.error("view-schema", Place(record.file, fault[0] or place.line), message, hint)


def _action(exam: Examination, record: Record) -> None:
    scope = exam.subject.scope
    modes = scope.models["ir.actions.act_window.view"].fields["view_mode"].selection or {}
    modes |= scope.models["ir.ui.view"].fields["type"].selection or {}
    for mode in filter(None, record.text("view_mode").split(",")):
        if mode.strip() not in modes:
            place, hint = Place(record.file, record.values["view_mode"].line), f"Use {', '.join(modes)}."
            exam.error("view-mode", place, f"Odoo has no {mode!r} view to open.", nearest(mode, modes, hint))
    model = scope.models.get(record.text("res_model"))
    for name in ("domain", "context"):
        if record.text(name) and "%(" not in record.text(name):
            place, tree = Place(record.file, record.values[name].line), parse_expression(f"({record.text(name)}\n)")
            if tree is None:
                exam.error("expression-syntax", place, f"The action's {name} is no Python expression.", "Correct it.")
            elif name == "domain" and model:
                check_domain(exam, model, tree, place, "the action's domain")
