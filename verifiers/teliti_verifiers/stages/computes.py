"""Faults in a compute method or a constraint that show only in use."""

import ast

from teliti_verifiers.index import Field, Model
from teliti_verifiers.index.classes import last_name
from teliti_verifiers.stages.examination import Examination, Place

SCALARS = ("char", "text", "integer", "float", "monetary", "boolean", "selection", "date", "datetime")
READERS = (
    "len",
    "sum",
    "min",
    "max",
    "bool",
    "round",
    "mapped",
    "filtered",
    "search",
    "search_count",
    "get",
    "today",
    "context_today",
)


def check_compute(exam: Examination, model: Model, method: ast.FunctionDef, file: str) -> None:
    own = (field for field in model.fields.values() if field.addon == exam.subject.name)
    computed = [field for field in own if field.text("compute") == method.name]
    constrains = any(last_name(getattr(each, "func", each)) == "constrains" for each in method.decorator_list)
    if model.abstract:
        return
    if computed:
        _assigns(exam, computed, method, file)
    # A wizard is only ever opened one at a time.
    if (computed or constrains) and not model.transient:
        _one_record(exam, model, method, file, "A compute method" if computed else "A constraint")


def _assigns(exam: Examination, computed: list[Field], method: ast.FunctionDef, file: str) -> None:
    nodes = list(ast.walk(method))
    stored = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    records = {"self", *(node.id for node in stored if isinstance(node, ast.Name))}
    calls = (node for node in nodes if isinstance(node, ast.Call))
    if any(_may_assign(call, records) for call in calls) or any(isinstance(each, ast.Subscript) for each in stored):
        return
    assigned = {node.attr for node in stored if isinstance(node, ast.Attribute)}
    for field in computed:
        if field.stored or not field.args.get("readonly", not field.args.get("inverse")):
            continue
        place = Place(file, method.lineno)
        if field.name not in assigned:
            message = f"{method.name} never assigns {field.name}, so reading that field fails."
            exam.error("compute-unassigned", place, message, f"Set {field.name} on each record.")
        elif _only_under_one_test(method, field.name):
            message = f"{method.name} assigns {field.name} only under a condition, and reading it fails otherwise."
            exam.error("compute-unassigned", place, message, f"Add an `else` that sets {field.name} too.")


def _may_assign(call: ast.Call, records: set[str]) -> bool:
    """A method of the records, or a function that is handed them. Any local name may stand for them."""
    name, parts = (
        last_name(call.func),
        [getattr(call.func, "value", None), *call.args, *(w.value for w in call.keywords)],
    )
    handed = any(isinstance(part, ast.Name) and part.id in records for part in parts)
    return name not in READERS and (handed or name in ("write", "update", "super") or (name[:1] == "_" and name != "_"))


def _only_under_one_test(method: ast.FunctionDef, name: str) -> bool:
    """Several tests may between them cover all cases, so only a lone `if` in the loop over `self` is certain."""

    def assigns(node: ast.AST) -> bool:
        targets = (each for each in ast.walk(node) if isinstance(each, ast.Attribute) and each.attr == name)
        return any(isinstance(each.ctx, ast.Store) for each in targets)

    match list(filter(assigns, method.body)):
        case [ast.For(iter=ast.Name(id="self"), body=body)]:
            match list(filter(assigns, body)):
                case [ast.If(test=test, orelse=otherwise)]:
                    # Reading a field while it is being computed sets it to empty.
                    return not any(map(assigns, otherwise)) and f".{name}" not in ast.unparse(test)
    return False


def _one_record(exam: Examination, model: Model, method: ast.FunctionDef, file: str, kind: str) -> None:
    nodes = list(ast.walk(method))
    for node in nodes:
        match node:
            case ast.Name(id="self", ctx=ast.Store()) | ast.arg(arg="self") if node not in method.args.args:
                return
            case ast.Attribute(attr="ensure_one") | ast.Call(func=ast.Name(id="len"), args=[ast.Name(id="self")]):
                return
    # Code on its way to an error message fails either way.
    raised = {part for node in nodes if isinstance(node, ast.Raise) for part in ast.walk(node)}
    for node in nodes:
        match node:
            case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Load()) if node not in raised:
                if name in model.fields and model.fields[name].type in SCALARS:
                    message = f"{kind} gets many records at once, and self.{name} fails on more than one."
                    exam.error("compute-one-record", Place(file, node.lineno), message, "Loop: `for record in self:`.")
                    return
