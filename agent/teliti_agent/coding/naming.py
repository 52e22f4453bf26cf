"""The user's own words: how they are compared, and how labels and technical names are made of them."""

import keyword
import re
import unicodedata
from collections.abc import Container

from rapidfuzz import fuzz

# PostgreSQL cuts names at 63 bytes, and a constraint's name holds both the table's and the field's.
LONGEST = 28
PRONOUN = re.compile(r"(it|this|that|this one|that one|ini|itu|dia|(the|this|that) field|(field|kolom)( ini| itu)?)")

_SMALL_WORDS = {"a", "an", "and", "at", "by", "for", "in", "of", "on", "or", "per", "the", "to"}
_SMALL_WORDS |= {"atau", "dan", "dari", "di", "ke", "untuk", "yang"}
_ENDS_IN_NYA = {"hanya", "punya", "tanya", "kenya", "lainnya", "sebelumnya", "berikutnya", "selanjutnya", "penanya"}
ABBREVIATIONS = {
    "no": "nomor",
    "nomer": "nomor",
    "tgl": "tanggal",
    "jml": "jumlah",
    "ket": "keterangan",
    "qty": "quantity",
}
ABBREVIATIONS |= {"number": "nomor", "num": "nomor", "nr": "nomor"}


def plain(words: str) -> str:
    """The form in which two spellings of a phrase are compared."""
    return " ".join(_without_nya(word) for word in re.findall(r"[^\W_]+", words.casefold()) if word != "nya")


def likeness(mention: str, name: str) -> float:
    """Mostly how much of the mention is in the name: "the code" is "asset code", and less so "old asset code"."""
    said, named = ([ABBREVIATIONS.get(word, word) for word in plain(text).split()] or [""] for text in (mention, name))

    def share(words: list[str], others: list[str]) -> float:
        return sum(any(_same_word(word, other) for other in others) for word in words) / len(words)

    return max(0.75 * share(said, named) + 0.25 * share(named, said), 0.6 * share(named, said))


def _same_word(one: str, other: str) -> bool:
    return fuzz.ratio(one, other) >= 78 or (min(len(one), len(other)) > 3 and (one in other or other in one))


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
