"""Turn the `attrs` and `states` of a view before Odoo 17 into the Python expressions that replace them."""

import ast

from teliti_verifiers.index import Model
from teliti_verifiers.index.files import Element, parse_expression

MODIFIERS = ("invisible", "column_invisible", "readonly", "required")
COMPARISONS = {"=": "==", "==": "==", "!=": "!=", "<>": "!=", **{each: each for each in ("<", "<=", ">", ">=")}}


class Unconvertible(Exception):
    """Its meaning is not certain, so it is left to the developer."""


def as_expressions(node: Element, model: Model) -> dict[str, str]:
    """The attributes that say the same, or none. Those that the node has already are joined in."""
    try:
        found = _attrs(node.get("attrs", "{}"), model)
        if states := [state.strip() for state in node.get("states", "").split(",") if state.strip()]:
            if "invisible" in found:
                raise Unconvertible  # Odoo joined the two in a way that few authors meant.
            found["invisible"] = f"state != {states[0]!r}" if len(states) == 1 else f"state not in {states!r}"
    except (Unconvertible, RecursionError):
        return {}
    for name in found:
        if (old := node.get(name, "0").strip()) not in ("0", "False", "false", ""):
            found[name] = old if old in ("1", "True") else f"({old}) or ({found[name]})"
    return found


def _attrs(text: str, model: Model) -> dict[str, str]:
    tree = parse_expression(text)
    if not isinstance(tree, ast.Dict):
        raise Unconvertible
    found = {}
    for key, domain in zip(tree.keys, tree.values, strict=True):
        if not isinstance(key, ast.Constant) or key.value not in MODIFIERS:
            raise Unconvertible
        found[str(key.value)] = _domain(domain, model)
    return found


def _domain(domain: ast.expr, model: Model) -> str:
    if isinstance(domain, ast.Constant):
        return str(bool(domain.value))
    if not isinstance(domain, ast.List) or not domain.elts:
        raise Unconvertible
    stack: list[ast.expr] = []
    for term in reversed(domain.elts):
        match term:
            case ast.Constant(value="!") if stack:
                stack.append(ast.UnaryOp(ast.Not(), stack.pop()))
            case ast.Constant(value="&" | "|" as sign) if len(stack) > 1:
                stack.append(_joined(ast.And() if sign == "&" else ast.Or(), [stack.pop(), stack.pop()]))
            case _:
                stack.append(parse_expression(_condition(term, model)) or ast.Constant(None))
    return ast.unparse(_joined(ast.And(), stack[::-1]) if len(stack) > 1 else stack[0])


def _joined(operator: ast.boolop, parts: list[ast.expr]) -> ast.expr:
    flat = (
        each.values if isinstance(each, ast.BoolOp) and type(each.op) is type(operator) else [each] for each in parts
    )
    return ast.BoolOp(operator, [value for values in flat for value in values])


def _condition(term: ast.expr, model: Model) -> str:
    try:
        name, operator, value = ast.literal_eval(term)
    except (ValueError, TypeError) as error:
        raise Unconvertible from error
    if not isinstance(name, str) or not name.removeprefix("parent.").isidentifier() or not isinstance(operator, str):
        raise Unconvertible
    if COMPARISONS.get(operator) in ("==", "!=") and (value is None or isinstance(value, bool) or value == []):
        return name if bool(value) == (COMPARISONS[operator] == "==") else f"not {name}"
    if name in model.fields and model.fields[name].type in ("one2many", "many2many"):
        raise Unconvertible
    if operator in COMPARISONS and isinstance(value, str | int | float):
        return f"{name} {COMPARISONS[operator]} {value!r}"
    if operator in ("in", "not in"):
        return f"{name} {operator} {list(value) if isinstance(value, list | tuple) else [value]!r}"
    raise Unconvertible
