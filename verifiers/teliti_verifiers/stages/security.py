"""The security stage: groups, access rows and record rules load, and someone can use each model."""

import ast

from teliti_verifiers.findings import Outcome, Severity
from teliti_verifiers.index.files import parse_expression
from teliti_verifiers.index.records import DataFile, Record
from teliti_verifiers.module import Subject
from teliti_verifiers.stages.domains import check_domain
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import nearest
from teliti_verifiers.stages.manifest import place_of
from teliti_verifiers.stages.records import check_files

BOOLEANS = ("", "0", "1", "true", "false", "yes", "no")
RULE_NAMES = ("user", "company_id", "company_ids")


def check(subject: Subject) -> Outcome:
    exam = Examination(subject, "security")
    for record in check_files(exam):
        if record.model == "ir.rule" and record.text("domain_force"):
            _rule(exam, record)
        elif record.model == "ir.model.access" and record.tag == "row":
            _access_row(exam, record)
    # A row that does not load may be the very one that seems to be missing.
    if not subject.obstacle("data") and not any(each.severity == "error" for each in exam.outcome().findings):
        _reachable(exam)
    return exam.outcome(subject.obstacle("data"))


def _rule(exam: Examination, record: Record) -> None:
    scope, place = exam.subject.scope, Place(record.file, record.values["domain_force"].line)
    tree = parse_expression(record.text("domain_force"))
    if tree is None:
        exam.error("domain-syntax", place, "The rule's domain is no Python expression.", "Correct the syntax.")
        return
    if model := scope.models.get(scope.model_ids.get(record.ref("model_id"), "")):
        check_domain(exam, model, tree, place, "the rule")
    nodes = list(ast.walk(tree))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    # An addon that overrides the context may add any name to it, as website does.
    extended = any(
        addon != "base" and "_eval_context" in each["members"] for addon, each in scope.models["ir.rule"].classes
    )
    for node in nodes:
        match node:
            case ast.Name(id=name) if name not in (*RULE_NAMES, *bound) and node not in called and not extended:
                hint = "Use user.id." if name == "uid" else nearest(name, RULE_NAMES, "Use user or company_ids.")
                exam.error("rule-name-unknown", place, f"A rule's domain cannot use {name!r}.", hint)
            case ast.Attribute(value=ast.Name(id="user"), attr=name):
                users = scope.models["res.users"]
                if name not in users.fields and name not in users.members:
                    exam.unknown_field(users, name, place, "the rule")


def _access_row(exam: Examination, record: Record) -> None:
    place = Place(record.file, record.line)
    for name in record.values:
        if name.startswith("perm_") and record.text(name).lower() not in BOOLEANS:
            exam.error("value-invalid", place, f"{record.text(name)!r} is no value for {name}.", "Write 1 or 0.")
    grants = any(value.flag for name, value in record.values.items() if name.startswith("perm_"))
    if grants and "group_id" in record.values and not record.text("group_id"):
        message = "A row with no group gives access to everyone, even the public."
        exam.warning("access-for-everyone", place, message, "Name a group, such as base.group_user.")


def _reachable(exam: Examination) -> None:
    subject, scope = exam.subject, exam.subject.scope
    opened = {
        record.text("res_model")
        for file in subject.addon.data_files
        for record in file.records
        if record.model == "ir.actions.act_window"
    }
    for model in scope.models.values():
        declared = model.classes[0][1]
        if (
            model.addon != subject.name
            or model.abstract
            or model.name in declared["parents"]
            or scope.access(model.name)
        ):
            continue
        row = f"model_{model.name.replace('.', '_')}"
        place = Place(declared["file"], declared["members"].get("_name", declared["line"]))
        hint = f"Add a row for {row} to security/ir.model.access.csv, and list that file in the manifest."
        for name in subject.unloaded:
            records = DataFile(subject.path, name).records
            if any(each.model == "ir.model.access" and each.ref("model_id").endswith(f".{row}") for each in records):
                place, hint = place_of(subject, "data"), f"List {name} in the manifest's data."
        severity: Severity = "error" if model.name in opened else "warning"
        if exam.first(place, severity):
            exam.add(
                severity,
                "access-missing",
                place,
                f"No access row is loaded for {model.name}, so nobody can use it.",
                hint,
            )
