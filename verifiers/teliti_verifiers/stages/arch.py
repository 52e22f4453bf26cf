"""Check the nodes of a view's arch against its model, as Odoo does when it saves the view."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from lxml import etree

from teliti_verifiers.index import Field, Model
from teliti_verifiers.index.files import Element, parse_expression
from teliti_verifiers.index.records import INTERPOLATION
from teliti_verifiers.stages.domains import check_domain
from teliti_verifiers.stages.examination import Examination, Fix, Place
from teliti_verifiers.stages.modifiers import MODIFIERS
from teliti_verifiers.stages.schemas import SUBVIEWS
from teliti_verifiers.stages.tags import check_attribute, check_tag

OWN_GROUPING = {
    "_field_to_sql",
    "_order_field_to_sql",
    "_read_group_groupby",
    "_read_group_select",
    "formatted_read_group",
    "search_fetch",
}
DATE_ATTRIBUTES = ("date_start", "date_stop", "date_delay", "color", "all_day")

Locate = Callable[[Element, str], Place | None]
"""Where the module wrote a node, or one attribute of it. None for what other addons wrote."""


@dataclass
class Level:
    """A view, or a sub-view of one of its fields."""

    root: Element
    model: Model
    parent: "Level | None" = None

    @cached_property
    def names(self) -> set[str | None]:
        return {node.get(key) for node in self.root.iter("field", "button") for key in ("name", "id")}

    @cached_property
    def mentioned(self) -> set[str]:
        """Odoo loads the fields that a view lists, and those in its modifiers and options."""
        nodes = self.root.iter(etree.Element)
        texts = (text for node in nodes for name, text in node.items() if not name.startswith("t-"))
        return {word for text in texts for word in re.findall(r"\w+", text)}


class ArchCheck:
    def __init__(self, exam: Examination, locate: Locate) -> None:
        self.exam, self.locate = exam, locate

    def view(self, level: Level) -> None:
        pending = [level.root]
        while pending:
            node = pending.pop()
            if place := self.locate(node, ""):
                check_tag(self.exam, node, level.model, place)
                self._names(node, level, place)
            for name, value in node.items():
                if place := self.locate(node, name):
                    check_attribute(self.exam, node, name, level.model, str(level.root.tag), place)
                    self._attribute(node, name, INTERPOLATION.sub("0", value), level, place)
            field = level.model.fields.get(node.get("name", "")) if node.tag in ("field", "groupby") else None
            comodel = self.exam.subject.scope.models.get(field.comodel) if field else None
            if node.tag == "groupby" and node is not level.root:
                if comodel:
                    self.view(Level(node, comodel, level))
                continue
            for child in reversed(list(node.iterchildren(etree.Element))):
                if node.tag != "field" or child.tag not in (*SUBVIEWS, "tree"):
                    pending.append(child)
                elif child.tag == "tree":
                    if place := self.locate(child, ""):
                        fix = self.exam.subject.sources.markup(place.file).rename_tag(child, "list")
                        self.exam.error("view-type", place, "Odoo 19 has no <tree> view.", "Write <list>.", fix)
                elif comodel:
                    self.view(Level(child, comodel, level))

    def _names(self, node: Element, level: Level, place: Place) -> None:
        model, name = level.model, node.get("name", "")
        if node.tag in ("field", "groupby") and name and node is not level.root:
            source = self.exam.subject.sources.markup(place.file)
            self._field(model, name, place, "the view", lambda new: source.in_attribute(node, "name", name, new))
            if (level.root.tag, model.name, level.parent) == ("form", "res.partner", None) and name in model.fields:
                self._open_to_all(node, model.fields[name], place)
            if level.root.tag in ("graph", "pivot") and node.get("type") and not node.get("invisible"):
                self._stored(model, name, place, f"the {level.root.tag!s} view")
            if node.tag == "groupby" and name in model.fields and model.fields[name].type not in ("", "many2one"):
                message = f"<groupby> needs a Many2one, and {name} is none."
                self.exam.error("field-not-relational", place, message, "Group with default_group_by instead.")
            searches = level.root.tag == "search" and not {"filter_domain", "invisible"} & set(node.attrib)
            if searches and name in model.fields and not model.fields[name].searchable:
                message = f"{name} is computed and not stored, so the search view offers a search that cannot work."
                self.exam.warning("field-unsearchable", place, message, "Give the field store=True or a search method.")
        elif node.tag == "calendar":
            for attribute in filter(node.get, DATE_ATTRIBUTES):
                self._field(model, node.attrib[attribute].partition(".")[0], place, attribute)
        elif node.tag == "filter" and node.get("date"):
            self._field(model, node.attrib["date"], place, "the filter")
        elif node.tag == "label" and (target := node.get("for")) and target not in level.names:
            message = f"The label is for {target!r}, which is not in the view."
            self.exam.error("label-target", place, message, "Add that field, or name one that is shown.")

    def _open_to_all(self, node: Element, field: Field, place: Place) -> None:
        """Every user opens contacts, and the form fails for one who may not read the lines that it shows."""
        subject = self.exam.subject
        is_limited = field.args.get("groups") or any(each.get("groups") for each in (node, *node.iterancestors()))
        if field.type not in ("one2many", "many2many") or is_limited or not field.stored:
            return
        comodel = subject.scope.models.get(field.comodel)
        # The module may give one of its groups to every user.
        if (
            comodel
            and comodel.addon == subject.name
            and not subject.obstacle("data")
            and not subject.mentions["implied_by_ids"]
        ):
            readers = {row.group for row in subject.scope.access(comodel.name) if row.read}
            if (
                readers
                and readers.isdisjoint(("", "base.group_user"))
                and "base.group_user" not in subject.addon.data["ids"]
            ):
                message = f"A user who may not read {comodel.name} can no longer open any contact."
                self.exam.error("access-missing", place, message, f'Add groups="{min(readers)}" to the field.')

    def _field(
        self, model: Model, name: str, place: Place, use: str, rename: Callable[[str], Fix] | None = None
    ) -> None:
        # An override of fields_get may offer views more fields than the model has.
        if name not in model.fields and not any(
            "fields_get" in each["members"] and addon not in self.exam.subject.index.core
            for addon, each in model.layers
        ):
            self.exam.unknown_field(model, name, place, use, rename=rename)

    def _attribute(self, node: Element, name: str, text: str, level: Level, place: Place) -> None:
        if name in ("default_order", "default_group_by") and node is level.root:
            for each in re.findall(r"(?:^|,)\s*(\w+)", text):
                self._stored(level.model, each, place, name)
        elif name.startswith("t-") and level.root.tag == "kanban":
            self._card(text, level, place)
        is_domain = name in ("domain", "filter_domain") and node.tag in ("field", "filter")
        if not (is_domain or name in (*MODIFIERS, "context") or name.startswith("decoration-")):
            return
        if text.strip().lower() in ("", "true", "false"):
            return
        tree = parse_expression(f"({text})" if is_domain else text)
        if tree is None or (name == "context" and not isinstance(tree, ast.Dict)):
            kind = "dictionary" if name == "context" else "expression"
            self.exam.error("expression-syntax", place, f"{name}={text!r} is no Python {kind}.", "Correct the syntax.")
            return
        if name != "filter_domain":
            self._values(tree, level, place, name)
        if is_domain:
            self._domain(node, name, tree, level.model, place)
        elif name == "context" and isinstance(tree, ast.Dict):
            for key, value in zip(tree.keys, tree.values, strict=True):
                if getattr(key, "value", None) == "group_by" and isinstance(value, ast.Constant):
                    self._stored(level.model, str(value.value).partition(":")[0], place, "group_by")

    def _stored(self, model: Model, name: str, place: Place, use: str) -> None:
        """The database can sort and group only by what it holds."""
        self._field(model, name, place, use)
        field = model.fields.get(name)
        own_sql = any(each["members"].keys() & OWN_GROUPING for _, each in model.layers if each["name"] != "base")
        if field and field.args.get("compute") and not field.stored and "**" not in field.args and not own_sql:
            message = f"{name} is computed and not stored, so {use} cannot use it."
            self.exam.error("field-unsearchable", place, message, "Give the field store=True.")

    def _card(self, text: str, level: Level, place: Place) -> None:
        """A card's `record` has only the fields that its view lists."""
        for name in re.findall(r"(?<![\w.])record\.(\w+)\.(?:raw_)?value", text):
            if name not in level.model.fields:
                self._field(level.model, name, place, "the card")
            elif name != "id" and name not in level.mentioned and not re.search(rf"record\.{name}\b(?!\.)", text):
                message = f"The card uses record.{name}, but the view does not load that field."
                self.exam.error("kanban-field", place, message, f'Add <field name="{name}"/> to the view.')

    def _domain(self, node: Element, name: str, tree: ast.expr, model: Model, place: Place) -> None:
        searched: Model | None = model
        if node.tag == "field" and name == "domain":
            field = model.fields.get(node.get("name", ""))
            searched = self.exam.subject.scope.models.get(field.comodel) if field else None
            if field and field.type and "2" not in field.type:
                message = f"{field.name} is not relational, so it takes no domain."
                self.exam.error("field-not-relational", place, message, "Remove the domain.")
        if searched:
            check_domain(self.exam, searched, tree, place, f"the {name}")

    def _values(self, tree: ast.AST, level: Level, place: Place, use: str) -> None:
        """The names in an expression are fields of the record, or of `parent`."""
        ignored = {
            *self.exam.subject.index.constant("tools/view_validation.py", "IGNORED_IN_EXPRESSION"),
            "true",
            "false",
            "parent",
        }
        for node in ast.walk(tree):
            match node:
                case ast.Attribute(value=ast.Name(id="parent"), attr=name) if level.parent and name != "parent":
                    self._field(level.parent.model, name, place, use)
                case ast.Compare(left=ast.Name(id=name), comparators=[value]) if name in level.model.fields:
                    for each in getattr(value, "elts", [value] if isinstance(node.ops[0], ast.Eq | ast.NotEq) else []):
                        self.exam.choice(level.model.fields[name], getattr(each, "value", None), place, use, "warning")
                case ast.Name(id=name) if name not in ignored and name not in level.model.fields:
                    if not any(each.get("id") == name for each in level.root.iter("field")):
                        self._field(level.model, name, place, use)
