"""Warn of code that may give away more than was meant."""

from contextlib import suppress

from astroid import nodes
from astroid.nodes import NodeNG

from teliti_verifiers.stages.code.files import tree_of
from teliti_verifiers.stages.code.inference import Inference
from teliti_verifiers.stages.code.trees import argument, called_name, decorators
from teliti_verifiers.stages.examination import Examination, Place


def check_exposure(exam: Examination) -> None:
    infer = Inference(exam.subject.scope)
    for file in exam.subject.addon.code["files"]:
        content = exam.subject.sources.text(file).content
        if b"execute" in content or b"route" in content:
            with suppress(RecursionError):  # The ast stage says so.
                for node in tree_of(exam.subject, file).nodes_of_class((nodes.Call, nodes.FunctionDef)):
                    (_query if isinstance(node, nodes.Call) else _route)(exam, infer, node, file)


def _query(exam: Examination, infer: Inference, call: nodes.Call, file: str) -> None:
    on_cursor = called_name(getattr(call.func, "expr", None)) in ("cr", "_cr", "cursor")
    queries = infer.origins(argument(call, 0, "query")) if on_cursor and "execute" in called_name(call) else ()
    if any(_pieced(infer, each) for each in queries):
        message = "This query is built from strings, so a value in it can change the SQL."
        hint = "Pass values as parameters, execute(query, [value]), or build the query with odoo.tools.SQL."
        exam.warning("sql-from-strings", Place(file, call.lineno), message, hint)


def _pieced(infer: Inference, node: NodeNG) -> bool:
    match node:
        case nodes.JoinedStr(values=values):
            parts = [each.value for each in values if isinstance(each, nodes.FormattedValue)]
        case nodes.BinOp(op="%", left=left, right=right):
            parts = [left, *getattr(right, "elts", [right])]
        case nodes.BinOp(op="+", left=left, right=right):
            parts = [left, right]
        case nodes.Call(func=nodes.Attribute(expr=text, attrname="format")) if infer.text(text):
            parts = [*node.args, *(each.value for each in node.keywords)]
        case _:
            return False
    return not all(_is_fixed(infer, part) for part in parts)


def _is_fixed(infer: Inference, node: NodeNG) -> bool:
    """A literal, a number, or a class's own setting such as `self._table`."""
    if isinstance(node, nodes.BinOp | nodes.JoinedStr):
        return not _pieced(infer, node)
    return all(
        isinstance(each, nodes.Const)
        or (isinstance(each, nodes.Attribute) and (each.attrname.startswith("_") or each.attrname == "id"))
        or (isinstance(each, nodes.Call) and (called_name(each) in ("int", "float") or _is_own_part(each)))
        for each in infer.origins(node)
    )


def _is_own_part(call: nodes.Call) -> bool:
    """Reports make their query of `self._select()`, `self._from()` and the like."""
    return called_name(call).startswith("_") and not call.args and not call.keywords


def _route(exam: Examination, infer: Inference, function: nodes.FunctionDef, file: str) -> None:
    route = decorators(function).get("route")
    if not isinstance(route, nodes.Call) or infer.text(argument(route, None, "auth")) not in ("public", "none"):
        return
    if call := next((each for each in function.nodes_of_class(nodes.Call) if called_name(each) == "sudo"), None):
        message = f"Anyone can call {function.name}, and it uses sudo(), which passes over all access rights."
        hint = "Use auth='user', or check a token and return only what a stranger may see."
        exam.warning("public-sudo", Place(file, call.lineno), message, hint)
