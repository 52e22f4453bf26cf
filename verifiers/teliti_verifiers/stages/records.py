"""Check data files against Odoo's schema, and their records against the fields of their models."""

import ast
import os

from teliti_verifiers.index import Field, Model
from teliti_verifiers.index.files import parse_expression
from teliti_verifiers.index.records import ROOTS, DataFile, Record, Value
from teliti_verifiers.stages.arch import schema, schema_fault
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.references import stage_of

SHORTCUTS = {"report": "ir.actions.report", "act_window": "ir.actions.act_window"}


def check_files(exam: Examination) -> list[Record]:
    """Check the files and records that belong to this stage, and return those records that are not demo data."""
    records = []
    models: dict[str, str] = {}
    for file in exam.subject.addon.data_files:
        start = len(exam.findings)
        owned = [record for record in file.records if stage_of(record.model) == exam.stage]
        if stage_of(file.csv_model) == exam.stage:
            _file(exam, file)
        for record in owned if len(exam.findings) == start else ():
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
            exam.error("csv-columns", Place(file.name, line), message, "Give the row a cell for each column.")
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
        elif isinstance(tree, ast.Name) and tree.id != "version":
            message = f"eval knows no name {tree.id!r}."
            exam.error("expression-syntax", place, message, "Quote text, and write True and False with capitals.")
        elif isinstance(tree, ast.Constant):
            exam.choice(field, tree.value, place, "the data")
    elif value.refs:
        actual = exam.subject.scope.xml_ids.get(value.refs[0])
        is_action = field.comodel.startswith("ir.actions.") and (actual or "").startswith("ir.actions.")
        if actual and field.comodel and actual != field.comodel and not is_action:
            message = f"{field.name} links to {field.comodel}, but {value.refs[0]} is a {actual}."
            exam.warning("id-wrong-model", place, message, f"Refer to a record of {field.comodel}.")
    elif record.tag == "record" and text and value.element is not None and set(value.element.attrib) == {"name"}:
        exam.choice(field, value.text, place, "the data")
        number = {"integer": int, "many2one": int, "float": float, "monetary": float}.get(field.type)
        try:
            if number:
                number(text)
        except ValueError:
            hint = f'Write ref="{text}".' if field.type == "many2one" else "Write a number, or use eval."
            exam.error("value-invalid", place, f"{text!r} is no value for the {field.type} field {field.name}.", hint)


def _required(exam: Examination, record: Record, model: Model) -> None:
    """Only where nothing else can supply the value."""
    is_new = record.id.startswith(f"{exam.subject.name}.") and exam.first("record", record.id)
    nested = record.element is not None and getattr(record.element.getparent(), "tag", "") == "field"
    own = (each for _, each in model.layers if each["kind"] != "abstract" or each["name"] == model.name)
    if not is_new or nested or any(each["members"].keys() & {"create", "default_get"} for each in own):
        return
    for name, field in model.fields.items():
        supplied = field.args.keys() & {"default", "compute", "related", "**"} or name in model.delegates.values()
        if (
            field.required
            and not supplied
            and name not in record.values
            and field.type not in ("boolean", "one2many", "many2many")
        ):
            message = f"The record gives no {name}, which {model.name} requires."
            exam.error("value-missing", Place(record.file, record.line), message, f"Add the field {name}.")
