"""Check the value that a record of XML or CSV gives to a field."""

import ast
import os
import re
from datetime import datetime

from teliti_verifiers.findings import Edit, Severity
from teliti_verifiers.index import Field, Model
from teliti_verifiers.index.files import parse_expression
from teliti_verifiers.index.records import Record, Value, qualified
from teliti_verifiers.stages.code.snippets import sandbox_names
from teliti_verifiers.stages.domains import check_domain
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import nearest

EVAL_NAMES = {"Command", "DateTime", "datetime", "obj", "pytz", "ref", "relativedelta", "time", "timedelta", "version"}
BOOLEANS = ("0", "1", "true", "false", "yes", "no")
X2MANY = ("one2many", "many2many")
COMMANDS = "Write eval=\"[Command.link(ref('module.id'))]\"."


def check_value(exam: Examination, record: Record, field: Field, value: Value) -> None:
    place, node = Place(record.file, value.line), value.element
    if value.expression is not None:
        _expression(exam, record, field, value)
    elif value.refs:
        if node is not None and field.type in X2MANY:
            exam.error("value-invalid", place, f"{field.name} holds many records, so it takes no ref.", COMMANDS)
        check_links(exam, record, field, value)
    elif node is not None and (path := node.get("file")):
        name, _, rest = path.partition("/")
        addon = exam.subject.addon if name == exam.subject.name else exam.subject.index.find(name)
        if not addon or not os.path.lexists(f"{addon.path}/{rest}"):
            hint = f"Start the path with its module's folder, as in {exam.subject.name}/static/img/logo.png."
            exam.error("file-missing", place, f"There is no file {path}.", hint)
    elif value.text.strip() and (node is None or set(node.attrib) == {"name"}):
        _text(exam, record, field, value)


def as_list(exam: Examination, record: Record, value: Value) -> list[Edit]:
    """The fix of a value that names the tree view."""
    source = exam.subject.sources.markup(record.file)
    return [] if value.element is None else source.in_text(value.element, r"\btree\b", "list")


def free_names(tree: ast.expr) -> set[str]:
    nodes = list(ast.walk(tree))
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {node.id for node in nodes if isinstance(node, ast.Name)} - bound


def _expression(exam: Examination, record: Record, field: Field, value: Value) -> None:
    place, tree = Place(record.file, value.line), parse_expression(value.expression or "")
    attributes = {} if value.element is None else dict(value.element.items())
    comodel = exam.subject.scope.models.get(attributes.get("model") or field.comodel)
    if tree is None:
        exam.error("expression-syntax", place, f"{value.expression!r} is no Python expression.", "Correct it.")
    elif unknown := free_names(tree) - EVAL_NAMES - sandbox_names(exam):
        hint = "Quote text, write ref('module.id') for a record, and True or False."
        exam.error("expression-syntax", place, f"eval knows no name {min(unknown)!r}.", hint)
    elif attributes.get("search"):
        if comodel:
            check_domain(exam, comodel, tree, place, "the search")
    elif isinstance(tree, ast.Constant):
        exam.choice(field, tree.value, place, "the data")
    elif field.type == "many2one" and isinstance(tree, ast.List) and tree.elts:
        exam.error("value-invalid", place, f"{field.name} holds one record, not a list.", 'Write ref="module.id".')
    elif field.type in X2MANY and isinstance(tree, ast.Call) and getattr(tree.func, "id", "") == "ref":
        exam.error("value-invalid", place, f"{field.name} takes a list of commands.", COMMANDS)
    elif field.type in X2MANY and comodel:
        for command in getattr(tree, "elts", ()):
            match command:
                case ast.Tuple(elts=[_, _, ast.Dict() as values]) | ast.Call(args=[*_, ast.Dict() as values]):
                    _command(exam, record, comodel, values, value)


