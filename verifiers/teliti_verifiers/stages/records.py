"""Check data files against Odoo's schema, and their records against the fields of their models."""

import ast
import builtins
import os

from teliti_verifiers.findings import Severity
from teliti_verifiers.index import Field, Model
from teliti_verifiers.index.files import parse_expression
from teliti_verifiers.index.records import ROOTS, DataFile, Record, Value
from teliti_verifiers.stages.arch import schema, schema_fault
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.references import stage_of

SHORTCUTS = {"report": "ir.actions.report", "act_window": "ir.actions.act_window"}


EVAL_NAMES = {
    *vars(builtins),
    *("Command", "DateTime", "datetime", "obj", "pytz", "ref", "relativedelta", "time", "timedelta", "version"),
}
# These models override create, but it supplies none of these.
NEVER_SUPPLIED = {
    "ir.actions.act_window": ("res_model",),
    "ir.model.access": ("name", "model_id"),
    "ir.rule": ("model_id",),
    "res.groups": ("name",),
}


def check_files(exam: Examination) -> list[Record]:
    """Check the files and records that belong to this stage, and return those records that are not demo data."""
    records = []
    models: dict[str, str] = {}
    for file in exam.subject.addon.data_files:
        start = len(exam.findings)
        owned = [record for record in file.records if stage_of(record.model) == exam.stage]
        if stage_of(file.csv_model) == exam.stage:
            _file(exam, file)
        loads = not any(finding.severity == "error" for finding in exam.findings[start:])
        for record in owned if loads else ():
            if model := exam.subject.scope.models.get(record.model):
                _record(exam, record, model)
        for record in owned:
            if record.id and record.tag != "delete" and models.setdefault(record.id, record.model) != record.model:
                message = f"The XML id {record.id} already belongs to a record of {models[record.id]}."
                exam.error("id-duplicate", Place(file.name, record.line), message, "Give this record its own id.")
        if file.demo:
            exam.soften(start)
        else:
            records += owned
    return records


def _file(exam: Examination, file: DataFile) -> None:
    # A file that is not there is the manifest's fault.
    if file.fault and os.path.lexists(exam.subject.path / file.name):
        exam.fault(file.fault)
    for line, row in file.rows[1:]:
        if len(row) < len(file.rows[0][1]):
            message = f"The row has {len(row)} cells, and the header {len(file.rows[0][1])}."
            exam.warning("csv-columns", Place(file.name, line), message, "Give the row a cell for each column.")
    if file.root is None:
        return
    shortcuts = [node for node in file.root.iter(*SHORTCUTS) if getattr(node.getparent(), "tag", "") in ROOTS]
    for node in shortcuts:
        hint = f'Write <record model="{SHORTCUTS[str(node.tag)]}">.'
        exam.error(
            "tag-removed", Place(file.name, node.sourceline or 1), f"<{node.tag!s}> creates nothing in Odoo 19.", hint
        )
    if not shortcuts and (
        fault := schema_fault(schema(exam.subject.index.source.package / "import_xml.rng"), file.root)
    ):
        message = f"The file does not fit Odoo's schema for data: {fault[1]}."
        exam.error("data-schema", Place(file.name, fault[0] or 1), message, "Check the tags and attributes here.")


def _record(exam: Examination, record: Record, model: Model) -> None:
    place = Place(record.file, record.line)
    if record.tag == "function" and record.element is not None:
        exam.unknown_method(model, record.element.get("name", ""), place, "<function>")
    if record.tag in ("menuitem", "template"):
        for name in record.values.keys() & model.fields.keys():
            _links(exam, record, model.fields[name], record.values[name])
    if record.tag not in ("record", "row"):
        return
    if record.id.count(".") > 1:
        exam.error("id-invalid", place, f"The XML id {record.id} has more than one dot.", "Use underscores.")
    start = len(exam.findings)
    for name, value in record.values.items():
        if field := model.fields.get(name):
            _value(exam, record, field, value)
        else:
            exam.unknown_field(model, name, Place(record.file, 1 if record.tag == "row" else value.line), "the data")
    if len(exam.findings) == start and record.values.keys() <= model.fields.keys():
        _required(exam, record, model)


def _value(exam: Examination, record: Record, field: Field, value: Value) -> None:
    place, text = Place(record.file, value.line), value.text.strip()
    if value.expression is not None:
        tree = parse_expression(value.expression)
        if tree is None:
            exam.error("expression-syntax", place, f"{value.expression!r} is no Python expression.", "Correct it.")
        elif unknown := _free_names(tree) - EVAL_NAMES:
            message = f"eval knows no name {min(unknown)!r}."
            exam.error(
                "expression-syntax",
                place,
                message,
                "Quote text, write ref('module.id') for a record, and True or False.",
            )
        elif isinstance(tree, ast.Constant):
            exam.choice(field, tree.value, place, "the data")
    elif value.refs:
        _links(exam, record, field, value)
    elif record.tag == "record" and text and value.element is not None and set(value.element.attrib) == {"name"}:
        exam.choice(field, value.text, place, "the data")
        number = {"integer": int, "many2one": int, "float": float, "monetary": float}.get(field.type)
        try:
            if number:
                number(text)
        except ValueError:
            hint = f'Write ref="{text}".' if field.type == "many2one" else "Write a number, or use eval."
            exam.error("value-invalid", place, f"{text!r} is no value for the {field.type} field {field.name}.", hint)


def _free_names(tree: ast.expr) -> set[str]:
    nodes = list(ast.walk(tree))
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {node.id for node in nodes if isinstance(node, ast.Name)} - bound


def _links(exam: Examination, record: Record, field: Field, value: Value) -> None:
    expected = "ir.actions.actions" if (record.model, field.name) == ("ir.ui.menu", "action") else field.comodel
    for ref in value.refs:
        actual = exam.subject.scope.xml_ids.get(ref)
        # All kinds of action share one sequence of ids.
        if actual and expected and actual != expected and not all("ir.actions." in each for each in (actual, expected)):
            # Elsewhere, the number may happen to be that of a fitting record.
            severity: Severity = "error" if expected.startswith("ir.") else "warning"
            message = f"{field.name} links to {expected}, but {ref} is a record of {actual}."
            exam.add(severity, "id-wrong-model", Place(record.file, value.line), message, f"Name a {expected}.")


def _required(exam: Examination, record: Record, model: Model) -> None:
    """Only where nothing else can supply the value."""
    is_new = record.id.startswith(f"{exam.subject.name}.") and exam.first("record", record.id)
    if not is_new or (record.element is not None and getattr(record.element.getparent(), "tag", "") == "field"):
        return
    own = (each for _, each in model.layers if each["kind"] != "abstract" or each["name"] == model.name)
    has_hooks = any(each["members"].keys() & {"create", "default_get"} for each in own)
    for name in NEVER_SUPPLIED.get(model.name, ()) if has_hooks else model.fields:
        field = model.fields[name]
        supplied = field.args.keys() & {"default", "compute", "related", "**"} or name in model.delegates.values()
        given = record.text(name) if record.tag == "row" else name in record.values
        if field.required and not supplied and not given and field.type not in ("boolean", "one2many", "many2many"):
            message = f"The record gives no {name}, which {model.name} requires."
            exam.error("value-missing", Place(record.file, record.line), message, f"Give it a value for {name}.")
