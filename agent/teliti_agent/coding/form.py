"""One of Odoo's forms, as its user sees it: the fields, tabs and sections that new fields can be placed by."""

import ast
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from lxml import etree

from teliti_agent.coding.spec import Place
from teliti_verifiers.index import Index, Scope, View
from teliti_verifiers.index.files import Element

# Odoo's default form for users is a pop-up. This is the one that Settings opens.
_MAIN_FORMS = {"res.users": "base.view_users_form"}
_ROWS = ("h1", "h2", "h3", "h4", "h5", "span", "strong")


def main_form(scope: Scope, model: str) -> View | None:
    return scope.views.get(_MAIN_FORMS.get(model, "")) or scope.views.default(model, "form")


def home_addon(index: Index, model: str) -> str:
    """The addon that gives a model its form, or else the one that defines it."""
    addon = index.models[model].addon
    view = main_form(index.scope([addon]), model) or main_form(index.everything, model)
    return addon if not view or view.addon in index.scope([addon]).addons else view.addon


class Form:
    def __init__(self, scope: Scope, model: str, document: str | None = None) -> None:
        view = main_form(scope, model)
        if not view:
            raise LookupError(model)
        self.scope, self.view, self.model = scope, view, scope.models[model]
        self.arch = scope.views.arch(view.id)
        self._known = {"move_type": document} if document else {}

    @cached_property
    def fields(self) -> list[Element]:
        return self._shown("field[not(ancestor::header or ancestor::button or ancestor::div[@name='button_box'])]")

    @cached_property
    def tabs(self) -> list[Element]:
        return self._shown("page[@string]")

    @cached_property
    def sections(self) -> list[Element]:
        return self._shown("group[@string or @name]")

    def labels(self, node: Element) -> list[str]:
        """What a field is called here, and then what it is called elsewhere."""
        name = node.get("name", "")
        field = self.model.fields.get(name)
        written = self.arch.xpath("//label[@for=$name][not(ancestor::field)]/@string", name=node.get("id", name))
        return list(
            filter(None, dict.fromkeys([node.get("string"), *map(str, written), field.label if field else None]))
        )

    def locate(self, place: Place) -> str | None:
        """An XPath to the node that the new fields go beside or into, or None if the place is not on this form."""
        tabs = [tab for tab in self.tabs if tab.get("string") == place.tab]
        sections = [group for group in self.sections if place.section in (group.get("string"), group.get("name"))]
        anchor = place.after or place.before
        if anchor and place.new_tab:
            nodes = [tab for tab in self.tabs if tab.get("string") == anchor]
        elif anchor:
            nodes = [node for node in self.fields if node.get("name") == anchor]
        elif place.section or place.tab:
            nodes = sections if place.section else tabs
        else:
            nodes = self.arch.xpath("(sheet|.)/notebook") or self.arch.xpath("sheet") or [self.arch]
        for wanted, holders in (place.tab, tabs), (place.section, sections):
            nodes = [node for node in nodes if not wanted or {node, *node.iterancestors()} & set(holders)]
        if not nodes:
            return None
        node = nodes[0]
        if node.tag != "field":
            return self.path_to(node)
        cell = cell_of(node, bool(place.new_section))
        path = self.path_to(node) + "/.." * [node, *node.iterancestors()].index(cell)
        if place.before and _is_label(label := next(cell.itersiblings(etree.Element, preceding=True), None)):
            assert label is not None
            while _is_label(earlier := next(label.itersiblings(etree.Element, preceding=True), None)):
                assert earlier is not None
                label = earlier
            path += f"/preceding-sibling::*[{list(cell.itersiblings(etree.Element, preceding=True)).index(label) + 1}]"
        return path

    def _shown(self, test: str) -> list[Element]:
        """Matching nodes that are not always hidden. Those that most users see come first."""
        doubts = {}
        for node in self.arch.xpath(f"//{test}[not(ancestor::field)]"):
            chain = [node, *node.iterancestors()]
            hidden = [self._truth(each.get("invisible") or "0") for each in chain]
            if True not in hidden:
                doubts[node] = hidden.count(None) + 2 * sum(bool(each.get("groups")) for each in chain)
        return sorted(doubts, key=doubts.__getitem__)

    def _truth(self, expression: str | ast.expr) -> bool | None:
        """The value of a view's condition, or None where that depends on the record."""
        match ast.parse(expression.strip(), mode="eval").body if isinstance(expression, str) else expression:
            case ast.Constant(value):
                return bool(value)
            case ast.UnaryOp(ast.Not(), operand):
                return None if (truth := self._truth(operand)) is None else not truth
            case ast.BoolOp(operator, operands):
                truths, decisive = [self._truth(operand) for operand in operands], isinstance(operator, ast.Or)
                return decisive if decisive in truths else None if None in truths else not decisive
            case ast.Compare(ast.Name(name), [operator], [values]) if name in self._known:
                found = any(isinstance(n, ast.Constant) and n.value == self._known[name] for n in ast.walk(values))
                return found == isinstance(operator, ast.In | ast.Eq)
        return None

    def path_to(self, node: Element) -> str:
        """The plainest XPath whose first match is this node. Odoo forbids selecting by `string`."""
        return next(path for path in self._paths(node) if self.arch.xpath(path)[:1] == [node])

    def _paths(self, node: Element) -> Iterator[str]:
        def step(each: Element) -> str:
            key = next((key for key in ("name", "id") if each.get(key, "").isidentifier()), None)
            return f"//{each.tag!s}[@{key}='{each.get(key)}']" if key else ""

        if own := step(node):
            yield own
            yield from (step(ancestor) + own for ancestor in node.iterancestors() if step(ancestor))
            yield f"({own})[{self.arch.xpath(own).index(node) + 1}]"
        yield self.arch.getroottree().getpath(node)


def holds_fields(node: Element | None) -> bool:
    """Whether Odoo gives a label to each field put directly in this node."""
    return node is not None and node.tag == "group" and node.find("group") is None


def cell_of(field: Element, whole_group: bool) -> Element:
    """The block that a field is laid out in. Fields put inside it would lose their labels."""
    chain = [field, *field.iterancestors()]
    for node, parent in pairwise(chain):
        if parent.tag == "group":
            return parent if whole_group else node
    for node, parent in pairwise(chain):
        classes = set(parent.get("class", "").split())
        in_a_row = parent.tag in _ROWS or (classes & {"o_row", "d-flex"} and "flex-column" not in classes)
        if not in_a_row:
            return node
    return field


def _is_label(node: Element | None) -> bool:
    return node is not None and (node.tag == "label" or "o_td_label" in node.get("class", "").split())
