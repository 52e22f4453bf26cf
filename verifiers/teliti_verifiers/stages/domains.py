"""Check the fields that a domain searches on."""

import ast
import re

from teliti_verifiers.index import Model
from teliti_verifiers.stages.examination import Examination, Place

OPERATORS = re.compile(r"[<>]=?|[=!]=|=\??|<>|(not )?(in|any!?|=?i?like)|(child|parent)_of", re.IGNORECASE)


def check_domain(exam: Examination, model: Model, domain: ast.expr, place: Place, use: str) -> None:
    """Only the parts that are written out are checked."""
    match domain:
        case ast.IfExp(body=first, orelse=second) | ast.BinOp(left=first, right=second):
            check_domain(exam, model, first, place, use)
            check_domain(exam, model, second, place, use)
        case ast.BoolOp(values=parts):
            for part in parts:
                check_domain(exam, model, part, place, use)
        case ast.List(elts=terms) | ast.Tuple(elts=terms):
            for term in terms:
                _term(exam, model, term, place, use)


def _term(exam: Examination, model: Model, term: ast.expr, place: Place, use: str) -> None:
    match term:
        case (
            ast.Tuple(elts=[ast.Constant(value=str(path)), operator, value])
            | ast.List(elts=[ast.Constant(value=str(path)), operator, value])
        ):
            field = None if path.startswith("parent.") else exam.path(model, path, place, use, searched=True)
            if isinstance(operator, ast.Constant) and not OPERATORS.fullmatch(str(operator.value)):
                message = f"{operator.value!r} in {use} is no operator."
                exam.error("domain-syntax", place, message, "Use =, !=, <, >, in, not in, ilike, any or child_of.")
            comodel = exam.subject.scope.models.get(field.comodel) if field else None
            if comodel and isinstance(operator, ast.Constant) and operator.value in ("any", "not any"):
                check_domain(exam, comodel, value, place, use)
        case ast.Tuple(elts=parts) | ast.List(elts=parts) if len(parts) != 3:
            _malformed(exam, term, place, use)
        case ast.Constant(value=str(text)) if text not in ("&", "|", "!"):
            _malformed(exam, term, place, use)


def _malformed(exam: Examination, term: ast.expr, place: Place, use: str) -> None:
    if exam.first(place, use):
        message = f"{ast.unparse(term)} in {use} is not a condition."
        exam.error("domain-syntax", place, message, "Write a list of triples: [('field', 'operator', value)].")
