"""Faults in a compute method that show only when its field is read."""

import ast

from teliti_verifiers.index import Field, Model
from teliti_verifiers.index.classes import last_name
from teliti_verifiers.stages.examination import Examination, Place

SCALARS = ("char", "text", "integer", "float", "monetary", "boolean", "selection", "date", "datetime")
READERS = ("len", "sum", "min", "max", "bool", "round", "mapped", "filtered", "search", "search_count", "depends")


def check_compute(exam: Examination, model: Model, method: ast.FunctionDef, file: str) -> None:
    own = (field for field in model.fields.values() if field.addon == exam.subject.name)
    computed = [field for field in own if field.text("compute") == method.name]
    if not computed or model.abstract:
        return
    _assigns(exam, computed, method, file)
    # A wizard is only ever opened one at a time.
    if not model.transient:
        _one_record(exam, model, method, file)


def _assigns(exam: Examination, computed: list[Field], method: ast.FunctionDef, file: str) -> None:
    """Any call that is not known only to read, and any subscript that is set, may do the assigning."""
    nodes = list(ast.walk(method))
    stored = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    calls = (node for node in nodes if isinstance(node, ast.Call))
    if any(last_name(call.func) not in READERS for call in calls) or any(isinstance(n, ast.Subscript) for n in stored):
        return
    assigned = {node.attr for node in stored if isinstance(node, ast.Attribute)}
    for field in computed:
        if (
            not field.stored
            and field.name not in assigned
            and field.args.get("readonly", not field.args.get("inverse"))
        ):
            message = f"{method.name} never assigns {field.name}, so reading that field fails."
            exam.error("compute-unassigned", Place(file, method.lineno), message, f"Set {field.name} on each record.")


def _one_record(exam: Examination, model: Model, method: ast.FunctionDef, file: str) -> None:
    nodes = list(ast.walk(method))
    for node in nodes:
        match node:
            case ast.Name(id="self", ctx=ast.Store()) | ast.arg(arg="self") if node not in method.args.args:
                return
            case ast.Attribute(attr="ensure_one") | ast.Call(func=ast.Name(id="len"), args=[ast.Name(id="self")]):
                return
    for node in nodes:
        match node:
            case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Load()):
                if name in model.fields and model.fields[name].type in SCALARS:
                    message = f"A compute method gets many records at once, and self.{name} fails on more than one."
                    exam.error("compute-one-record", Place(file, node.lineno), message, "Loop: `for record in self:`.")
                    return
