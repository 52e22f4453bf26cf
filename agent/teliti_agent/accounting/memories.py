"""What the company's memories are made of, and when its bills teach one."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from teliti_agent.accounting.names import words_of
from teliti_agent.accounting.records import Match, Record
from teliti_agent.accounting.reports import Report

Side = Literal["sale", "purchase"]

LONGEST_NAME = 100
LATEST_BILLS, FEWEST_BILLS, CLEAR_SHARE = 5, 2, 0.75

_ARTICLES = ("the", "si", "akun", "account", "perkiraan")
_BOUGHT = ("expense", "asset_current", "asset_non_current", "asset_prepayments", "asset_fixed")


class Recalled(Match):
    """A match that memory gave, which the answer already says."""


class Memory(Record):
    id: int
    fact: str
    origin: str = ""
    obstacle: str = ""


class Memories(Report):
    """`memories` has the newest of `count`, which are about what the other fields name."""

    kind: Literal["memories"] = "memories"
    format: Literal[1] = 1
    count: int
    memories: tuple[Memory, ...]
    partner_id: int | None = None
    account_id: int | None = None


def name_key(text: str) -> str:
    """Equal for the ways of typing one name: in any case, with any punctuation, with or without an article."""
    words = words_of(text)
    while len(words) > 1 and words[0] in _ARTICLES:
        del words[0]
    return "".join(words)


def can_be_a_name(text: str) -> bool:
    """Digits alone would be taken for an amount or a code."""
    key = name_key(text)
    return len(key) > 1 and len(text) <= LONGEST_NAME and any(character.isalpha() for character in key)


def side_of(account_type: str) -> Side | None:
    """Whether an account of this type belongs on the lines of invoices, or of bills."""
    if account_type.startswith("income"):
        return "sale"
    return "purchase" if account_type.startswith(_BOUGHT) else None


def usual_account(bills: Sequence[int | None]) -> tuple[int, int] | None:
    """The account that a vendor's latest bills agree on, and how many do. None stands for a bill that shows none."""
    for account, count in Counter(filter(None, bills)).most_common(1):
        if count >= max(FEWEST_BILLS, CLEAR_SHARE * len(bills)):
            return account, count
    return None
