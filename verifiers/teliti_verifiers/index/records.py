"""The records of a data file, in one shape whether they were written as XML, its shorthands or CSV."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from teliti_verifiers.index.files import Element, Fault, Unreadable, parse_expression, read_csv, read_xml

ROOTS = ("odoo", "data", "openerp")
SHORTHANDS = {"menuitem": "ir.ui.menu", "template": "ir.ui.view", "asset": "ir.asset"}
INTERPOLATION = re.compile(r"(?<!%)%\(([^()]*?)\)[ds]")


def qualified(xml_id: str, addon: str) -> str:
    return xml_id if "." in xml_id or not xml_id else f"{addon}.{xml_id}"


@dataclass
class Value:
    line: int
    text: str = ""
    refs: list[str] = field(default_factory=list)
    """The XML ids that it names, each with its addon."""
    expression: str | None = None
    element: Element | None = None

    @property
    def flag(self) -> bool:
        return (self.expression or self.text).strip().lower() not in ("0", "false", "off", "no", "")


@dataclass
class Record:
    addon: str
    id: str
    model: str
    file: str
    line: int
    values: dict[str, Value]
    element: Element | None = None
    """None for a row of a CSV file."""

    @property
    def tag(self) -> str:
        return "row" if self.element is None else str(self.element.tag)

    def text(self, name: str) -> str:
        return self.values[name].text.strip() if name in self.values else ""

    def refs(self, name: str) -> list[str]:
        return self.values[name].refs if name in self.values else []

    def ref(self, name: str) -> str:
        return next(iter(self.refs(name)), "")


class DataFile:
    """A file of the manifest's `data` or `demo`. If it cannot be read, it has a `fault` and no records."""

    def __init__(self, folder: Path, name: str, demo: bool = False) -> None:
        self.name, self.demo, self._addon = name, demo, folder.name
        self.root: Element | None = None
        self.rows: list[tuple[int, list[str]]] = []
        self.fault: Fault | None = None
        try:
            if name.lower().endswith(".xml"):
                self.root = read_xml(folder, name)
            elif name.lower().endswith(".csv"):
                self.rows = read_csv(folder, name)
        except Unreadable as error:
            self.fault = error.fault

    @property
    def csv_model(self) -> str:
        return Path(self.name).stem.split("-")[0]

    @cached_property
    def records(self) -> list[Record]:
        """In load order. `<function>` and `<delete>` are among them, for the ids that they use."""
        return list(self._rows() if self.root is None else self._elements(self.root))

    def _rows(self) -> Iterator[Record]:
        for line, row in self.rows[1:]:
            values = {}
            for column, cell in zip(self.rows[0][1], row, strict=False):
                name, *path = re.split("[/:]", column)
                ids = cell.split(",") if path == ["id"] else []
                if "@" not in column:
                    values[name] = Value(line, cell, [self._id(each.strip()) for each in ids if each.strip()])
            xml_id = values.pop("id", Value(line)).text
            yield Record(self._addon, self._id(xml_id), self.csv_model, self.name, line, values)

    def _elements(self, parent: Element) -> Iterator[Record]:
        for node in parent:
            if node.tag in ROOTS:
                yield from self._elements(node)
            elif node.tag in ("record", "function", "delete", *SHORTHANDS):
                yield self._record(node)
                if node.tag == "menuitem":
                    yield from self._elements(node)
                elif node.tag == "record":
                    for child in node.iterfind("field[record]"):
                        yield from self._elements(child)

    def _record(self, node: Element) -> Record:
        line, tag = node.sourceline or 1, str(node.tag)
        xml_id = node.get("id") or node.get("t-name", "")
        values: dict[str, Value] = {}
        if tag in ("menuitem", "template"):
            values = {
                name: Value(line, node.attrib[name]) for name in ("name", "priority", "active") if name in node.attrib
            }
            for attribute, name in (("parent", "parent_id"), ("action", "action"), ("inherit_id", "inherit_id")):
                if node.get(attribute):
                    values[name] = Value(line, refs=[self._id(node.attrib[attribute])])
            if groups := node.get("groups"):
                names = ((group if tag == "menuitem" else group.strip()).lstrip("-") for group in groups.split(","))
                values["group_ids"] = Value(line, groups, [self._id(name) for name in names if name])
            outer = node.getparent()
            if outer is not None and outer.tag == "menuitem":
                values["parent_id"] = Value(line, refs=[self._id(outer.get("id", ""))])
        if tag == "template":
            values["type"], values["arch"] = Value(line, "qweb"), Value(line, element=node)
            if node.get("primary") == "True":
                values["mode"] = Value(line, "primary")
        elif tag == "function":
            values = {str(place): self._value(part) for place, part in enumerate(node.iter("function", "value"))}
        else:
            named = ((child.get("name", ""), child) for child in node.iterchildren("field"))
            values |= {name: self._value(child) for name, child in named if "@" not in name}
        return Record(
            self._addon, self._id(xml_id), SHORTHANDS.get(tag) or node.get("model", ""), self.name, line, values, node
        )

    def _value(self, node: Element) -> Value:
        expression = node.get("eval") or node.get("search")
        refs = [node.attrib["ref"]] if node.get("ref") else list(_refs_in(expression or ""))
        return Value(node.sourceline or 1, node.text or "", [self._id(ref) for ref in refs], expression, node)

    def _id(self, xml_id: str) -> str:
        return qualified(xml_id, self._addon)


def _refs_in(expression: str) -> Iterator[str]:
    """The ids that must exist: a `ref` with a second argument, or behind a condition, may find nothing."""
    tree = parse_expression(expression) if "ref" in expression else None
    pending: list[ast.AST] = [tree] if tree else []
    while pending:
        match node := pending.pop(0):
            case ast.Call(func=ast.Name(id="ref"), args=[ast.Constant(value=str(xml_id))], keywords=[]):
                yield xml_id
            case ast.IfExp(test=first) | ast.BoolOp(values=[first, *_]):
                pending.append(first)
            case _:
                pending += ast.iter_child_nodes(node)
