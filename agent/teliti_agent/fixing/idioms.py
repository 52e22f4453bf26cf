"""Recognise what an older Odoo wrote in a fixed way, so that the guard knows it again in its new form."""

import ast

from teliti_agent.fixing import code

_PLAIN_CALLS = {"self._search", "self.search", "expression.AND", "AND", "list"}


def constraint_triples(value: ast.expr) -> list[tuple[ast.Constant, ast.expr, ast.expr]]:
    """The name, SQL and message of each of `_sql_constraints`. Empty unless all of them are written out."""
    items, triples = getattr(value, "elts", ()), []
    for item in items:
        match item:
            case ast.Tuple([ast.Constant(str()) as name, sql, message]):
                triples.append((name, sql, message))
    return triples if len(triples) == len(items) else []


def searched_fields(member: ast.AST) -> list[str]:
    """Those of `_rec_names_search`, or of a `_name_search` that does no more than look in any one of some fields."""
    match member:
        case ast.Assign([ast.Name("_rec_names_search")], value):
            return code.strings(value)
        case ast.FunctionDef("_name_search", ast.arguments(args=[_, ast.arg(text), ast.arg(rest), *_])):
            nodes = [node for statement in code.body_of(member) for node in ast.walk(statement)]
            domains = [node for node in nodes if isinstance(node, ast.List) and _any_of(node, text)]
            if len(domains) == 1 and any(getattr(node, "id", "") == rest for node in nodes):
                inside = set(ast.walk(domains[0]))
                if all(_only_passes_on(node, text) for node in nodes if node not in inside):
                    return _any_of(domains[0], text)
    return []


def _any_of(domain: ast.List, text: str) -> list[str]:
    half, fields = len(domain.elts) // 2, []
    for leaf in domain.elts[half:]:
        match leaf:
            case ast.Tuple([ast.Constant(str(field)), ast.Name("operator") | ast.Constant("ilike"), ast.Name(value)]):
                fields += [field] * (value == text)
    is_any = len(fields) == half + 1 and all(getattr(each, "value", "") == "|" for each in domain.elts[:half])
    return fields if is_any else []


def _only_passes_on(node: ast.AST, text: str) -> bool:
    match node:
        case ast.Call(function):
            return ast.unparse(function) in _PLAIN_CALLS
        case ast.Attribute(attr=name):
            return name in ("_search", "search", "AND", "ids")
        case ast.If(test) | ast.IfExp(test):
            return ast.unparse(test) == text or ast.unparse(test).endswith(" is None")
        case ast.Assign([target]) | ast.AugAssign(target):
            return isinstance(target, ast.Name) and target.id not in (text, "operator", "limit")
        case ast.Constant(value):
            return value is None
    return isinstance(node, ast.Return) or not isinstance(node, ast.stmt)
