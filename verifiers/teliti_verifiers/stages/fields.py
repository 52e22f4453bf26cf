"""Check a field's declaration as the ORM does when it sets the field up."""

import re

from teliti_verifiers.index import Field
from teliti_verifiers.index.classes import FieldDeclaration
from teliti_verifiers.index.files import parse_expression
from teliti_verifiers.index.models import RELATIONAL
from teliti_verifiers.stages.domains import check_domain
from teliti_verifiers.stages.examination import Examination, Place

IGNORED_ARGUMENTS = {
    "states": "Use readonly, required or invisible expressions in the view.",
    "track_visibility": "Use tracking=True.",
    "auto_join": "Use bypass_search_access.",
}
POSTGRES_NAME_LENGTH = 63


def check_field(exam: Examination, field: Field, declared: FieldDeclaration, place: Place) -> None:
    """`field` is the merged result, and `declared` what this class says."""
    args, model = declared["args"], field.model
    if not declared["type"] or declared["type"] != field.type or "**" in field.args:
        return
    if any(field.name in each["methods"] for each in exam.subject.scope.orm) or field.name in ("env", "ids", "pool"):
        message = f"Every model has a member {field.name}, which this field would replace."
        exam.error("field-name", place, message, "Give the field another name.")
    source = exam.subject.sources.python(place.file)
    for name, hint in IGNORED_ARGUMENTS.items():
        if name in args:
            fix = source.rename_argument(place.line, field.name, name, "tracking", "True") if "track" in name else []
            is_tracked = args[name] and model.inherits_from("mail.thread")
            exam.warning(
                "argument-ignored", place, f"{name}= has no effect in Odoo 19.", hint, fix if is_tracked else ()
            )
    untracked = model.complete and model.addon == exam.subject.name and not model.inherits_from("mail.thread")
    if args.get("tracking") and untracked and exam.first(model.name, "tracking"):
        message = f"tracking= has no effect, as {model.name} does not inherit mail.thread."
        exam.warning("argument-ignored", place, message, 'Add "mail.thread" to _inherit, and depend on mail.')
    if "group_operator" in args:
        fix = source.rename_argument(place.line, field.name, "group_operator", "aggregator")
        exam.warning("deprecated", place, "group_operator= is deprecated.", "Write aggregator=.", fix)
    for role in ("compute", "inverse", "search", *(["selection"] if field.type == "selection" else [])):
        if role in args and field.text(role):
            exam.unknown_method(model, field.text(role), place, f"the {role} of {field.name}")
            exam.takes(model, field.text(role), 2 * (role == "search"), place, f"the {role} of {field.name}")
    if field.text("group_expand"):
        exam.unknown_method(model, field.text("group_expand"), place, f"the group_expand of {field.name}")
        exam.takes(model, field.text("group_expand"), 2, place, f"the group_expand of {field.name}")
    for group in re.findall(r"[\w.]+", field.text("groups") if "groups" in args else ""):
        if group.partition(".")[0] in (exam.subject.name, group) and group != ".":
            exam.group(group, place)
    for path in args["depends"] if isinstance(args.get("depends"), list) and not model.transient else ():
        if isinstance(path, str):
            exam.path(model, path, place, f"depends of {field.name}")
    if field.type == "monetary":
        currency = field.text("currency_field") or "currency_id"
        if not model.fields.keys() & {currency, "x_currency_id"} and model.complete:
            message = f"The Monetary field {field.name} needs a currency, and {model.name} has no {currency}."
            exam.error("currency-missing", place, message, f'Add `{currency} = fields.Many2one("res.currency")`.')
    if field.args.get("related"):
        target = (
            exam.path(model, field.text("related"), place, f"related of {field.name}")
            if field.text("related")
            else None
        )
        if target and target.type and target.type != field.type:
            message = f"{field.name} is {field.type}, but {field.text('related')} is {target.type}."
            exam.error("related-type", place, message, f"Declare it as fields.{target.type.capitalize()}.")
    elif field.type == "selection":
        _selection(exam, field, declared, place)
    elif field.type in RELATIONAL:
        _relation(exam, field, place)


