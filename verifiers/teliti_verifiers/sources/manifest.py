"""Lines and edits of a manifest."""

import ast
import os
from functools import cached_property

from teliti_verifiers.findings import Edit
from teliti_verifiers.sources.python import PythonSource


class ManifestSource(PythonSource):
    @cached_property
    def _strings(self) -> dict[object, int]:
        constants = [node for node in ast.walk(self.tree) if isinstance(node, ast.Constant)]
        return {node.value: node.lineno for node in reversed(constants)}

    def line_of(self, text: str) -> int:
        return self._strings.get(text, 1)

    def _value(self, key: str) -> ast.expr | None:
        match self.tree.body:
            case [ast.Expr(value=ast.Dict(keys=keys, values=values))]:
                return {getattr(each, "value", None): value for each, value in zip(keys, values, strict=True)}.get(key)
        return None

    def _items(self, key: str) -> list[ast.Constant]:
        value = self._value(key)
        return [each for each in value.elts if isinstance(each, ast.Constant)] if isinstance(value, ast.List) else []

    def _quoted(self, text: str) -> str:
        plain = text.isprintable() and not set(text) & set("\\\"'")
        return f'"{text}"' if plain and self.content.count(b'"') > self.content.count(b"'") else repr(text)

    def in_value(self, key: str, pattern: str, text: str) -> list[Edit]:
        value = self._value(key)
        return self.in_node(value, pattern, text) if value else []

    def add(self, key: str, item: str, before: str = "") -> list[Edit]:
        """Put a string in a list, on a line of its own if the others are."""
        value, items, text = self._value(key), self._items(key), self._quoted(item)
        if not isinstance(value, ast.List):
            return []
        if not items:
            return self.edit(start := self.span(value)[0] + 1, start, text)
        anchor = self._item(key, before) or items[-1]
        start, end = self.span(anchor)
        gap = f"\n{self.indent(start)}" if anchor.lineno > value.lineno else " "
        if self._item(key, before):
            return self.edit(start, start, f"{text},{gap}")
        if gap != " " and self.content.startswith(b",", end) and (value.end_lineno or 0) > anchor.lineno:
            # A comment at the end of the line stays with its item.
            return self.edit(start := self.starts[anchor.lineno], start, f"{gap[1:]}{text},\n")
        return self.edit(end, end, f",{gap}{text}")

    def move(self, key: str, item: str, before: str) -> list[Edit]:
        moved, anchor = self._item(key, item), self._item(key, before)
        if not moved or not anchor or self.span(moved) < self.span(anchor):
            return []
        items = self._items(key)
        previous = items[items.index(moved) - 1]
        start, end = self.span(moved)
        if self.line(moved.lineno).strip().partition("#")[0].strip() == f"{self.written(moved)}," and (
            self.line(anchor.lineno).lstrip().startswith(self.written(anchor))
        ):
            target = self.starts[anchor.lineno - 1]
            line = self.edit(target, target, self.lines[moved.lineno - 1].decode())
            return [*line, *self.edit(self.starts[moved.lineno - 1], self.starts[moved.lineno], "")]
        if b"#" in self.content[self.span(previous)[1] : start]:
            return []
        return [*self.add(key, str(moved.value), before), *self.edit(self.span(previous)[1], end, "")]

    def _item(self, key: str, file: str) -> ast.Constant | None:
        return next((each for each in self._items(key) if file and os.path.normpath(str(each.value)) == file), None)
