"""The model stage: the registry can set up the module's models, and their code names what exists."""

import ast
import re

from teliti_verifiers.findings import Outcome
from teliti_verifiers.index import Model
from teliti_verifiers.index.classes import ModelClass, last_name, statements
from teliti_verifiers.index.files import read_python
from teliti_verifiers.module import Subject
from teliti_verifiers.stages.bodies import check_action_code, check_method
from teliti_verifiers.stages.computes import check_compute
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.fields import check_field

DEAD_METHODS = {
    "name_get": "_compute_display_name",
    "_name_search": "_search_display_name",
    "fields_view_get": "get_view",
}


def check(subject: Subject) -> Outcome:
    exam = Examination(subject, "model")
    classes = subject.addon.code["classes"]
    trees = {file: read_python(subject.path, file) for file in {each["file"] for each in classes}}
    for declared in classes:
        model, tree = subject.scope.models[declared["name"]], trees[declared["file"]]
        _settings(exam, model, declared)
        # What a mixin names may be left to the models that inherit it.
        if not model.abstract:
            for name, field in declared["fields"].items():
                check_field(exam, model.fields[name], field, Place(declared["file"], field["line"]))
        node = next(n for n in statements(tree.body) if isinstance(n, ast.ClassDef) and n.lineno == declared["line"])
        for method in node.body:
            if isinstance(method, ast.FunctionDef):
                _method(exam, model, method, declared["file"])
                check_compute(exam, model, method, declared["file"])
                check_method(exam, model, method, tree, declared["file"])
    check_action_code(exam)
    orphans = any(parent not in subject.scope.models for each in classes for parent in each["parents"])
    orphans |= any(each["name"] in subject.scope.models[each["name"]].classes[0][1]["parents"] for each in classes)
    return exam.outcome("a parent model is missing" if orphans else "")


def _settings(exam: Examination, model: Model, declared: ModelClass) -> None:
    settings = declared["settings"]

    def at(name: str) -> Place:
        return Place(declared["file"], declared["members"].get(name, declared["line"]))

    if not re.fullmatch(r"[a-z0-9_.]+", model.name):
        message = f"{model.name!r} cannot be the name of a model."
        exam.error("model-name", at("_name"), message, "Use lower-case letters, digits, dots and underscores.")
    if (
        "_name" not in settings
        and not isinstance(settings.get("_inherit"), str)
        and model.name not in declared["parents"]
    ):
        message = f"With no _name, this class makes a new model, {model.name}."
        exam.warning("model-unnamed", at("_inherit"), message, "Set _name.")
    elif model.name not in declared["parents"] and "_description" not in settings:
        exam.warning("description-missing", at("_name"), f"{model.name} has no _description.", "Add one.")
    if model.name not in declared["parents"] and model.addon != exam.subject.name and not model.abstract:
        message = f"{model.addon} defines {model.name}, and a class with only its _name discards all that it has."
        exam.error("model-redefined", at("_name"), message, f'Write _inherit = "{model.name}" instead.')
    kind = declared["kind"]
    changes_kind = model.transient != (kind == "transient") or (model.abstract and kind != "abstract")
    if model.name in declared["parents"] and kind and changes_kind:
        base = "AbstractModel" if model.abstract else "TransientModel" if model.transient else "Model"
        message = f"{model.name} is a {base}, and this class would change that."
        exam.error("model-kind", at(""), message, f"Derive the class from models.{base}.")
    for name in ("_sql_constraints", "_constraints"):
        if settings.get(name):
            hint = 'Write `_name_unique = models.Constraint("UNIQUE(name)", "...")`, or use @api.constrains.'
            exam.error("constraint-ignored", at(name), f"Odoo 19 ignores {name}, so these never apply.", hint)
    for name, definition in declared["constraints"].items():
        if not name.startswith("_"):
            exam.error("constraint-name", at(name), "A constraint's name must start with _.", f"Call it _{name}.")
        elif not model.abstract:
            for column in _columns(definition):
                exam.path(model, column, at(name), name)
    if model.abstract:
        return
    if isinstance(rec_name := settings.get("_rec_name"), str) and rec_name:
        exam.path(model, rec_name, at("_rec_name"), "_rec_name")
    if isinstance(order := settings.get("_order"), str):
        for name in re.findall(r'(?:^|,)\s*"?(\w+)', order):
            field = exam.path(model, name, at("_order"), "_order")
            own_sql = any(key.endswith("field_to_sql") for _, each in model.classes for key in each["members"])
            if field and field.args.get("compute") and not field.stored and not own_sql:
                message = f"{name} is computed and not stored, so records cannot be sorted by it."
                exam.error("field-unsearchable", at("_order"), message, "Give the field store=True.")
    for link in model.delegates.values() if "_inherits" in settings else ():
        field = exam.path(model, link, at("_inherits"), "_inherits")
        if field and (
            field.type != "many2one" or not field.args.get("required") or field.text("ondelete") == "set null"
        ):
            message = f"{link} links to a model of _inherits, so it must be a required Many2one."
            exam.error("inherits-link", at("_inherits"), message, "Give it required=True and ondelete='cascade'.")
    if settings.get("_parent_store") is True:
        exam.path(model, "parent_path", at("_parent_store"), "_parent_store")


def _columns(constraint: str) -> list[str]:
    """The names that are plainly columns: those of a UNIQUE list, and those that a CHECK compares."""
    sql = re.sub("'[^']*'", "''", constraint.lower())
    if unique := re.fullmatch(r"\s*unique\s*\(([\w\s,]+)\)\s*", sql):
        return re.findall(r"\w+", unique[1])
    compared = re.findall(r"(?:\(|\band |\bor )\s*([a-z_]\w*)(?:\s*[<>=!]|\s+is\b)", sql)
    return [name for name in compared if not re.fullmatch(r"true|false|null|current_\w+", name)]


def _method(exam: Examination, model: Model, method: ast.FunctionDef, file: str) -> None:
    place = Place(file, method.lineno)
    if method.name in DEAD_METHODS:
        message = f"Odoo 19 never calls {method.name}."
        exam.warning("method-obsolete", place, message, f"Override {DEAD_METHODS[method.name]}.")
    # Of two decorators of one kind, the outer replaces the inner.
    decorators = {last_name(getattr(each, "func", each)): each for each in reversed(method.decorator_list)}
    if method.name == "create" and decorators.keys() & {"model", "model_create_multi"}:
        _create(exam, method, file)
    for kind, call in decorators.items():
        if isinstance(call, ast.Call) and not model.abstract:
            names = [arg.value for arg in call.args if isinstance(arg, ast.Constant) and isinstance(arg.value, str)]
            _triggers(exam, model, method.name, kind, names, Place(file, call.lineno))


def _triggers(exam: Examination, model: Model, method: str, kind: str, names: list[str], place: Place) -> None:
    if kind == "depends" and any(field.text("compute") == method for field in model.fields.values()):
        for path in names:
            if path == "id":
                exam.error("depends-on-id", place, "A compute method cannot depend on 'id'.", "Remove it.")
            # Odoo stops following a transient model's path where it reaches an ordinary model.
            exam.path(model, path.partition(".")[0] if model.transient else path, place, "@api.depends")
    elif kind in ("constrains", "onchange"):
        unknown = [name for name in names if name not in model.fields]
        never_runs = kind == "constrains" and unknown == names
        for name in unknown:
            exam.unknown_field(model, name, place, f"@api.{kind}", "error" if never_runs else "warning")


def _create(exam: Examination, method: ast.FunctionDef, file: str) -> None:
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
