"""Edits of a Python file, at the offsets that its parser gives."""

import ast
import re
import warnings
from codecs import BOM_UTF8
from functools import cached_property
from typing import Protocol

from teliti_verifiers.findings import Edit
from teliti_verifiers.index.classes import assignments, statements
from teliti_verifiers.sources.text import Source


class Node(Protocol):
    """A node of `ast` or of astroid."""

    @property
    def lineno(self) -> int: ...
    @property
    def col_offset(self) -> int: ...
    @property
    def end_lineno(self) -> int | None: ...
    @property
    def end_col_offset(self) -> int | None: ...


class PythonSource(Source):
    @cached_property
    def tree(self) -> ast.Module:
        """Empty unless the file is UTF-8, which is what the parser's offsets count."""
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.content.decode("utf-8-sig"))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return ast.Module([], [])

    def span(self, node: Node) -> tuple[int, int]:
        if not self.tree.body:
            return 0, 0

        def offset(line: int, column: int) -> int:
            return self.starts[line - 1] + column + len(BOM_UTF8) * (line == 1 and self.content.startswith(BOM_UTF8))

        return offset(node.lineno, node.col_offset), offset(node.end_lineno or 1, node.end_col_offset or 0)

    def written(self, node: Node) -> str:
        return self.content[slice(*self.span(node))].decode()

    def in_node(self, node: Node, pattern: str, text: str) -> list[Edit]:
        return self.substitute(*self.span(node), pattern, text)

    def rename_attribute(self, node: Node, old: str, new: str) -> list[Edit]:
        end = self.span(node)[1]
        # Before Python 3.12, offsets inside a formatted string can be wrong.
        return self.edit(end - len(old), end, new) if self.content.endswith(f".{old}".encode(), 0, end) else []

    def remove_decorator(self, node: Node) -> list[Edit]:
        start, end = self.span(node)
        return self.remove(start - 1, end) if self.content.endswith(b"@", 0, start) else []

    def rename_word(self, old: str, new: str) -> list[Edit]:
        """Every use of an imported name, and the import."""
        uses = [node for node in ast.walk(self.tree) if isinstance(node, ast.Name | ast.alias)]
        named = [node for node in uses if (node.id if isinstance(node, ast.Name) else node.name) == old]
        return [edit for node in named for edit in self.in_node(node, rf"\b{old}\b", new)[:1]]

    def add_import(self, module: str, name: str) -> list[Edit]:
        """Join an import from that module if there is one, or else follow the imports at the top."""
        last: ast.stmt | None = None
        for node in self.tree.body:
            if isinstance(node, ast.ImportFrom) and (node.module, node.level) == (module, 0):
                end = self.span(node.names[-1])[1]
                return self.edit(end, end, f", {name}") if node.names[-1].name != "*" else []
            if isinstance(node, ast.Import | ast.ImportFrom):
                last = node
            elif last or not isinstance(node, ast.Expr):
                break
        if not last or (last.end_lineno or 0) >= len(self.lines):
            return []
        start = self.starts[last.end_lineno or 0]
        return self.edit(start, start, f"from {module} import {name}\n")

    @cached_property
    def _class_values(self) -> dict[tuple[int, str], ast.expr]:
        classes = (node for node in statements(self.tree.body) if isinstance(node, ast.ClassDef))
        return {(line, name): value for node in classes for name, value, line in assignments(node.body)}

    def rename_argument(self, line: int, field: str, old: str, new: str, value: str = "") -> list[Edit]:
        """In the declaration of a field. With a `value`, the argument's value is replaced too."""
        words = {word.arg: word for word in getattr(self._class_values.get((line, field)), "keywords", ())}
        if old not in words or new in words:
            return []
        start, end = self.span(words[old])
        return self.edit(start, end, f"{new}={value}") if value else self.edit(start, start + len(old), new)

    def constraints_as_attributes(self, line: int, taken: frozenset[str]) -> list[Edit]:
        """Turn `_sql_constraints` into `models.Constraint`s, which get the same names in the database."""
        value = self._class_values.get((line, "_sql_constraints"))
        if not isinstance(value, ast.List) or not re.search(rb"(?m)^from odoo import .*\bmodels\b", self.content):
            return []
        start, end = self.starts[line - 1], self.span(value)[1]
        indent, declarations = self.indent(start), {}
        step = "\t" if "\t" in indent else "    "
        for triple in value.elts:
            match triple:
                case ast.Tuple(elts=[ast.Constant(value=str(name)), *rest]) if len(rest) == 2:
                    arguments = "".join(f"{indent}{step}{self.written(each)},\n" for each in rest)
                    declarations[f"_{name}"] = f"{indent}_{name} = models.Constraint(\n{arguments}{indent})"
        text = "\n".join(declarations.values())
        usable = all(name.isidentifier() and name[1] != "_" and name not in taken for name in declarations)
        keeps_comments = text.count("#") == self.content.count(b"#", start, end)
        is_alone = self.content.startswith(f"{indent}_sql_constraints".encode(), start)
        whole = usable and keeps_comments and is_alone and len(declarations) == len(value.elts)
        return self.edit(start, end, text) if whole else []
