"""Check Python that stands in XML: the code of crons and server actions, and expressions in templates."""

import ast
import warnings
from collections.abc import Container, Mapping

from astroid import nodes

from teliti_verifiers.index import Model
from teliti_verifiers.index.records import Record
from teliti_verifiers.stages.code.body import Body
from teliti_verifiers.stages.code.inference import Inference, bindings
from teliti_verifiers.stages.code.trees import build
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import nearest

# What `safe_eval` refuses, and what to write instead.
FORBIDDEN = {
    ast.Import: ("import", "Use datetime, dateutil and time, which are there, or call a method of the model."),
    ast.ImportFrom: ("import", "Use datetime, dateutil and time, which are there, or call a method of the model."),
    ast.With: ("use `with`", "Move the code into a method of the model."),
    ast.ClassDef: ("define a class", "Move the code into a method of the model."),
    ast.Assert: ("assert", "Raise UserError."),
}


def sandbox_names(exam: Examination, *evaluators: str) -> set[str]:
    """The names that `safe_eval` has, and that these models add to them."""
    models = exam.subject.scope.models
    offered = (name for each in evaluators if each in models for name in models[each].offers)
    return {*exam.subject.index.constant("tools/safe_eval.py", "_BUILTINS"), *offered}


def check_expression(
    exam: Examination,
    tree: ast.expr,
    place: Place,
    given: Mapping[str, Model | None],
    known: Container[str] | None,
    guarded: bool = False,
) -> Model | None:
    """Return the expression's model. With `known`, any other name is undefined: None, which has no attribute."""
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    if not names or (known is None and not any(map(given.get, names)) and "env" not in names):
        return None
    try:
        module = build(ast.Module([ast.copy_location(ast.Expr(tree), tree)], []))
        infer = Inference(exam.subject.scope, given)
        Body(exam, infer, place.file, lambda node: place.line, guarded).check(module)
        start = len(exam.findings)
        for node in module.nodes_of_class(nodes.Name) if known is not None else ():
            if (
                isinstance(node.parent, nodes.Attribute | nodes.Call | nodes.Subscript)
                and next(node.parent.get_children()) is node
            ):
                _defined(exam, node, place, known or (), [name for name in given if given[name]])
        if guarded and len(exam.findings) > start:
            exam.soften(start)
        return infer.model(module.body[0].value)
    except RecursionError:
        exam.too_deep(place.file)
        return None


def _defined(exam: Examination, node: nodes.Name, place: Place, known: Container[str], likely: list[str]) -> None:
    if node.name not in known and not bindings(node) and exam.first(place.file, node.name):
        hint = nearest(node.name, likely, f"Use {' or '.join(sorted(likely)[:8])}, or define it.")
        exam.error("name-undefined", place, f"{node.name!r} is not defined here.", hint)


def check_action_code(exam: Examination) -> None:
    for record in (each for file in exam.subject.addon.data_files if not file.demo for each in file.records):
        if record.model in ("ir.cron", "ir.actions.server") and record.text("code"):
            try:
                _action(exam, record)
            except RecursionError:
                exam.too_deep(record.file)


def _action(exam: Examination, record: Record) -> None:
    scope, value, code = exam.subject.scope, record.values["code"], record.text("code")
    above = value.line - 1 + value.text.count("\n", 0, value.text.find(code))

    def place(line: int | None) -> Place:
        return Place(record.file, above + (line or 1))

    try:
        with warnings.catch_warnings(action="ignore"):
            compile(tree := ast.parse(code), "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, MemoryError) as error:
        message = f"The code cannot be parsed: {getattr(error, 'msg', error)}."
        exam.error("code-syntax", place(getattr(error, "lineno", 1)), message, "Correct the syntax.")
        return
    for node in ast.walk(tree):
        sets = isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
        if refused := ("set an attribute", "Use write({...}).") if sets else FORBIDDEN.get(type(node)):
            message = f"The code of an action may not {refused[0]}."
            exam.error("code-forbidden", place(getattr(node, "lineno", 1)), message, refused[1])
            return
    model = scope.models.get(scope.model_ids.get(record.ref("model_id"), ""))
    module, known = build(tree), sandbox_names(exam, "ir.actions.server")
    given = {**dict.fromkeys(("model", "record", "records"), model), "user": scope.models["res.users"]}
    Body(exam, Inference(scope, given), record.file, lambda node: place(node.lineno).line).check(module)
    for name in module.nodes_of_class(nodes.Name):
        _defined(exam, name, place(name.lineno), known, ["env", "model", "record", "records"])
        is_used = getattr(name.parent, "expr", None) is name or getattr(name.parent, "iter", None) is name
        is_none = record.model == "ir.cron" and name.name in ("record", "records") and not bindings(name)
        if is_none and is_used and exam.first(record.id, "records"):
            message = f"A cron has no {name.name}: it is None."
            exam.error("name-undefined", place(name.lineno), message, "Use model, or model.search([...]).")
