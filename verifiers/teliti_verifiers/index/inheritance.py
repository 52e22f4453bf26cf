"""Apply an inheriting view to its parent's arch, by Odoo's rules."""

import copy
import re
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from teliti_verifiers.index.files import Element

POSITIONS = ("inside", "after", "before", "replace", "attributes")
EXPRESSIONS = ("readonly", "required", "invisible", "column_invisible", "t-if", "t-elif")


@dataclass(eq=False)
class Mismatch(Exception):
    """A spec that cannot be applied."""

    rule: str
    spec: Element
    message: str
    hint: str = ""
    arch: Element | None = None
    """The arch as the spec met it. Only a trace's first mismatch keeps it."""


@dataclass
class Trace:
    """What happened while specs were applied."""

    mismatches: list[Mismatch] = field(default_factory=list)
    changes: dict[tuple[Element, str], Element] = field(default_factory=dict)
    """The `<attribute>` that set each attribute of a node."""


def _hasclass(context: Any, *classes: str) -> bool:
    return set(context.context_node.get("class", "").split()).issuperset(classes)


def locate(arch: Element, spec: Element) -> Element | None:
    """The first node that an `<xpath>`, or an element used as a locator, matches. Raises `Mismatch`."""
    if spec.tag != "xpath":
        wanted = ["name"] if spec.tag == "field" else [name for name in spec.attrib if name != "position"]
        return next(
            (node for node in arch.iter(str(spec.tag)) if all(node.get(n) == spec.get(n) for n in wanted)), None
        )
    expression = spec.get("expr")
    if expression is None:
        raise Mismatch("xpath-syntax", spec, "The <xpath> has no expr.", 'Add expr="...".')
    try:
        # Odoo has put a number in place of each %(xml_id)d by now, which needs no quotes.
        quoted = re.sub(r"=\s*(%\([\w.]+\)d)", r"='\1'", expression)
        found = etree.ETXPath(quoted, extensions={(None, "hasclass"): _hasclass})(arch)
    except (etree.XPathError, TypeError) as error:
        hint = "Check its brackets, quotes and function names."
        raise Mismatch("xpath-syntax", spec, f"{expression!r} is not valid XPath: {error}.", hint) from error
    if found and not (isinstance(found, list) and etree.iselement(found[0])):
        raise Mismatch("xpath-syntax", spec, f"{expression!r} selects no element.", "Select a node, not a value.")
    return found[0] if found else None


def apply(arch: Element, specs: Element, trace: Trace | None = None) -> Element:
    """Change `arch` and return its root, which may be new. `specs` is used up, and what fails is passed over."""
    queue, trace = deque([specs]), trace or Trace()
    while queue:
        spec = queue.popleft()
        if spec.tag == "data":
            queue.extend(spec.iterchildren(etree.Element))
            continue
        try:
            arch = _apply(arch, spec, trace)
        except Mismatch as mismatch:
            mismatch.arch = copy.deepcopy(arch) if not trace.mismatches else None
            trace.mismatches.append(mismatch)
    return arch


def _require(arch: Element, spec: Element) -> Element:
    node = locate(arch, spec)
    if node is None:
        attributes = "".join(f' {name}="{value}"' for name, value in spec.items() if name != "position")
        locator = spec.get("expr") if spec.tag == "xpath" else f"<{spec.tag!s}{attributes}>"
        raise Mismatch("xpath-no-match", spec, f"{locator} matches nothing in the parent view.")
    return node


def _apply(arch: Element, spec: Element, trace: Trace) -> Element:
    node = _require(arch, spec)
    position, mode, parent = spec.get("position", "inside"), spec.get("mode", "outer"), node.getparent()
    if position not in POSITIONS:
        hint = f"Use one of {', '.join(POSITIONS)}."
        raise Mismatch("xpath-position", spec, f"There is no position {position!r}.", hint)
    if position == "attributes":
        for change in spec.iter("attribute"):
            _set_attribute(node, change)
            trace.changes[node, change.attrib["name"]] = change
        return arch
    if position == "replace" and mode not in ("inner", "outer"):
        raise Mismatch("xpath-position", spec, f"There is no mode {mode!r}.", "Use inner or outer.")
    replaces_node = position == "replace" and mode == "outer"
    if replaces_node:
        for placeholder in [each for each in spec.iterdescendants() if each.text == "$0"]:
            placeholder.text = None
            placeholder.append(copy.deepcopy(node))
    if parent is None and replaces_node and len(spec):
        root = copy.deepcopy(spec[0])
        if name := node.get("t-name"):
            root.set("t-name", name)
        return root
    if parent is None and (replaces_node or position in ("before", "after")):
        raise Mismatch("xpath-position", spec, "A view needs exactly one root.", 'Use position="inside".')

    old_children, marker = list(node), etree.Element("marker")
    if position == "after":
        node.addnext(marker)
    elif position == "before" or replaces_node:
        node.addprevious(marker)
    else:
        node.append(marker)
    try:
        for child in list(spec):
            if child.get("position") == "move":
                child = _moved(arch, child, marker)
                old_children = [each for each in old_children if each is not child]
            marker.addprevious(child)
    finally:
        _remove(marker)
    if position == "replace":
        for replaced in [node] if replaces_node else old_children:
            _remove(replaced)
    return arch


def _moved(arch: Element, spec: Element, destination: Element) -> Element:
    node = _require(arch, spec)
    if len(spec) or node in destination.iterancestors():
        raise Mismatch("xpath-position", spec, "A moved node can have no children here, and cannot move into itself.")
    return node


def _remove(node: Element) -> None:
    if (parent := node.getparent()) is not None:
        parent.remove(node)


def _set_attribute(node: Element, change: Element) -> None:
    name, add, remove = change.get("name", ""), change.get("add", ""), change.get("remove", "")
    unknown = [
        key
        for key in change.attrib
        if key not in ("name", "add", "remove", "separator") and not key.startswith("data-oe-")
    ]
    if unknown or not name or ((add or remove) and change.text):
        hint = "Give it a name, and either text or add, remove and separator."
        raise Mismatch("xpath-attribute", change, "Odoo cannot apply this <attribute>.", hint)
    value, separator = change.text or "", change.get("separator", ",")
    if (add or remove) and (name in EXPRESSIONS or name.startswith("decoration-")):
        value, separator = node.get(name, ""), separator.strip()
        if separator not in ("and", "or"):
            message = f"{name} is a Python expression, so its separator must be `and` or `or`."
            raise Mismatch("xpath-attribute", change, message, 'Add separator="or" or separator="and".')
        if remove:
            terms = (f"({remove})", remove)
            joined = [each for term in terms for each in (f"{term} {separator} ", f" {separator} {term}")]
            value = "" if value in terms else value.replace(next((j for j in joined if j in value), ""), "", 1)
        if add:
            value = f"({value}) {separator} ({add})" if value else add
    elif add or remove:
        old, added, removed = (
            [part.strip() for part in text.split(separator if separator.strip() else None) if part.strip()]
            for text in (node.get(name, ""), add, remove)
        )
        value = separator.join([*(part for part in old if part not in removed), *added])
    try:
        if value:
            node.set(name, value)
        else:
            node.attrib.pop(name, "")
    except ValueError as error:
        raise Mismatch("xpath-attribute", change, f"{name!r} cannot be the name of an attribute.") from error
