"""Check data files against Odoo's schema, and their records against the fields of their models."""

import operator
import os
import re

from teliti_verifiers.findings import Finding, Severity
from teliti_verifiers.index import Model
from teliti_verifiers.index.records import ROOTS, DataFile, Record
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.references import stage_of
from teliti_verifiers.stages.schemas import schema, schema_fault
from teliti_verifiers.stages.values import check_links, check_value

SHORTCUTS = {"report": "ir.actions.report", "act_window": "ir.actions.act_window"}
# Fields that Odoo 19 has dropped, with the values that say just what it now does anyway.
NO_EFFECT = {("ir.cron", "numbercall"): ("-1",), ("ir.cron", "doall"): ("False", "0", "")}
NO_EFFECT["ir.actions.act_window", "view_type"] = ("form",)
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
# These models override create, but it supplies none of these.
NEVER_SUPPLIED = {
    "ir.actions.act_window": ("res_model",),
    "ir.actions.report": ("name", "model", "report_name"),
    "ir.actions.server": ("model_id",),
    "ir.cron": ("model_id",),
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
        if file.rows:
            exam.findings[start:] = _one_each(exam.findings[start:])
        for record in owned:
            if record.id and record.tag != "delete" and models.setdefault(record.id, record.model) != record.model:
                message = f"The XML id {record.id} already belongs to a record of {models[record.id]}."
                exam.error("id-duplicate", Place(file.name, record.line), message, "Give this record its own id.")
        if file.demo:
            exam.soften(start)
        else:
            records += owned
    return records


def _one_each(findings: list[Finding]) -> list[Finding]:
    """A spreadsheet repeats a fault in every cell of a row or a column."""
    by_line = {(each.line, each.severity): each for each in reversed(findings)}
    return list({(each.rule, each.hint): each for each in by_line.values()}.values())


def _header(exam: Examination, file: DataFile) -> None:
    model, (line, header) = exam.subject.scope.models.get(file.csv_model), file.rows[0]
    if not model or not model.complete:
        return

    def is_field(column: str) -> bool:
        return "@" in column or re.split("[/:]", column)[0] in (".id", *model.fields)

    tidy = [column.strip().lower().replace(" ", "_") for column in header]
    if not all(map(is_field, header)) and all(map(is_field, tidy)):
        source, message = (
            exam.subject.sources.text(file.name),
            "Odoo takes column names as written, spaces and case too.",
        )
        end = source.starts[line - 1] + len(source.lines[line - 1].rstrip(b"\r\n"))
        fix = source.edit(source.starts[line - 1], end, ",".join(tidy)) if line == 1 else []
        exam.error("csv-syntax", Place(file.name, line), message, f"Write {','.join(tidy)}.", fix)


def _file(exam: Examination, file: DataFile) -> None:
    # A file that is not there is the manifest's fault.
    if file.fault and os.path.lexists(exam.subject.path / file.name):
        exam.fault(file.fault)
    if file.rows:
        _header(exam, file)
    for line, row in file.rows[1:]:
        if len(row) < len(file.rows[0][1]):
            message = f"The row has {len(row)} cells, and the header {len(file.rows[0][1])}."
            # Odoo takes a plain cell that is missing for an empty one, but stumbles over a missing link.
            severity: Severity = "error" if re.search("[:/]", "".join(file.rows[0][1][len(row) :])) else "warning"
            exam.add(severity, "csv-columns", Place(file.name, line), message, "Give the row a cell for each column.")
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
            check_links(exam, record, model.fields[name], record.values[name])
    if record.tag not in ("record", "row"):
        return
    if record.id.count(".") > 1:
        exam.error("id-invalid", place, f"The XML id {record.id} has more than one dot.", "Use underscores.")
    start = len(exam.findings)
    for name, value in record.values.items():
        if field := model.fields.get(name):
            check_value(exam, record, field, value)
        elif not exam.taken_by_override(model, name):
            _unknown(exam, record, model, name)
    if len(exam.findings) == start and record.values.keys() <= model.fields.keys():
        _required(exam, record, model)
        _constraints(exam, record, model)


def _unknown(exam: Examination, record: Record, model: Model, name: str) -> None:
    value = record.values[name]
    if (node := value.element) is None:
        exam.unknown_field(model, name, Place(record.file, 1), "the data")
        return
    source = exam.subject.sources.markup(record.file)
    idle = (value.expression or value.text).strip() in NO_EFFECT.get((model.name, name), ())
    exam.unknown_field(
        model,
        name,
        Place(record.file, value.line),
        "the data",
        rename=lambda new: source.in_attribute(node, "name", name, new),
        removal=source.replace_element(node, "") if idle else (),
    )


def _constraints(exam: Examination, record: Record, model: Model) -> None:
    """The plainest of the module's own: one column against a number, and unique columns."""
    if any("create" in each["members"] for _, each in model.classes) or not record.id.startswith(
        f"{exam.subject.name}."
    ):
        return
    own = (each for addon, each in model.classes if addon == exam.subject.name)
    for name, sql in (item for each in own for item in each["constraints"].items()):
        is_broken = False
        if check := re.fullmatch(r"(?i)\s*check\s*\(\s*(\w+)\s*([<>]=?)\s*(-?\d+(?:\.\d+)?)\s*\)\s*", sql):
            number = re.fullmatch(r"-?\d+(\.\d+)?", record.text(check[1]))
            is_broken = bool(number and not COMPARISONS[check[2]](float(number[0]), float(check[3])))
        elif unique := re.fullmatch(r"(?i)\s*unique\s*\(([\w\s,]+)\)\s*", sql):
            values = tuple(record.ref(column) or record.text(column) for column in re.findall(r"\w+", unique[1]))
            is_broken = (
                all(values) and exam.first(name, record.id) and not exam.first(model.name, name, values, "taken")
            )
        if is_broken:
            message = f"The record breaks the constraint {name}: {sql}."
            exam.error("value-invalid", Place(record.file, record.line), message, "Correct the record's values.")


def _required(exam: Examination, record: Record, model: Model) -> None:
    """Only where nothing else can supply the value."""
    is_new = record.id.startswith(f"{exam.subject.name}.") and exam.first("record", record.id)
    if not is_new or (record.element is not None and getattr(record.element.getparent(), "tag", "") == "field"):
        return
    own = (each for _, each in model.layers if each["kind"] != "abstract" or each["name"] == model.name)
    has_hooks = any(each["members"].keys() & {"create", "default_get"} for each in own)
    for name in NEVER_SUPPLIED.get(model.name, ()) if has_hooks else model.fields:
        field = model.fields[name]
        supplied = (
            not has_hooks and field.args.keys() & {"default", "compute", "related", "**"}
        ) or name in model.delegates.values()
        supplied = supplied or (model.name == "ir.actions.server" and "parent_id" in record.values)
        given = record.text(name) if record.tag == "row" else name in record.values
        if field.required and not supplied and not given and field.type not in ("boolean", "one2many", "many2many"):
            message = f"The record gives no {name}, which {model.name} requires."
            exam.error("value-missing", Place(record.file, record.line), message, f"Give it a value for {name}.")
