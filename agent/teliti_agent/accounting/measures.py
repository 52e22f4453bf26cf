"""What a count counts and what a price is for, as a second reader of which numbers multiply."""

import re

from teliti_agent.accounting.amounts import Number

PACKS = ("lusin dozen", "kodi", "gros")
# The words on one line name the same measure.
_MEASURES = (
    *PACKS,
    "pcs pc piece buah biji unit potong lembar batang botol bottle sheet",
    "dus kardus karton carton box",
    "rim ream",
    "drum",
    "sak karung sack",
    "gram gr",
    "kg kilo kilogram",
    "kuintal kwintal",
    "ton tonne",
    "liter litre ltr",
    "meter metre mtr",
    "jam hour",
    "hari day",
    "minggu week",
    "bulan bln month",
    "tahun thn year",
)
_NAMES = {word: words for words in _MEASURES for word in words.split()}
# In ASCII, or a dotless i would match as an i and give a word that is not in the table.
_WORD = rf"((?a:{'|'.join(_NAMES)}))(?:e?s|-?nya)?\b"
_PER = r"(?:/ ?|\bper[ -]?|\bse|\btiap |\ban? )"
_COUNTED = re.compile(rf" ?{_WORD}", re.IGNORECASE)
_AFTER = re.compile(rf" ?{_PER}{_WORD}", re.IGNORECASE)
_BEFORE = re.compile(rf"{_PER}{_WORD}(?: harga\w*)?:? ?$", re.IGNORECASE)
_PACK = re.compile(rf"\b(?:se)?(?:{'|'.join(' '.join(PACKS).split())})\b", re.IGNORECASE)


def counted_in(text: str, count: Number) -> str | None:
    """The "kg" of "45kg"."""
    found = _COUNTED.match(text, count.end)
    return found[1].casefold() if found else None


def priced_per(text: str, price: Number) -> str | None:
    """The "kg" of "142rb/kg" or "per kg 142rb"."""
    found = _AFTER.match(text, price.end) or _BEFORE.search(text, max(0, price.start - 40), price.start)
    return found[1].casefold() if found else None


def same(one: str | None, other: str | None) -> bool:
    return bool(one and other and _NAMES[one] == _NAMES[other])


def is_pack(measure: str | None) -> bool:
    return bool(measure and _NAMES[measure] in PACKS)


def names_a_pack(text: str) -> bool:
    return bool(_PACK.search(text))
