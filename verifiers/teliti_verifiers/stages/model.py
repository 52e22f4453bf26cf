"""The model stage: the registry can set up the module's models, and their code names what exists."""

import ast
import re

from teliti_verifiers.findings import Outcome
from teliti_verifiers.index import Model
from teliti_verifiers.index.classes import POSITIONAL, ModelClass, statements
from teliti_verifiers.module import Subject
from teliti_verifiers.stages.code.files import Bodies
from teliti_verifiers.stages.code.snippets import check_action_code
from teliti_verifiers.stages.computes import check_compute
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.fields import check_field
from teliti_verifiers.stages.methods import check_method

ORDER = re.compile(r"""(\s*"?[\w.:]+"?(\s+(asc|desc))?(\s+nulls (first|last))?\s*,)+""", re.IGNORECASE)


def check(subject: Subject) -> Outcome:
    exam = Examination(subject, "model")
    classes = subject.addon.code["classes"]
    nodes = {
        (file, node.lineno): node
        for file in {each["file"] for each in classes}
        for node in statements(subject.parsed(file).body)
        if isinstance(node, ast.ClassDef)
    }
    for declared in classes:
        model, node = subject.scope.models[declared["name"]], nodes[declared["file"], declared["line"]]
        _settings(exam, model, declared)
        _inheritance(exam, model, declared)
        _declarations(exam, node, declared["file"])
        # What a mixin names may be left to the models that inherit it.
        for name, field in declared["fields"].items():
            place, compute = Place(declared["file"], field["line"]), model.fields[name].text("compute")
            if not model.abstract:
                check_field(exam, model.fields[name], field, place)
            elif compute and exam.is_slip(model, compute):
                exam.unknown_method(model, compute, place, f"the compute of {name}")
        for method in node.body:
            if isinstance(method, ast.FunctionDef):
                check_method(exam, model, declared, method)
                check_compute(exam, model, method, declared["file"])
    Bodies(exam).check()
    check_action_code(exam)
    orphans = any(parent not in subject.scope.models for each in classes for parent in each["parents"])
    orphans |= any(each["name"] in subject.scope.models[each["name"]].classes[0][1]["parents"] for each in classes)
    return exam.outcome("a parent model is missing" if orphans else "")


def _inheritance(exam: Examination, model: Model, declared: ModelClass) -> None:
    """What a parent declares soundly may not hold for this heir."""
    if model.abstract:
        return
    place = Place(declared["file"], declared["members"].get("_inherit", declared["line"]))
    for parent in filter(None, map(exam.subject.scope.models.get, declared["parents"])):
        for name in [name for name in parent.fields if name in model.fields and parent is not model]:
            field = model.fields[name]
            if parent.abstract and parent.addon == exam.subject.name and field.text("compute"):
                exam.unknown_method(model, field.text("compute"), place, f"the compute of {name}")
            shares = (
                field.type == "many2many" and field.stored and all(map(field.text, ("relation", "column1", "column2")))
            )
            copies = not parent.abstract and model.setting("_auto", True) and parent.setting("_auto", True)
            if (
                shares
                and copies
                and field.text("relation") == parent.fields[name].text("relation")
                and exam.first(model, "copy")
            ):
                message = f"{model.name} is a copy of {parent.name}, and would share the table of {name} with it."
                hint = f"To extend {parent.name}, give the class that _name. Or else give {name} its own relation."
                exam.error("many2many-table", place, message, hint)


def _declarations(exam: Examination, node: ast.ClassDef, file: str) -> None:
    for statement in node.body:
        match statement:
            case ast.Assign(
                targets=[ast.Name(id=name)],
                value=ast.Tuple(elts=[ast.Call(func=ast.Attribute(value=ast.Name(id="fields" | "models")))]),
            ):
                message = f"The comma after {name} makes it a tuple, which Odoo passes over."
                exam.warning("stray-comma", Place(file, statement.lineno), message, "Remove the comma.")
            case ast.Assign(value=ast.Call(func=ast.Attribute(value=ast.Name(id="fields"), attr=kind)) as call):
                names = POSITIONAL.get(kind, ("string",))
                twice = {word.arg for word in call.keywords}.intersection(names[: len(call.args)])
                if kind[:1].isupper() and (twice or len(call.args) > len(names)):
                    message = f"fields.{kind} takes only {', '.join(names)} by position, and each just once."
                    exam.error("call-arguments", Place(file, call.lineno), message, "Pass the others by name.")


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
            fix = exam.subject.sources.python(declared["file"]).constraints_as_attributes(at(name).line, model.members)
            exam.error("constraint-ignored", at(name), f"Odoo 19 ignores {name}, so these never apply.", hint, fix)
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
    for path in names if isinstance(names := settings.get("_rec_names_search"), list) else ():
        if isinstance(path, str):
            exam.path(model, path, at("_rec_names_search"), "_rec_names_search")
    if isinstance(order := settings.get("_order"), str):
        if not re.fullmatch(ORDER, order.rstrip().removesuffix(",") + ","):
            hint = "Write fields between commas, each with asc or desc if need be."
            exam.error("order-invalid", at("_order"), f"Odoo cannot sort by {order!r}.", hint)
        for name in re.findall(r'(?:^|,)\s*"?(\w+)', order):
            field = exam.path(model, name, at("_order"), "_order")
            if field and field.args.get("compute") and not field.stored and not model.sorts_by_own_sql:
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
