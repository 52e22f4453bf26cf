"""A Python file's habits, and edits of its calls, lists and classes that follow them."""

import ast
import re
from collections.abc import Sequence
from functools import cached_property

from teliti_verifiers.findings import Edit
from teliti_verifiers.index.classes import POSITIONAL, last_name, statements
from teliti_verifiers.sources import PythonSource

WIDTH = 88
Bracketed = ast.Call | ast.List | ast.Tuple
Item = ast.expr | ast.keyword


class Code(PythonSource):
    @cached_property
    def _quote(self) -> str:
        texts = (n for n in ast.walk(self.tree) if isinstance(n, ast.Constant) and isinstance(n.value, str))
        openings = [self.content[self.span(node)[0] :][:3] for node in texts]
        marks = [opening[:1] for opening in openings if opening not in (b'"""', b"'''")]
        return "'" if marks.count(b"'") > marks.count(b'"') else '"'

    @cached_property
    def step(self) -> str:
        classes = (node for node in self.tree.body if isinstance(node, ast.ClassDef))
        return next((self.indent(self.span(node.body[-1])[0]) for node in classes), "") or "    "

    @cached_property
    def _width(self) -> int:
        return max([WIDTH, *(len(line.rstrip()) for line in self.lines if b"fields." in line and b"#" not in line)])

    @cached_property
    def declarations(self) -> list[ast.Call]:
        calls = (node for node in ast.walk(self.tree) if isinstance(node, ast.Call))
        return [call for call in calls if re.match(r"fields\.[A-Z]\w+$", ast.unparse(call.func))]

    def literal(self, value: object) -> str:
        if isinstance(value, tuple):
            return f"({', '.join(map(self.literal, value))})"
        written = repr(value)
        is_plain = isinstance(value, str) and not set(value) & {"'", '"'}
        return f"{self._quote}{written[1:-1]}{self._quote}" if is_plain else written

    def is_positional(self, argument: str) -> bool:
        """Whether most of the file's fields give this argument without its name."""
        given = [found for call in self.declarations if (found := self.argument(call, argument))]
        return sum(not isinstance(each, ast.keyword) for each in given) * 2 > len(given)

    def argument(self, call: ast.Call, name: str) -> Item | None:
        positional: dict[str | None, Item] = dict(zip(signature(last_name(call.func)), call.args, strict=False))
        return (positional | {word.arg: word for word in call.keywords}).get(name)

    def class_at(self, line: int) -> ast.ClassDef:
        return next(n for n in statements(self.tree.body) if isinstance(n, ast.ClassDef) and n.lineno == line)

    def call(self, head: str, arguments: Sequence[str | list[str]], indent: str, name: str = "") -> str:
        """On one line if it fits, or else an argument to a line. A list is the argument `name`, or has none."""
        inner = indent + self.step
        flat = [each if isinstance(each, str) else f"{name}[{', '.join(each)}]" for each in arguments]
        if len(line := f"{indent}{head}({', '.join(flat)})") <= self._width:
            return line.lstrip()
        for position, each in enumerate(arguments):
            if isinstance(each, list) and len(f"{inner}{flat[position]},") > self._width:
                flat[position] = f"{name}[\n" + "".join(f"{inner}{self.step}{item},\n" for item in each) + f"{inner}]"
        return f"{head}(\n" + "".join(f"{inner}{each},\n" for each in flat) + f"{indent})"

    def set_argument(self, call: ast.Call, name: str, value: str) -> list[Edit]:
        if found := self.argument(call, name):
            return self.edit(*self.span(found.value if isinstance(found, ast.keyword) else found), value)
        start, end = self.span(call)
        if call.lineno == call.end_lineno and len(f"{self.line(call.lineno)}, {name}={value}") > self._width:
            arguments = [*map(self.written, _items(call)), f"{name}={value}"]
            if all(self._is_bare(item) for item in _items(call)):
                inner = self.indent(start) + self.step
                lines = "".join(f"{inner}{each},\n" for each in arguments)
                return self.edit(self.span(call.func)[1], end, f"(\n{lines}{self.indent(start)})")
        return self.insert(call, f"{name}={value}")

    def insert(self, holder: Bracketed, text: str, before: Item | None = None) -> list[Edit]:
        """As the last item or before another, on a line of its own if the items have theirs."""
        items, closing = _items(holder), self.span(holder)[1] - 1
        if not items:
            return self.edit(closing, closing, text)
        start = self.span(before or items[-1])[0]
        leads = not self.content[self.starts[self.line_at(start) - 1] : start].strip()
        gap = f"\n{self.indent(start)}" if leads else " "
        if before:
            return self.edit(start, start, f"{text},{gap}")
        end, has_comma = self._end(items[-1], closing)
        if leads and self.line_at(closing) > self.line_at(end - 1):
            # A comment at the end of the line stays with its item.
            below = self.starts[self.line_at(end - 1)]
            comma = [] if has_comma else self.edit(end, end, ",")
            return [*comma, *self.edit(below, below, f"{gap[1:]}{text}{',' * has_comma}\n")]
        return self.edit(end, end, f"{gap}{text}," if has_comma else f",{gap}{text}")

    def remove_argument(self, call: ast.Call, word: ast.keyword) -> list[Edit]:
        items, start = _items(call), self.span(word)[0]
        end, has_comma = self._end(word, self.span(call)[1] - 1)
        if has_comma or word is items[0]:
            spaces = re.compile(rb" *").match(self.content, end)
            assert spaces
            alone = self.remove(start, end)
            return alone if alone[0][1:3] != (start, end) else self.edit(start, spaces.end(), "")
        comma = self._end(items[-2], start)[0] - 1
        return self.edit(start, end, "") if b"#" in self.content[comma:start] else self.edit(comma, end, "")

    def add_statement(self, after: ast.stmt, text: str, apart: bool) -> list[Edit]:
        """Below a statement and its comment, after a blank line if it is to stand `apart`."""
        end = self.starts[after.end_lineno or 0]
        gap = "\n" * (not self.content.endswith(b"\n", 0, end)) + "\n" * apart
        return self.edit(end, end, f"{gap}{self.indent(self.span(after)[0])}{text}\n")

    def importing(self, name: str) -> list[Edit]:
        imports = (node for node in self.tree.body if isinstance(node, ast.ImportFrom))
        return (
            [] if any(each.name == name for node in imports for each in node.names) else self.add_import("odoo", name)
        )

    def _is_bare(self, item: Item) -> bool:
        return not self.content[: self.span(item)[0]].rstrip().endswith(b"((") and not isinstance(item, ast.Lambda)

    def _end(self, item: Item, limit: int) -> tuple[int, bool]:
        """Where an item ends, with its own brackets and its comma, and whether it has a comma."""
        rest = re.compile(rb"(?:(?:\s|#[^\n]*\n)*+\))*(?P<comma>(?:\s|#[^\n]*\n)*+,)?")
        found = rest.match(self.content, self.span(item)[1], limit)
        assert found
        return found.end(), bool(found["comma"])


def signature(field_class: str) -> tuple[str, ...]:
    return POSITIONAL.get(field_class, ("string",))


def _items(holder: Bracketed) -> list[Item]:
    items: list[Item] = [*holder.args, *holder.keywords] if isinstance(holder, ast.Call) else [*holder.elts]
    return sorted(items, key=lambda item: (item.lineno, item.col_offset))
