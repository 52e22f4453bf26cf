"""What Odoo demands of single tags and attributes in a view."""

import re

from teliti_verifiers.index import Model
from teliti_verifiers.index.files import Element
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import nearest

CHILDREN = {"list": ("field", "button", "control", "groupby", "widget", "header"), "graph": ("field",)}
PERIOD = re.compile(r"(year|month)([-+][1-9]\d*)?|(first|second|third|fourth)_quarter|custom_.+")
KANBAN_DIRECTIVE = re.compile("t-(name|esc|out|set|value|if|else|elif|foreach|as|key|att|call|debug)")


def check_tag(exam: Examination, node: Element, model: Model, place: Place) -> None:
    name, parent = node.get("name", ""), node.getparent()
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
        case "button" if node.get("type") == "action" and re.fullmatch(r"[^\W\d][\w.]*", name):
            if exam.subject.scope.model_of(name) is None:
                hint = "Write its XML id as %(module.action)d."
                exam.error("id-unknown", place, f"The button names no action: {name!r}.", hint)
        case "templates" if outer == "kanban":
            names = {each.get("t-name") for each in node}
            if "kanban-box" in names and "card" not in names:
                exam.error("kanban-card", place, "Odoo 19 does not render kanban-box.", 'Use <t t-name="card">.')
        case "div" if "oe_chatter" in node.get("class", "").split():
            exam.warning("chatter-obsolete", place, "This block no longer shows the chatter.", "Write <chatter/>.")
        case "chatter" if model.complete and not model.inherits_from("mail.thread"):
            message = f"The chatter needs mail.thread, which {model.name} does not inherit."
            exam.warning("chatter-without-thread", place, message, 'Add "mail.thread" to _inherit.')


def check_attribute(exam: Examination, node: Element, name: str, view_type: str, place: Place) -> None:
    value = node.attrib[name]
    if name in ("attrs", "states"):
        hint = "Write a Python expression in invisible, readonly or required, such as invisible=\"state == 'done'\"."
        exam.error("attrs-removed", place, f"Odoo 19 refuses the {name} attribute.", hint)
    elif name in ("col", "colspan") and not value.isdigit():
        exam.error("attribute-invalid", place, f"{name}={value!r} is not a number.", "Use a whole number.")
    elif (node.tag, name) == ("list", "editable") and value not in ("", "top", "bottom"):
        exam.error("attribute-invalid", place, f"A list cannot be editable={value!r}.", "Use top or bottom.")
    elif (node.tag, name) == ("button", "special") and value not in ("", "cancel", "save", "add"):
        exam.error("attribute-invalid", place, f"A button cannot be special={value!r}.", "Use cancel, save or add.")
    elif name == "default_period" and node.get("date") and not all(map(PERIOD.fullmatch, value.split(","))):
        exam.error("attribute-invalid", place, f"{value!r} is no period.", "Use month, year, month-1 and the like.")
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
            if exam.subject.scope.model_of(group) is None and exam.first(group):
                groups = (key for key, model in exam.subject.scope.xml_ids.items() if model == "res.groups")
                hint = nearest(group, groups, "Write the group's full XML id, and depend on its module.")
                exam.warning("group-unknown", place, f"There is no group {group}.", hint)
