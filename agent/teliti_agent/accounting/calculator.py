"""Plain sums in Decimal: + - * / ( ) and percent."""

import re
from collections import deque
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import NamedTuple

from teliti_agent.language import Language, say
from teliti_agent.rules import Refusal

LONGEST_EXPRESSION = 500
DEEPEST = 20
LARGEST_RESULT = Decimal(10**18)
_PLACES = Decimal("1e-10")
_TOKEN = re.compile(r"[0-9]+(?:\.[0-9]+)?|\S")


class _Value(NamedTuple):
    number: Decimal
    is_percent: bool = False


class _Unreadable(Exception):
    pass


def calculate(expression: str, language: Language = "en") -> Decimal:
    """As on a desk calculator, `200 + 10%` is 220. The result has at most ten decimals."""
    if len(expression) > LONGEST_EXPRESSION:
        most = LONGEST_EXPRESSION
        raise Refusal(say(language, f"A sum may have {most} characters.", f"Hitungan paling panjang {most} karakter."))
    with localcontext(prec=60):
        try:
            result = _whole(deque(_TOKEN.findall(expression)))
        except _Unreadable:
            raise Refusal(
                say(
                    language,
                    "I cannot read that sum. Use digits, a point for decimals, and + - * / ( ) %.",
                    "Hitungan itu tidak terbaca. Pakai angka, titik untuk desimal, dan + - * / ( ) %.",
                )
            ) from None
        except ZeroDivisionError:
            raise Refusal(say(language, "That divides by zero.", "Hitungan itu membagi dengan nol.")) from None
        if abs(result) >= LARGEST_RESULT:
            raise Refusal(say(language, "The result is too large.", "Hasilnya terlalu besar."))
        return Decimal(f"{(result.quantize(_PLACES, ROUND_HALF_UP) + 0).normalize():f}")


def _whole(tokens: deque[str]) -> Decimal:
    value = _sum(tokens, 0)
    if tokens:
        raise _Unreadable
    return value.number


def _take(tokens: deque[str], *wanted: str) -> str | None:
    return tokens.popleft() if tokens and tokens[0] in wanted else None


def _sum(tokens: deque[str], depth: int) -> _Value:
    left = _product(tokens, depth)
    while operator := _take(tokens, "+", "-"):
        right = _product(tokens, depth)
        change = left.number * right.number if right.is_percent and not left.is_percent else right.number
        left = _Value(left.number + (change if operator == "+" else -change), left.is_percent and right.is_percent)
    return left


def _product(tokens: deque[str], depth: int) -> _Value:
    left = _factor(tokens, depth)
    while operator := _take(tokens, "*", "/"):
        right = _factor(tokens, depth).number
        if operator == "/" and not right:
            raise ZeroDivisionError
        left = _Value(left.number * right if operator == "*" else left.number / right)
    return left


def _factor(tokens: deque[str], depth: int) -> _Value:
    if depth > DEEPEST or not tokens:
        raise _Unreadable
    if sign := _take(tokens, "+", "-"):
        value = _factor(tokens, depth + 1)
        return value._replace(number=-value.number) if sign == "-" else value
    if _take(tokens, "("):
        value = _sum(tokens, depth + 1)
        if not _take(tokens, ")"):
            raise _Unreadable
    elif tokens[0][0] in "0123456789":
        value = _Value(Decimal(tokens.popleft()))
    else:
        raise _Unreadable
    return _Value(value.number / 100, True) if _take(tokens, "%") else value