def _command(exam: Examination, record: Record, comodel: Model, values: ast.Dict, value: Value) -> None:
    place, source = Place(record.file, value.line), exam.subject.sources.markup(record.file)
    for key, given in zip(values.keys, values.values, strict=True):
        name, text = str(getattr(key, "value", "")), getattr(given, "value", None)
        if (name, text) == ("view_mode", "tree") and value.element is not None:
            exam.view_mode(
                "tree", place, source.in_attribute(value.element, "eval", r"(?<=['\"])tree(?=['\"])", "list")
            )
        elif name in comodel.fields:
            exam.choice(comodel.fields[name], text, place, "the data")
        elif isinstance(key, ast.Constant) and not exam.taken_by_override(comodel, name):
            exam.unknown_field(comodel, name, place, "the data")


def _text(exam: Examination, record: Record, field: Field, value: Value) -> None:
    place, text, is_row = Place(record.file, value.line), value.text.strip(), record.tag == "row"
    if text == "tree" and field.model.name in ("ir.ui.view", "ir.actions.act_window.view") and field.selection:
        exam.view_mode(text, place, as_list(exam, record, value))
    # The import of a CSV file takes a choice's label too.
    elif not (
        is_row and text.lower() in (str(each).lower() for pair in (field.selection or {}).items() for each in pair)
    ):
        exam.choice(field, value.text, place, "the data")
    if field.model.name == "ir.sequence" and field.name in ("prefix", "suffix"):
        _placeholders(exam, field, text, place)
    names_id = is_row and field.comodel and exam.subject.scope.model_of(qualified(text, record.addon)) == field.comodel
    if names_id and exam.first(record.file, "by name"):
        message = f"The column {field.name} holds XML ids, which Odoo would look up as names."
        exam.error("value-invalid", Place(record.file, 1), message, f"Call it {field.name}:id, and likewise any other.")
    hint = ""
    try:
        match field.type:
            case "integer" | "float" | "monetary":
                hint = "Write a plain number, with a dot before any decimals."
                (int if field.type == "integer" else float)(text)
            case "many2one" if not is_row:
                hint = f'Write ref="{text}".'
                int(text)
            case "boolean" if is_row:
                hint = "Write 1 or 0."
                BOOLEANS.index(text.lower())
            case "date" | "datetime":
                hint = "Write it as 2025-12-31, or 2025-12-31 23:59:00 with a time."
                datetime.strptime(text[:10].partition(" ")[0], "%Y-%m-%d")
            case "many2many" if not is_row:
                hint = COMMANDS
                raise ValueError(text)
    except ValueError:
        exam.error("value-invalid", place, f"{text!r} is no value for the {field.type} field {field.name}.", hint)


def _placeholders(exam: Examination, field: Field, text: str, place: Place) -> None:
    known = {each for each in field.model.offers if not each.endswith("_") and not each.startswith("ir_")}
    for name in re.findall(r"%\((\w*)\)", text):
        if (
            name.removeprefix("range_").removeprefix("current_") not in known
            and len(field.model.signatures("_get_prefix_suffix")) == 1
        ):
            hint = nearest(name, known, "Use %(year)s, %(y)s, %(month)s or %(day)s.")
            exam.error("value-invalid", place, f"A sequence has no placeholder {name!r}.", hint)


def check_links(exam: Examination, record: Record, field: Field, value: Value) -> None:
    expected = "ir.actions.actions" if (record.model, field.name) == ("ir.ui.menu", "action") else field.comodel
    for ref in value.refs:
        actual = exam.subject.scope.xml_ids.get(ref)
        # All kinds of action share one sequence of ids.
        if actual and expected and actual != expected and not all("ir.actions." in each for each in (actual, expected)):
            # Elsewhere, the number may happen to be that of a fitting record.
            severity: Severity = "error" if expected.startswith(("ir.", "res.groups")) else "warning"
            message = f"{field.name} links to {expected}, but {ref} is a record of {actual}."
            exam.add(severity, "id-wrong-model", Place(record.file, value.line), message, f"Name a {expected}.")
