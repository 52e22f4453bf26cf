"""What Odoo demands of single tags and attributes in a view."""

import re

from teliti_verifiers.index import Model
from teliti_verifiers.index.files import Element
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.modifiers import as_expressions

CHILDREN = {"list": ("field", "button", "control", "groupby", "widget", "header"), "graph": ("field",)}
PERIOD = re.compile(r"(year|month)([-+][1-9]\d*)?|(first|second|third|fourth)_quarter|custom_.+")
CHATTER_FIELDS = ("message_follower_ids", "activity_ids", "message_ids")
OLD_PERIODS = {"this_month": "month", "this_year": "year", "last_month": "month-1", "last_year": "year-1"}
KANBAN_DIRECTIVE = re.compile("t-(name|esc|out|set|value|if|else|elif|foreach|as|key|att|call|debug)")


def check_tag(exam: Examination, node: Element, model: Model, place: Place) -> None:
    name, parent = node.get("name", ""), node.getparent()
    source = exam.subject.sources.markup(place.file)
    outer = "" if parent is None else str(parent.tag)
    if outer in CHILDREN and node.tag not in CHILDREN[outer]:
        hint = f"Use only {', '.join(CHILDREN[outer])} there."
        exam.error("tag-misplaced", place, f"A <{outer}> cannot hold a <{node.tag!s}>.", hint)
    match node.tag:
        case "field" if not name:
            exam.error("attribute-missing", place, "The <field> has no name.", 'Add name="...".')
        case "label" if not node.get("for"):
            exam.error("attribute-missing", place, "The <label> has no `for`.", 'Use <span class="o_form_label">.')
        case "page" if outer != "notebook":
            exam.error("tag-misplaced", place, "A <page> must be directly inside a <notebook>.", "Move it into one.")
        case "button" if name and node.get("type") == "object" and not node.get("special"):
            if name.startswith("_"):
                message = f"A button cannot call the private method {name}."
                exam.error("method-private", place, message, "Call a method without the underscore.")
            elif name not in model.fields:
                exam.unknown_method(model, name, place, "the button")
                _button(exam, node, model, name, place)
        case "button" if node.get("type") == "action" and re.fullmatch(r"[^\W\d][\w.]*", name):
            if exam.subject.scope.model_of(name) is None:
                hint = "Write its XML id as %(module.action)d."
                exam.error("id-unknown", place, f"The button names no action: {name!r}.", hint)
        case "templates" if outer == "kanban":
            names = {each.get("t-name") for each in node}
            if "kanban-box" in names and "card" not in names:
                box = next(each for each in node if each.get("t-name") == "kanban-box")
                # The functions that such cards used are gone too, and have no plain replacement.
                is_plain = not any("kanban_" in text and "(" in text for each in box.iter() for text in each.values())
                renames = (("kanban-box", "card"), ("kanban-menu", "menu")) if is_plain else ()
                fix = [edit for each in node for pair in renames for edit in source.in_attribute(each, "t-name", *pair)]
                hint = 'Use <t t-name="card">.' + " Replace kanban_image() and the like with field widgets." * (
                    not is_plain
                )
                exam.error("kanban-card", place, "Odoo 19 does not render kanban-box.", hint, fix)
            elif "card" not in names:
                exam.error("kanban-card", place, "The kanban view has no card to render.", 'Add <t t-name="card">.')
        case "div" if "oe_chatter" in node.get("class", "").split():
            is_plain = len(node.attrib) == 1 and all(each.get("name") in CHATTER_FIELDS for each in node)
            fix = source.replace_element(node, "<chatter/>") if is_plain and model.inherits_from("mail.thread") else []
            exam.warning("chatter-obsolete", place, "This block no longer shows the chatter.", "Write <chatter/>.", fix)
        case "chatter" if model.complete and not model.inherits_from("mail.thread"):
            message = f"The chatter needs mail.thread, which {model.name} does not inherit."
            exam.warning("chatter-without-thread", place, message, 'Add "mail.thread" to _inherit.')


def _button(exam: Examination, node: Element, model: Model, name: str, place: Place) -> None:
    signatures = model.signatures(name)
    if any(each and "private" in each.decorators for each in signatures):
        exam.error("method-private", place, f"A button cannot call the private method {name}.", "Call a public one.")
    elif signatures and signatures[-1] and "args" not in node.attrib:
        # A method with @api.model gets the records' ids as an argument.
        is_unbound = "model" in signatures[-1].decorators
        exam.takes(model, name, is_unbound, place, "a button, given its @api.model," if is_unbound else "a button")


def check_attribute(exam: Examination, node: Element, name: str, model: Model, view_type: str, place: Place) -> None:
    value, source = node.attrib[name], exam.subject.sources.markup(place.file)
    if name in ("attrs", "states"):
        hint = "Write a Python expression in invisible, readonly or required, such as invisible=\"state == 'done'\"."
        new = as_expressions(node, model)
        old = [each for each in ("attrs", "states", *new) if each in node.attrib]
        if name == old[0]:
            fix = source.replace_attributes(node, old, new) if new else []
            if new:
                hint = "Write " + " ".join(f'{key}="{text}"' for key, text in new.items()) + "."
            elif "states" in old[1:]:
                hint = "Join states and attrs in one invisible expression. Odoo 16 hid the node only if both held."
            exam.error("attrs-removed", place, f"Odoo 19 refuses the {name} attribute.", hint, fix)
    elif (node.tag, name) == ("field", "mode") and "tree" in value.split(","):
        exam.view_mode("tree", place, source.in_attribute(node, name, r"\btree\b", "list"))
    elif name == "context" and "tree_view_ref" in value:
        fix = source.in_attribute(node, name, "tree_view_ref", "list_view_ref")
        exam.warning("argument-ignored", place, "tree_view_ref has no effect in Odoo 19.", "Write list_view_ref.", fix)
    elif re.fullmatch(r"(t-attf?-)?data-tooltip(-template|-info)?", name):
        exam.error("attribute-invalid", place, f"A view cannot use {name}.", "Use title, or help on a field.")
    elif name in ("col", "colspan") and not value.isdigit():
        exam.error("attribute-invalid", place, f"{name}={value!r} is not a number.", "Use a whole number.")
    elif (node.tag, name) == ("list", "editable") and value not in ("", "top", "bottom"):
        exam.error("attribute-invalid", place, f"A list cannot be editable={value!r}.", "Use top or bottom.")
    elif (node.tag, name) == ("button", "special") and value not in ("", "cancel", "save", "add"):
        exam.error("attribute-invalid", place, f"A button cannot be special={value!r}.", "Use cancel, save or add.")
    elif name == "default_period" and node.get("date") and not all(map(PERIOD.fullmatch, value.split(","))):
        fix = [edit for old, new in OLD_PERIODS.items() for edit in source.in_attribute(node, name, old, new)]
        exam.error(
            "attribute-invalid", place, f"{value!r} is no period.", "Use month, year, month-1 and the like.", fix
        )
    elif name.startswith("t-") and name != "t-translation":
        if not (view_type == "kanban" and KANBAN_DIRECTIVE.match(name)) and view_type in (
            "form",
            "list",
            "search",
            "kanban",
        ):
            message = f"A {view_type} view cannot use {name}."
            exam.error("attribute-invalid", place, message, "Use <field> and invisible, or t-out in a kanban.")
    elif name == "groups":
        for group in re.findall(r"[\w.]+", value):
            exam.group(group, place)
