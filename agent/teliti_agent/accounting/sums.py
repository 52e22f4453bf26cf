"""Turn a sum in words into an expression for the calculator."""

import re

from teliti_agent.accounting.amounts import find_numbers
from teliti_agent.accounting.records import Line
from teliti_agent.language import Language

_OPERATORS = {
    "*": r"[x×*@]|(?:di)?kali(?:kan)?|times|multiplied|(?<=^ )(?:dari|of)",
    "/": r"[/÷]|(?<=^ ):|(?:di)?bagi|divided",
    "+": r"\+|(?:di)?tambah(?:kan)?|plus",
    "-": r"[-−]|(?:di)?kurang(?:i|in)?|minus|less",
}
# With one of these in front, the sum may not run from left to right: "subtract 5 from 20".
_VERB_FIRST = re.compile(r"subtract|take|kurang|bagi|divide|selisih|difference|rata|average|persen|percent", re.I)


def expression(text: str, language: Language) -> str | None:
    """None unless exactly one operator stands between each two numbers."""
    numbers = find_numbers(text, language)
    if len(numbers) < 2 or _VERB_FIRST.search(text, 0, numbers[0].start):
        return None
    parts = ["(" * text.count("(", 0, numbers[0].start)]
    for number, following in zip(numbers, [*numbers[1:], None], strict=True):
        gap = text[number.end : following.start if following else None]
        signs = [s for s, words in _OPERATORS.items() if re.search(rf"(?<![a-z])(?:{words})(?![a-z])", gap, re.I)]
        if len(number.readings) != 1 or number.rough or len(signs) != bool(following):
            return None
        if re.match(" (?:dari|of)", gap, re.I) and not number.percent:
            return None
        parts += [f"{abs(number.readings[0]).normalize():f}" + "%" * number.percent + ")" * gap.count(")")]
        parts += [f" {sign} " + "(" * gap.count("(") for sign in signs]
    return "".join(parts)


def continued(result: str, text: str, language: Language) -> str | None:
    """ "Divided by 4", after a sum that came to `result`."""
    rest = None if re.search(r"\b(?:dari|from|into)\b", text, re.I) else expression(f"1 {text}", language)
    return rest and f"({result}){rest[1:]}"


def takes_away(text: str) -> bool:
    """Whether the text may subtract or divide, so that its amounts cannot simply be added up."""
    return bool(_VERB_FIRST.search(text) or re.search(r"minus|less|sisa|left|split|\d ?[-/:÷] ?\d", text, re.I))


def term(line: Line) -> str:
    factors = [f"{line.quantity.normalize():f}"] * (line.quantity != 1) + [f"{line.price.normalize():f}"]
    return " * ".join(factors + [f"{(100 - line.discount).normalize():f}%"] * bool(line.discount))
