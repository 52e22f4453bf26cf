"""`@3` names a message, and `@ 250rb` a price."""

import re
from collections.abc import Iterator

from teliti_agent.accounting.amounts import find_numbers
from teliti_agent.accounting.doubts import LEAST_RUPIAH
from teliti_agent.language import Language, say

_POINTER = re.compile(r"(?<![\w@])@([0-9]{1,5})(?!\w|[.,][0-9])")
_AFTER_A_COUNT = re.compile(r"(?<![@\d])\d+(?: ?[^\W\d]+){0,4} ?$")
_LEADS_TO_ONE = re.compile(
    r"\b(?:di|ke|dari|dr|pada|untuk|utk|seperti|spt|dengan|dgn|dan|in|on|of|to|from|for|like|as|and) $", re.IGNORECASE
)


def named_numbers(text: str, last: int) -> list[int]:
    """The messages that a text names. `last` is the number of the message before it."""
    return list(dict.fromkeys(int(match[1]) for match in _pointers(text, last)))


def without_pointers(text: str, last: int, language: Language) -> str:
    """With "that" for each, so that no message's number is read as an amount."""
    for match in reversed(list(_pointers(text, last))):
        text = text[: match.start()] + say(language, "that", "itu") + text[match.end() :]
    return text


def _pointers(text: str, last: int) -> Iterator[re.Match[str]]:
    priced = {number.start for number in find_numbers(text, "id") if number.is_money or number.scale or number.percent}
    for match in _POINTER.finditer(text):
        before = text[: match.start()][-80:]
        counted = _AFTER_A_COUNT.search(before) and not _LEADS_TO_ONE.search(before)
        if match.start(1) not in priced and not counted and int(match[1]) <= max(last, LEAST_RUPIAH - 1):
            yield match
