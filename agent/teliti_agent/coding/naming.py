"""Labels and technical names, made from the user's own words."""

import keyword
import re
import unicodedata
from collections.abc import Container

# PostgreSQL cuts names at 63 bytes, and a constraint's name holds both the table's and the field's.
LONGEST = 28

_SMALL_WORDS = {"a", "an", "and", "at", "by", "for", "in", "of", "on", "or", "per", "the", "to"}
_SMALL_WORDS |= {"atau", "dan", "dari", "di", "ke", "untuk", "yang"}
_ENDS_IN_NYA = {"hanya", "punya", "tanya", "kenya", "lainnya", "sebelumnya", "berikutnya", "selanjutnya", "penanya"}


def plain(words: str) -> str:
    """The form in which two spellings of a phrase are compared."""
    return " ".join(_without_nya(word) for word in re.findall(r"[^\W_]+", words.casefold()) if word != "nya")


def label(words: str) -> str:
    """The label of "tanggal belinya" is "Tanggal Beli". Capitals that the user typed stay, unless all are."""
    if re.fullmatch(r"\w+_\w+", words):
        words = re.sub(r"^x_|_ids?$", "", words).replace("_", " ")
    typed = re.sub(r"[- ]nya\b", "", words).split()
    if words.isupper() and max(map(len, typed)) > 4:
        typed = [word.lower() for word in typed]
    return " ".join(
        word if position and word in _SMALL_WORDS else word[0].upper() + word[1:]
        for position, word in enumerate(map(_without_nya, typed))
    )


def identifier(words: str, fallback: str, longest: int = LONGEST) -> str:
    words = re.sub("-$", " minus", words).replace("+", " plus ").replace("'", "")
    letters = unicodedata.normalize("NFKD", words).encode("ascii", "ignore")
    parts = re.findall(r"[a-z0-9]+", letters.decode().lower())
    while len(parts) > 1 and len("_".join(parts)) > longest:
        parts.pop()
    return "_".join(parts)[:longest] or fallback


def python_name(words: str, fallback: str, longest: int = LONGEST) -> str:
    name = identifier(words, fallback, longest)
    return f"{fallback}_{name}" if name[0].isdigit() or keyword.iskeyword(name) else name


def unused(name: str, taken: Container[str]) -> str:
    numbered = (f"{name}_{number}" if number > 1 else name for number in range(1, 1000))
    return next(candidate for candidate in numbered if candidate not in taken)


def _without_nya(word: str) -> str:
    return word[:-3] if word.endswith("nya") and len(word) > 5 and word.lower() not in _ENDS_IN_NYA else word
