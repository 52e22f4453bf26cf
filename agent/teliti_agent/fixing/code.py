"""Small edits of Python that keep the rest of the file as it is written."""

import ast
from collections.abc import Iterable

from teliti_agent.fixing.site import first_line
from teliti_verifiers.findings import Edit
from teliti_verifiers.index.classes import last_name
from teliti_verifiers.sources import PythonSource
from teliti_verifiers.sources.python import Node


def replace(source: PythonSource, node: Node, text: str) -> list[Edit]:
    return source.edit(*source.span(node), text)


def quoted(source: PythonSource, text: str) -> str:
    """A plain name, in the quotes that the file prefers."""
    return f'"{text}"' if source.content.count(b'"') >= source.content.count(b"'") else f"'{text}'"


def indent_of(source: PythonSource, node: Node) -> str:
    return source.indent(source.span(node)[0])


def line_before(source: PythonSource, node: ast.stmt, text: str) -> list[Edit]:
    start = source.starts[first_line(node) - 1]
    return source.edit(start, start, f"{indent_of(source, node)}{text}\n")


def line_after(source: PythonSource, node: ast.stmt, text: str, indent: str | None = None) -> list[Edit]:
    line = (indent_of(source, node) if indent is None else indent) + text
    if (last := node.end_lineno or 1) == len(source.lines):
        return source.append_line(line)
    return source.edit(source.starts[last], source.starts[last], f"{line}\n")


def remove(source: PythonSource, node: Node) -> list[Edit]:
    return source.remove(*source.span(node))


def set_keywords(source: PythonSource, call: ast.Call, **values: str) -> list[Edit]:
    given = {word.arg: word.value for word in call.keywords}
    edits = [edit for name in values if name in given for edit in replace(source, given[name], values[name])]
    new = [f"{name}={value}" for name, value in values.items() if name not in given]
    arguments: list[Node] = [*call.args, *call.keywords]
    if not arguments:
        return source.edit(end := source.span(call)[1] - 1, end, ", ".join(new))
    last = max(arguments, key=source.span)
    start, end = source.span(last)
    starts_line = not source.content[source.starts[last.lineno - 1] : start].strip()
    gap = f",\n{indent_of(source, last)}" if starts_line else ", "
    return edits + (source.edit(end, end, "".join(gap + each for each in new)) if new else [])


def remove_item(source: PythonSource, items: Iterable[Node], item: Node) -> list[Edit]:
    """An argument, or an item of a list, with its comma."""
    ordered = sorted(items, key=source.span)
    position, (start, end) = ordered.index(item), source.span(item)
    if source.content.startswith(b",", end) and (whole := source.remove(start, end + 1))[0].end > end + 1:
        return whole
    if position:
        return source.edit(source.span(ordered[position - 1])[1], end, "")
    return source.edit(start, source.span(ordered[1])[0] if len(ordered) > 1 else end, "")


def indented(source: PythonSource, statements: list[ast.stmt], step: str) -> list[Edit]:
    """Nothing if a string spans lines, since its value would change."""
    nodes = (node for each in statements for node in ast.walk(each) if isinstance(node, ast.Constant | ast.JoinedStr))
    if any(node.lineno != node.end_lineno and source.written(node).endswith(('"""', "'''")) for node in nodes):
        return []
    lines = range(first_line(statements[0]) - 1, statements[-1].end_lineno or 0)
    starts = (source.starts[line] for line in lines if source.lines[line].strip())
    return [edit for start in starts for edit in source.edit(start, start, step)]


def step_of(source: PythonSource, function: ast.FunctionDef) -> str:
    """One level of indentation. Empty for a function on one line."""
    return indent_of(source, function.body[0]).removeprefix(indent_of(source, function))


def body_of(function: ast.FunctionDef) -> list[ast.stmt]:
    return function.body[1:] if ast.get_docstring(function) is not None else function.body


def decorator(function: ast.FunctionDef | None, name: str) -> ast.expr | None:
    decorators = function.decorator_list if function else ()
    return next((each for each in decorators if last_name(getattr(each, "func", each)) == name), None)


def strings(node: ast.AST | None) -> list[str]:
    nodes = ast.walk(node) if node else ()
    return [each.value for each in nodes if isinstance(each, ast.Constant) and isinstance(each.value, str)]


def names(node: ast.AST, name: str = "") -> list[ast.Name]:
    return [each for each in ast.walk(node) if isinstance(each, ast.Name) and name in ("", each.id)]


def words_read(function: ast.FunctionDef) -> list[str]:
    """The attributes that its body reads, and the steps of any path that it has as a string."""
    nodes = [node for statement in body_of(function) for node in ast.walk(statement)]
    attributes = [node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)]
    paths = (text for statement in body_of(function) for text in strings(statement) if " " not in text)
    return list(dict.fromkeys([*attributes, *(step for path in paths for step in path.split("."))]))


def unused_name(function: ast.FunctionDef, name: str) -> str:
    taken = {each.id for each in names(function)} | {each.arg for each in function.args.args}
    while name in taken:
        name += "_"
    return name
