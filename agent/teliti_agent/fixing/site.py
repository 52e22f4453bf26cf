"""The place of a finding in a module, and the declarations around it."""

import ast
import re
from functools import cached_property
from typing import TypeVar
from xml.sax.saxutils import escape

from lxml import etree

from teliti_verifiers import Finding, Subject
from teliti_verifiers.findings import Edit
from teliti_verifiers.index import Model
from teliti_verifiers.index.files import Element, Unreadable, read_xml
from teliti_verifiers.index.records import Record
from teliti_verifiers.sources import PythonSource

N = TypeVar("N", bound=ast.AST)
MAX_PLACES = 4


class Site:
    def __init__(self, subject: Subject, finding: Finding) -> None:
        self.subject, self.finding = subject, finding
        self.file, self.line = finding.file, finding.line
        self.text = subject.sources.text(self.file)
        self.python = subject.sources.python(self.file)
        self.markup = subject.sources.markup(self.file)

    @classmethod
    def at_the_top(cls, subject: Subject, file: str) -> "Site":
        """For edits of a file that no finding names."""
        return cls(subject, Finding("", "", "warning", file, 1, ""))

    def around(self, kind: type[N]) -> list[N]:
        """The Python nodes of this kind that take in the line, the innermost first."""
        nodes = ast.walk(self.python.tree) if self.file.endswith(".py") else ()
        found = (node for node in nodes if isinstance(node, kind) and hasattr(node, "lineno"))
        return [node for node in found if first_line(node) <= self.line <= getattr(node, "end_lineno", 0)][::-1]

    @cached_property
    def method(self) -> ast.FunctionDef | None:
        return next(reversed(self.around(ast.FunctionDef)), None)

    @cached_property
    def model(self) -> Model | None:
        """That of the class around the line."""
        lines = {node.lineno for node in self.around(ast.ClassDef)}
        classes = (each for each in self.subject.addon.code["classes"] if each["file"] == self.file)
        return self.subject.scope.models.get(next((each["name"] for each in classes if each["line"] in lines), ""))

    def classes(self, model: str) -> list[tuple[PythonSource, ast.ClassDef]]:
        """The module's own classes for a model."""
        own = (each for each in self.subject.addon.code["classes"] if each["name"] == model)
        places = [(self.subject.sources.python(each["file"]), each["line"]) for each in own]
        nodes = ((source, node, line) for source, line in places for node in ast.walk(source.tree))
        return [
            (source, node) for source, node, line in nodes if isinstance(node, ast.ClassDef) and node.lineno == line
        ]

    def methods(self, model: str) -> dict[str, ast.FunctionDef]:
        members = (node for _, each in self.classes(model) for node in each.body)
        return {node.name: node for node in members if isinstance(node, ast.FunctionDef)}

    def assignment(self, model: str, name: str) -> tuple[PythonSource, ast.Assign] | None:
        for source, each in self.classes(model):
            for node in each.body:
                if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") == name:
                    return source, node
        return None

    @cached_property
    def declaration(self) -> ast.Call | None:
        """The `fields.Char(...)` of the line."""
        return next((node.value for node in self.around(ast.Assign) if isinstance(node.value, ast.Call)), None)

    @cached_property
    def root(self) -> Element | None:
        try:
            return read_xml(self.subject.path, self.file) if self.file.endswith(".xml") else None
        except Unreadable:
            return None

    @cached_property
    def elements(self) -> list[Element]:
        """Those whose start tag is on the line or, failing that, the innermost one around it."""
        nodes = () if self.root is None else self.root.iter(etree.Element)
        tags = [(node, tag) for node in nodes if (tag := self.markup.find(node))]
        begun = [(node, tag) for node, tag in tags if self.text.line_at(tag.start) <= self.line]
        on_line = [node for node, _ in begun if self.line <= (node.sourceline or 0)]
        return on_line or [node for node, tag in begun if self.line <= self.text.line_at(tag.end - 1)][-1:]

    @cached_property
    def records(self) -> list[Record]:
        return [record for file in self.subject.addon.data_files for record in file.records]

    @cached_property
    def record(self) -> Record | None:
        last = max([self.line, *(node.sourceline or 0 for node in self.elements)])
        return next((each for each in reversed(self.records) if each.file == self.file and each.line <= last), None)

    def set_attribute(self, node: Element, name: str, value: str) -> list[Edit]:
        if name in node.attrib:
            return self.markup.replace_attributes(node, [name], {name: value})
        if not (tag := self.markup.find(node)):
            return []
        end = tag.start + len(self.text.content[tag.start : tag.opened].rstrip(b"/> \t\r\n"))
        return self.text.edit(end, end, f' {name}="{escape(value, {chr(34): "&quot;"})}"')

    def set_text(self, node: Element, text: str) -> list[Edit]:
        tag = self.markup.find(node)
        return self.text.edit(tag.opened, tag.closing, escape(text)) if tag and tag.closing < tag.end else []

    def respell(self, old: str, new: str) -> list[list[Edit]]:
        """One draft for each place that the word has here, the finding's line first, and one for all of them."""
        pattern = rf"(?<![\w$]){re.escape(old)}(?!\w)".encode(errors="replace")
        places = [found.span() for found in re.compile(pattern).finditer(self.text.content, *self._extent)]
        places.sort(key=lambda place: abs(self.text.line_at(place[0]) - self.line))
        drafts = [self.text.edit(*place, new) for place in places]
        return drafts[:MAX_PLACES] + [[edit for draft in drafts for edit in draft]] * (len(drafts) > 1)

    @cached_property
    def _extent(self) -> tuple[int, int]:
        first = last = min(self.line, len(self.text.lines))
        for node in self.around(ast.stmt)[:1]:
            body = getattr(node, "body", None)
            first, last = first_line(node), max(first_line(body[0]) - 1, last) if body else node.end_lineno or last
        for element in self.elements:
            if tag := self.markup.find(element):
                end = tag.opened if len(element) else tag.end
                first, last = min(first, self.text.line_at(tag.start)), max(last, self.text.line_at(end - 1))
        return self.text.starts[max(first - 1, 0)], self.text.starts[last]


def first_line(node: ast.AST) -> int:
    """With its decorators."""
    return min(int(getattr(each, "lineno", 1)) for each in [node, *getattr(node, "decorator_list", ())])