def _selection(exam: Examination, field: Field, declared: FieldDeclaration, place: Place) -> None:
    args = declared["args"]
    choices, added = args.get("selection"), args.get("selection_add")
    if "selection" not in field.args and field.model.complete:
        exam.error("selection-invalid", place, f"{field.name} has no choices.", 'Pass [("value", "Label"), ...].')
    elif isinstance(choices, list) and any(
        isinstance(pair, str) or (isinstance(pair, list) and (len(pair) != 2 or isinstance(pair[0], int)))
        for pair in choices
    ):
        message = f"The choices of {field.name} are not pairs of strings."
        exam.error("selection-invalid", place, message, 'Write [("value", "Label"), ...].')
    elif "default" in args:
        exam.choice(field, args["default"], place, "the default")
    for policy in policies.values() if isinstance(policies := args.get("ondelete"), dict) else ():
        if policy == "set default" and "default" not in field.args:
            message = f"{field.name} has no default, so 'set default' cannot be its policy."
            exam.error("selection-ondelete", place, message, "Use 'cascade', or 'set' and one of its values.")
    if isinstance(added, list) and field.required and "ondelete" not in args:
        earlier = [
            pair[0]
            for _, layer in field.model.layers
            if (other := layer["fields"].get(field.name)) and other is not declared
            for key in ("selection", "selection_add")
            for pair in other["args"].get(key) or ()
            if isinstance(pair, list) and pair
        ]
        if new := [pair[0] for pair in added if isinstance(pair, list) and pair and pair[0] not in earlier]:
            message = f"{field.name} is required, so each added choice needs an ondelete policy."
            exam.error("selection-ondelete", place, message, f"Add ondelete={{{new[0]!r}: 'cascade'}}.")


def _relation(exam: Examination, field: Field, place: Place) -> None:
    model, comodel = field.model, exam.subject.scope.models.get(field.comodel)
    if "comodel_name" not in field.args and model.complete and field.stored:
        exam.error("comodel-missing", place, f"{field.name} names no model to link to.", "Pass the model's name first.")
    if comodel is None:
        return
    if field.type == "one2many" and field.text("inverse_name"):
        inverse = exam.path(comodel, field.text("inverse_name"), place, f"the inverse of {field.name}")
        if inverse and field.stored and inverse.type not in ("", "many2one", "many2one_reference", "integer"):
            message = f"The inverse of {field.name} must be a Many2one, and {inverse.name} is {inverse.type}."
            exam.error("inverse-missing", place, message, f"Name the Many2one of {comodel.name} to this model.")
    elif field.type == "one2many" and field.stored and "inverse_name" not in field.args:
        message = f"The One2many {field.name} names no inverse field."
        exam.error("inverse-missing", place, message, f"Pass the name of the Many2one of {comodel.name} to this model.")
    elif field.type == "many2one":
        if field.required and field.text("ondelete") == "set null":
            message = f"{field.name} is required, so it cannot be set to null."
            exam.error("ondelete-invalid", place, message, "Use ondelete='restrict' or 'cascade'.")
        elif field.text("ondelete").lower() not in ("", "set null", "restrict", "cascade", "no action", "set default"):
            message = f"There is no ondelete policy {field.text('ondelete')!r}."
            exam.error("ondelete-invalid", place, message, "Use 'set null', 'restrict' or 'cascade'.")
        elif field.stored and field.text("ondelete") == "restrict" and _describes_models(exam, comodel.name):
            message = f"A link to {comodel.name} cannot restrict its deletion."
            exam.error("ondelete-invalid", place, message, "Use ondelete='cascade'.")
        if field.stored and comodel.transient and not model.transient:
            message = f"An ordinary model cannot have a Many2one to the transient {comodel.name}."
            exam.error("link-to-transient", place, message, "Link from the transient model instead.")
    elif field.type == "many2many" and field.stored and not field.args.get("relation"):
        _implicit_table(exam, field, place)
    domain = field.args.get("domain")
    if isinstance(domain, str | list) and (tree := parse_expression(f"({domain})")):
        check_domain(exam, comodel, tree, place, f"the domain of {field.name}")


def _describes_models(exam: Examination, name: str) -> bool:
    return name in exam.subject.index.constant("orm/fields.py", "IR_MODELS")


def _implicit_table(exam: Examination, field: Field, place: Place) -> None:
    model, comodel = field.model, exam.subject.scope.models[field.comodel]
    tables = sorted(str(each.setting("_table") or each.name.replace(".", "_")) for each in (model, comodel))
    twins = [
        other.name
        for other in model.fields.values()
        if other.type == "many2many"
        and other.comodel == field.comodel
        and other.stored
        and not any(other.args.get(name) for name in ("relation", "column1", "column2", "related"))
    ]
    if model is comodel:
        problem = "links the model to itself"
    elif len(f"{tables[0]}_{tables[1]}_rel") > POSTGRES_NAME_LENGTH:
        problem = "would get a table name that is too long"
    elif field.name in twins[1:]:
        problem = f"would share its table with {twins[0]}"
    else:
        return
    exam.error("many2many-table", place, f"{field.name} {problem}.", "Give it its own relation, column1 and column2.")
