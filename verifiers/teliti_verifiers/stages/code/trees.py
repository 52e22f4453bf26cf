"""A file's code as astroid's tree, and what its nodes say without any inference."""

import ast
from collections.abc import Iterator

from astroid import MANAGER, nodes
from astroid.nodes import NodeNG
from astroid.rebuilder import TreeRebuilder


def build(tree: ast.Module, name: str = "", is_package: bool = False) -> nodes.Module:
    module = TreeRebuilder(MANAGER).visit_module(tree, name, name, is_package)
    for node in module.nodes_of_class(nodes.ImportFrom):
        for imported, alias in node.names:
            if imported != "*":
                node.scope().set_local(alias or imported, node)
    return module


def scopes(node: NodeNG) -> Iterator[nodes.LocalsDictNodeNG]:
    """The scopes that a name can come from. The body of a function does not see its class."""
    inside_function = False
    for parent in node.node_ancestors():
        if isinstance(parent, nodes.LocalsDictNodeNG) and not (inside_function and isinstance(parent, nodes.ClassDef)):
            yield parent
        inside_function |= isinstance(parent, nodes.FunctionDef) and node.is_statement
        node = parent


def called_name(node: NodeNG) -> str:
    """`route` for `route`, `http.route` and `http.route(...)`."""
    node = node.func if isinstance(node, nodes.Call) else node
    return node.attrname if isinstance(node, nodes.Attribute) else node.name if isinstance(node, nodes.Name) else ""


def decorators(function: nodes.FunctionDef) -> dict[str, NodeNG]:
    return {called_name(each): each for each in (function.decorators.nodes if function.decorators else ())}


def argument(call: nodes.Call, position: int | None, keyword: str) -> NodeNG | None:
    if position is not None and position < len(call.args):
        return None if any(isinstance(each, nodes.Starred) for each in call.args) else call.args[position]
    return next((each.value for each in call.keywords if each.arg == keyword), None)


def is_super(node: NodeNG) -> bool:
    return isinstance(node, nodes.Call) and isinstance(node.func, nodes.Name) and node.func.name == "super"


def is_under_version_test(node: NodeNG) -> bool:
    """Such code may be there for another series of Odoo."""
    tests = (each.test for each in node.node_ancestors() if isinstance(each, nodes.If | nodes.IfExp))
    sides = (
        side
        for test in tests
        if isinstance(test, nodes.Compare)
        for side in (test.left, getattr(test.left, "value", None))
    )
    return any(called_name(side) in ("version_info", "major_version", "serie", "series") for side in sides)
