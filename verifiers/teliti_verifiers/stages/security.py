"""The security stage: groups, access rows and record rules load, and someone can use each model."""

import re

from teliti_verifiers.findings import Edit, Outcome, Severity
from teliti_verifiers.index.data import PERMISSIONS, arch_of, entry_id
from teliti_verifiers.index.files import parse_expression
from teliti_verifiers.index.records import Record
from teliti_verifiers.module import Subject
from teliti_verifiers.stages.code.exposure import check_exposure
from teliti_verifiers.stages.code.snippets import check_expression, sandbox_names
from teliti_verifiers.stages.domains import check_domain
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import nearest
from teliti_verifiers.stages.records import check_files
from teliti_verifiers.stages.values import free_names

ACTION_IN_CODE = re.compile(r"""act_window['"][^{}]{0,500}?['"]res_model['"]:\s*['"]([\w.]+)""")


def check(subject: Subject) -> Outcome:
    exam = Examination(subject, "security")
    for record in check_files(exam):
        if record.model == "ir.rule":
            _rule(exam, record)
        elif record.model == "ir.model.access":
            _access_row(exam, record)
    # A row that does not load may be the very one that seems to be missing.
    if not subject.obstacle("data") and not any(each.severity == "error" for each in exam.outcome().findings):
        _reachable(exam)
    check_exposure(exam)
    return exam.outcome(subject.obstacle("data"))


def _rule(exam: Examination, record: Record) -> None:
    rights = [value.flag for name, value in record.values.items() if name.startswith("perm_")]
    if len(rights) == len(PERMISSIONS) and not any(rights):
        message = "A rule must apply to at least one of read, write, create and unlink."
        exam.error("value-invalid", Place(record.file, record.line), message, "Set one of its perm_ fields.")
    if not record.text("domain_force"):
        return
    scope, place = exam.subject.scope, Place(record.file, record.values["domain_force"].line)
    tree = parse_expression(record.text("domain_force"))
    if tree is None:
        exam.error("domain-syntax", place, "The rule's domain is no Python expression.", "Correct the syntax.")
        return
    if model := scope.models.get(scope.model_ids.get(record.ref("model_id"), "")):
        check_domain(exam, model, tree, place, "the rule")
    for name in sorted(free_names(tree) - sandbox_names(exam, "ir.rule")):
        hint = (
            "Use user.id."
            if name == "uid"
            else nearest(name, scope.models["ir.rule"].offers, "Use user or company_ids.")
        )
        exam.error("rule-name-unknown", place, f"A rule's domain cannot use {name!r}.", hint)
    check_expression(exam, tree, place, {"user": scope.models["res.users"]}, None)


def _access_row(exam: Examination, record: Record) -> None:
    granted = [name for name in PERMISSIONS if f"perm_{name}" in record.values and record.values[f"perm_{name}"].flag]
    group, place = record.ref("group_id"), Place(record.file, record.line)
    is_new = record.id.startswith(f"{exam.subject.name}.")
    if granted and is_new and not (group or record.text("group_id")):
        message = f"A row with no group lets everyone {', '.join(granted)}, even the public."
        exam.warning("access-for-everyone", place, message, "Name a group, such as base.group_user.")
    elif group == "base.group_public" and (changes := [name for name in granted if name != "read"]):
        message = f"This lets anyone {', '.join(changes)} without logging in."
        exam.warning("access-for-everyone", place, message, "Give the public no more than read.")


def _opened(exam: Examination) -> set[str]:
    """The models whose records an action or a view of the module shows."""
    subject, opened = exam.subject, set()
    for record in (each for file in subject.addon.data_files if not file.demo for each in file.records):
        if record.tag in ("function", "delete"):
            continue
        if record.model == "ir.actions.act_window":
            opened.add(record.text("res_model"))
        elif record.model == "ir.ui.view" and (arch := arch_of(record)) is not None and arch.tag != "search":
            model = subject.scope.models.get(subject.scope.views[entry_id(record)].model)
            fields = (model.fields.get(node.get("name", "")) for node in arch.iter("field")) if model else ()
            opened.update(field.comodel for field in fields if field and field.type in ("one2many", "many2many"))
    for file in subject.addon.code["files"]:
        opened.update(ACTION_IN_CODE.findall(subject.sources.text(file).content.decode(errors="replace")))
    return opened


def _reachable(exam: Examination) -> None:
    subject, scope = exam.subject, exam.subject.scope
    opened = _opened(exam)
    for model in scope.models.values():
        declared = model.classes[0][1]
        if (
            model.addon != subject.name
            or model.abstract
            or model.name in declared["parents"]
            or any(row.create if model.transient else row.read for row in scope.access(model.name))
        ):
            continue
        row, fix = f"model_{model.name.replace('.', '_')}", list[Edit]()
        place = Place(declared["file"], declared["members"].get("_name", declared["line"]))
        hint = f"Add a row for {row} to security/ir.model.access.csv, and list that file in the manifest."
        message = f"No access row is loaded for {model.name}, so nobody can use it."
        if scope.access(model.name):
            if model.name not in opened:
                continue  # A row of zeros says that only code is meant to use it.
            right = "create" if model.transient else "read"
            message, hint = f"No access row lets anyone {right} {model.name}.", f"Set perm_{right} to 1 for a group."
        for file in subject.unlisted:
            if any(
                each.model == "ir.model.access" and each.ref("model_id").endswith(f".{row}") for each in file.records
            ):
                place, hint = exam.in_manifest("data"), f"List {file.name} in the manifest's data."
                fix = subject.sources.manifest.add("data", file.name)
        # An addon that builds on this one may be meant to give the rights.
        is_error = model.name in opened and not (scope.access(model.name) and _granted_elsewhere(subject, model.name))
        severity: Severity = "error" if is_error else "warning"
        if exam.first(place, severity):
            exam.add(severity, "access-missing", place, message, hint, fix)


def _granted_elsewhere(subject: Subject, model: str) -> bool:
    heirs = [name for name, addon in subject.index.addons.items() if subject.name in addon.depends]
    return any(row.read for row in subject.index.scope(heirs).access(model))
