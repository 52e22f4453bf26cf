"""Check a QWeb template as Odoo does when it renders it: its directives, and the fields in its expressions."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from lxml import etree

from teliti_verifiers.index import Model
from teliti_verifiers.index.files import Element, parse_expression
from teliti_verifiers.index.records import INTERPOLATION
from teliti_verifiers.stages.arch import Locate
from teliti_verifiers.stages.code.snippets import check_expression
from teliti_verifiers.stages.examination import Examination, Place

EXPRESSIONS = re.compile(r"t-(if|elif|foreach|value|esc|out|raw|field|options|att)|t-(att|options)-.+")
FORMATS = re.compile(r"t-attf-.+|t-valuef(\.translate)?|t-call")
PLACEHOLDER = re.compile(r"#\{(.+?)\}|\{\{(.+?)\}\}")
NO_FIELD_ON = ("t", "table", "tbody", "thead", "tfoot", "tr", "td", "li", "ul", "ol", "dl", "dt", "dd")
LOOP_SUFFIXES = ("", "_all", "_size", "_index", "_value", "_first", "_last", "_odd", "_even", "_parity")


@dataclass(frozen=True)
class Values:
    """What a template is rendered with."""

    models: dict[str, Model | None]
    known: frozenset[str] | None = None
    """Every name that is set, or None where the caller may set any."""
    guarded: bool = False
    """Whether the module has put a t-if around this."""


def directive_fault(node: Element, name: str) -> tuple[str, str] | None:
    """What both Odoo's server and its web client refuse, and the hint."""
    previous = next(node.itersiblings(etree.Element, preceding=True), None)
    if name in ("t-else", "t-elif"):
        if previous is None or not {"t-if", "t-elif"} & set(previous.attrib):
            return f"{name} does not follow a t-if.", "Put it directly after the element with t-if or t-elif."
        if (previous.tail or "").strip():
            return f"There is text between t-if and {name}.", "Move the text into one of the two."
    elif name == "t-foreach" and not node.get("t-as"):
        return "t-foreach has no t-as.", 'Name the item: t-as="line".'
    return None


class Renderer:
    """`called` gives the arch of a template that is worth following a t-call into."""

    def __init__(self, exam: Examination, locate: Locate, called: Callable[[str], Element | None]) -> None:
        self.exam, self.locate, self._called = exam, locate, called
        self._rendered: set[object] = set()

    def render(self, arch: Element, values: Values, depth: int = 0) -> None:
        key = arch, frozenset(item for item in values.models.items() if item[1]), values.known is None
        if depth > 8 or key in self._rendered:
            return
        self._rendered.add(key)
        if values.known is not None:
            values = replace(values, known=values.known.union(_names_set_in(arch)))
        self._node(arch, values, depth)

    def expression(self, text: str, place: Place | None, values: Values) -> Model | None:
        """Without a `place` the text is another addon's, and only its model is wanted."""
        tree = parse_expression(f"({INTERPOLATION.sub('0', text)}\n)") if text.strip() else None
        if place is None:
            return check_expression(self.exam.aside(), tree, Place("", 1), values.models, None) if tree else None
        if tree is None and text.strip():
            hint = "Write Python: and, or, not, ==, and `a if test else b`."
            self.exam.error("expression-syntax", place, f"{text!r} is no Python expression.", hint)
        return check_expression(self.exam, tree, place, values.models, values.known, values.guarded) if tree else None

    def _node(self, node: Element, values: Values, depth: int) -> None:
        if "t-foreach" in node.attrib:
            items = self.expression(node.attrib["t-foreach"], self.locate(node, "t-foreach"), values)
            # The item outlives its loop.
            if values.models.get(item := node.get("t-as", ""), items) is not items:
                values.models[item] = None
            values = replace(values, models={**values.models, item: items})
        outer = values
        test = next((name for name in ("t-if", "t-elif", "t-else") if name in node.attrib), "")
        if test:
            values = _under(node.attrib[test], values, is_own=bool(self.locate(node, test)), is_called=depth > 0)
            outer = replace(values, guarded=outer.guarded)
        for name, text in node.items():
            if name.startswith("t-") and name != "t-value" and (place := self.locate(node, name)):
                self._directive(node, name, place)
                if FORMATS.fullmatch(name):
                    for first, second in PLACEHOLDER.findall(text):
                        self.expression(first or second, place, values)
                elif EXPRESSIONS.fullmatch(name) and name != "t-foreach":
                    self.expression(text, place, outer if name == test else values)
        if name := node.get("t-set", ""):
            model = self.expression(node.get("t-value", ""), self.locate(node, "t-value"), values)
            # Which branch set it last is not known.
            outer.models[name] = model if outer.models.get(name, model) is model else None
        elif "t-value" in node.attrib and (place := self.locate(node, "t-value")):
            self.exam.error("qweb-directive", place, "t-value has no t-set.", "Add t-set, or show it with t-out.")
        if "t-call" in node.attrib:
            values = replace(values, models={**values.models, **dict.fromkeys(set(node.attrib) & set(values.models))})
        for child in node.iterchildren(etree.Element):
            self._node(child, values, depth)
        if (called := self._called(node.get("t-call", ""))) is not None:
            self.render(called, values, depth + 1)

    def _directive(self, node: Element, name: str, place: Place) -> None:
        tag, fault = etree.QName(node).localname, directive_fault(node, name)
        if name == "t-as" and "t-foreach" not in node.attrib:
            fault = "t-as has no t-foreach.", "Put both on one element."
        elif name == "t-call" and tag != "t":
            fault = f"t-call cannot be on a <{tag}>.", f'Put <t t-call="..."/> inside the <{tag}>.'
        elif name == "t-field" and tag in NO_FIELD_ON:
            fault = f"t-field cannot be on a <{tag}>.", "Put it on a <span>."
        elif name == "t-field" and "." not in node.attrib[name]:
            fault = "t-field needs a record and a field.", 'Write t-field="record.field", or use t-out.'
        elif name == "t-raw":
            self.exam.warning("deprecated", place, "t-raw is deprecated.", "Use t-out, with Markup for safe HTML.")
        if fault:
            self.exam.error("qweb-directive", place, *fault)


def _under(test: str, values: Values, is_own: bool, is_called: bool) -> Values:
    """A test of a name shows that it may be missing, and a test of `_name` that records may be of another model.

    So does a caller's flag, in a template that is called.
    """
    is_flag = is_called and re.fullmatch(r"(not )?\w+", test.strip())
    tested = re.findall(r"(?<![\w.])\w+\b(?![.(])", test)
    return Values(
        {} if is_flag or re.search(r"\._name\b", test) else values.models,
        None if values.known is None else values.known.union(tested),
        values.guarded or is_own,
    )


def _names_set_in(arch: Element) -> Iterator[str]:
    for node in arch.iter(etree.Element):
        yield node.get("t-set", "")
        if item := node.get("t-as"):
            yield from (item + suffix for suffix in LOOP_SUFFIXES)
        if "t-call" in node.attrib:
            yield from (name.partition(".")[0] for name, _ in node.items())
