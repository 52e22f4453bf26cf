"""Check the fields that a domain searches on."""

import ast
import re

from teliti_verifiers.index import Model
from teliti_verifiers.stages.examination import Examination, Place

OPERATORS = re.compile(r"[<>]=?|[=!]=|=\??|<>|(not )?(in|any!?|=?i?like)|(child|parent)_of", re.IGNORECASE)


def check_domain(
    exam: Examination,
    model: Model,
    domain: ast.expr,
    place: Place,
    use: str,
    *,
    searched: bool = True,
    whole: bool = True,
) -> None:
    """Only the parts that are written out are checked. One that is not `whole` may leave an operator open."""
    match domain:
        case ast.IfExp(body=first, orelse=second) | ast.BinOp(left=first, right=second):
            parts = [first, second]
        case ast.BoolOp(values=parts):
            pass
        case ast.List(elts=terms) | ast.Tuple(elts=terms):
            start = len(exam.findings)
            for term in terms:
                _term(exam, model, term, place, use, searched)
            if whole and len(exam.findings) == start and _lacks_operands(terms):
                message = f"An operator in {use} lacks a condition."
                exam.error("domain-syntax", place, message, "Follow each '|' and '&' with two conditions.")
            return
        case _:
            return
    for part in parts:
        check_domain(exam, model, part, place, use, searched=searched, whole=False)


def _lacks_operands(terms: list[ast.expr]) -> bool:
    available = 0
    for term in reversed(terms):
        if not isinstance(term, ast.Constant | ast.Tuple | ast.List):
            return False
        needed = {"&": 2, "|": 2, "!": 1}.get(str(term.value), 0) if isinstance(term, ast.Constant) else 0
        if available < needed:
            return True
        available += 1 - needed
    return False


def _term(exam: Examination, model: Model, term: ast.expr, place: Place, use: str, searched: bool) -> None:
    match term:
        case (
            ast.Tuple(elts=[ast.Constant(value=str(path)), operator, value])
            | ast.List(elts=[ast.Constant(value=str(path)), operator, value])
        ):
            field = None if path.startswith("parent.") else exam.path(model, path, place, use, searched=searched)
            if not isinstance(operator, ast.Constant):
                return
            sign = str(operator.value)
            if not OPERATORS.fullmatch(sign):
                message = f"{operator.value!r} in {use} is no operator."
                exam.error("domain-syntax", place, message, "Use =, !=, <, >, in, not in, ilike, any or child_of.")
            elif (current := {"<>": "!=", "==": "="}.get(sign, sign.lower())) != sign:
                exam.warning("deprecated", place, f"The operator {sign!r} is deprecated.", f"Write {current!r}.")
            elif field and sign in ("any", "not any") and (comodel := exam.subject.scope.models.get(field.comodel)):
                check_domain(exam, comodel, value, place, use, searched=searched)
            elif field and sign in ("=", "!=", "in", "not in") and not field.args.get("search"):
                for each in getattr(value, "elts", [value]):
                    exam.choice(field, getattr(each, "value", None), place, use, "warning")
        case ast.Tuple(elts=parts) | ast.List(elts=parts) if len(parts) != 3:
            _malformed(exam, term, place, use)
        case ast.Constant(value=str(text)) if text not in ("&", "|", "!"):
            _malformed(exam, term, place, use)


def _malformed(exam: Examination, term: ast.expr, place: Place, use: str) -> None:
    if exam.first(place, use):
        message = f"{ast.unparse(term)} in {use} is not a condition."
        exam.error("domain-syntax", place, message, "Write a list of triples: [('field', 'operator', value)].")
