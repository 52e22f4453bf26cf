"""Check that Odoo can call a model's methods: their parameters, their decorators, and what they return."""

import ast

from teliti_verifiers.index import Model
from teliti_verifiers.index.classes import ModelClass, last_name
from teliti_verifiers.index.signatures import Signature, decode
from teliti_verifiers.stages.examination import Examination, Place

DEAD_METHODS = {
    "name_get": "_compute_display_name",
    "_name_search": "_search_display_name",
    "fields_view_get": "get_view",
}
# The web client uses what these return, and passes the parameters of the second kind by name.
MUST_RETURN = ("create", "copy", "copy_data", "default_get", "name_search", "get_view", "fields_get", "read", "search")
CALLED_BY_NAME = ("name_search", "web_search_read", "_search", "_read_group", "search", "fields_get")


def check_method(exam: Examination, model: Model, declared: ModelClass, method: ast.FunctionDef) -> None:
    file = declared["file"]
    place = Place(file, method.lineno)
    if method.name in DEAD_METHODS:
        message = f"Odoo 19 never calls {method.name}."
        exam.warning("method-obsolete", place, message, f"Override {DEAD_METHODS[method.name]}.")
    # Of two decorators of one kind, the outer replaces the inner.
    decorators = {last_name(getattr(each, "func", each)): each for each in reversed(method.decorator_list)}
    if method.name == "create":
        _create(exam, method, file, takes_list=bool(decorators.keys() & {"model", "model_create_multi"}))
    if method.name in MUST_RETURN and not any(_gives_back(node) for node in ast.walk(method)):
        message = f"{method.name} returns nothing, and Odoo needs its result."
        exam.error("return-missing", place, message, f"Return what super().{method.name}(...) returns.")
    for kind, call in decorators.items():
        if kind in ("depends", "constrains", "onchange", "depends_context", "ondelete"):
            _decorator(exam, model, method.name, kind, call, Place(file, call.lineno))
    if method.name in declared["methods"] and (own := decode(declared["methods"][method.name])):
        if decorators.keys() & {"constrains", "onchange", "ondelete"}:
            exam.takes(model, method.name, 0, place, "its decorator", [own])
        _override(exam, model, declared, method.name, own, place)


def _gives_back(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise) or (isinstance(node, ast.Return) and node.value is not None)


def _decorator(exam: Examination, model: Model, method: str, kind: str, call: ast.expr, place: Place) -> None:
    if not isinstance(call, ast.Call):
        if isinstance(call, ast.Attribute) and last_name(call.value) == "api":
            hint = "Write (at_uninstall=False) after it." if kind == "ondelete" else "Name the fields in brackets."
            exam.error("decorator-arguments", place, f"@api.{kind} is used without its arguments.", hint)
        return
    if kind == "ondelete" and (call.args or [word.arg for word in call.keywords] != ["at_uninstall"]):
        exam.error("decorator-arguments", place, "@api.ondelete takes one argument.", "Write (at_uninstall=False).")
    elif any(isinstance(each, ast.List) for each in call.args) and kind in ("depends", "constrains", "onchange"):
        exam.error("decorator-arguments", place, f"@api.{kind} takes names, not a list.", "Remove the square brackets.")
    names = [arg.value for arg in call.args if isinstance(arg, ast.Constant) and isinstance(arg.value, str)]
    if model.abstract:
        names = [name for name in names if kind == "depends" and exam.is_slip(model, name.partition(".")[0])]
    if kind == "depends" and any(field.text("compute") == method for field in model.fields.values()):
        for path in names:
            if path == "id":
                exam.error("depends-on-id", place, "A compute method cannot depend on 'id'.", "Remove it.")
            # Odoo stops following a transient model's path where it reaches an ordinary model.
            exam.path(model, path.partition(".")[0] if model.transient else path, place, "@api.depends")
    elif kind in ("constrains", "onchange") and names:
        unknown = [name for name in names if name not in model.fields]
        never_runs = kind == "constrains" and unknown == names
        for name in unknown:
            exam.unknown_field(model, name, place, f"@api.{kind}", "error" if never_runs else "warning")


def _override(exam: Examination, model: Model, declared: ModelClass, name: str, own: Signature, place: Place) -> None:
    """Only the ORM's own methods, whose callers are known."""
    parent = next(iter(model.signatures(name, without=declared)), None)
    if not parent or not any(name in each["members"] for each in exam.subject.scope.orm):
        return
    parameters = list(parent.parameters.parameters.values())[1 + parent.required :]
    named = tuple(each.name for each in parameters if each.kind is not each.VAR_KEYWORD and name in CALLED_BY_NAME)
    if refusal := own.refusal(parent.required, named):
        message = f"This override does not take what Odoo 19 passes to {name}: {refusal}."
        exam.error("method-signature", place, message, f"Write `def {name}{parent}`.")
    elif "model" in own.decorators and name in ("write", "unlink", "copy", "read"):
        message = f"With @api.model, {name} gets the records' ids as an extra argument from the web client."
        exam.error("method-signature", place, message, "Remove the decorator.")


def _create(exam: Examination, method: ast.FunctionDef, file: str, takes_list: bool) -> None:
    if len(method.args.args) < 2:
        return
    values = method.args.args[1].arg
    nodes = list(ast.walk(method))
    if any(
        isinstance(n, ast.Name) and (n.id == "isinstance" or (n.id == values and isinstance(n.ctx, ast.Store)))
        for n in nodes
    ):
        return
    for node in nodes:
        match node:
            case (
                ast.Subscript(value=ast.Name(id=name), slice=ast.Constant(value=str()))
                | ast.Attribute(value=ast.Name(id=name), attr="get" | "update" | "setdefault" | "items" | "keys")
            ) if name == values:
                message = f"create receives a list of dictionaries, but {values!r} is used as one dictionary."
                hint = "Write `@api.model_create_multi def create(self, vals_list)`, and loop over vals_list."
                exam.error("create-takes-list", Place(file, node.lineno), message, hint)
                return
            case ast.For(iter=ast.Name(id=name)) if name == values and not takes_list:
                message = f"Without its decorator, create gets one dictionary from a form, and {values!r} is no list."
                exam.error("create-takes-list", Place(file, method.lineno), message, "Add @api.model_create_multi.")
                return
