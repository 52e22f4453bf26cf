"""One number as people write it: in figures with either separator, or in Indonesian or English words."""

import re
from decimal import Decimal

_INDONESIAN = "nol satu dua tiga empat lima enam tujuh delapan sembilan sepuluh sebelas"
_ENGLISH = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORDS = {
    **{word: value for names in (_INDONESIAN, _ENGLISH) for value, word in enumerate(names.split())},
    **{word: 20 + 10 * position for position, word in enumerate(_TENS.split())},
    "seratus": 100,
}

_DIGIT = "(?:{})".format("|".join(word for word, value in WORDS.items() if value < 10))
_BELOW_100 = (
    rf"(?:{_DIGIT} ?belas|(?:{_DIGIT} ?puluh|{_TENS.replace(' ', '|')})(?:[ -]{_DIGIT}\b)?"
    rf"|{'|'.join(word for word, value in WORDS.items() if value < 20)})\b"
)
_BELOW_1000 = rf"(?:(?:seratus|(?:{_DIGIT}|a) ?(?:ratus|hundred))\b(?: (?:and )?{_BELOW_100})?|{_BELOW_100})"
HALF = r"(?:setengah|and a half)\b"

IN_WORDS = rf"(?:{_BELOW_1000}(?: {HALF}| (?:koma|point)(?: {_BELOW_100})+)?|setengah\b|half an?\b)"
IN_FIGURES = rf"(?:\d{{1,3}}(?: \d{{3}}){{2,4}}(?![.,]?\d)|\d+(?:[.,]\d+)*(?: {HALF})?)"


def plain_spaces(text: str) -> str:
    """Odoo, spreadsheets and word processors put no-break spaces in amounts and dates. Positions stay as they are."""
    return re.sub(r"[\u00a0\u2007\u2009\u202f]", " ", text)


def from_words(text: str) -> Decimal:
    """The value of a match of `IN_WORDS`."""
    whole, *fraction = re.split(r" (?:koma|point) ", text.casefold())
    half = Decimal("0.5") if re.search("setengah|half", whole) else 0
    value = last = 0
    for word in re.findall(r"seratus|sebelas|sepuluh|belas|puluh|ratus|hundred|\w+?(?=belas|puluh|ratus|\b)", whole):
        if word in WORDS:
            last = WORDS[word]
            value += last
        elif word in ("belas", "puluh", "ratus", "hundred"):
            value += {"belas": 10, "puluh": 9 * last}.get(word, 100 * (last or 1) - last)
    if not fraction:
        return Decimal(value) + half
    return Decimal(f"{value}." + "".join(str(from_words(part)) for part in re.findall(_BELOW_100, fraction[0])))


def from_figures(text: str, decimal_mark: str | None = None) -> tuple[Decimal, ...]:
    """Each way to read a match of `IN_FIGURES`: none if it is malformed.

    Three digits after a lone mark are thousands. Before a scale word they may be decimals, so the language's own
    `decimal_mark` is given there: that mark is read as decimal, and the other one both ways.
    """
    figures, halves = re.subn(f" {HALF}", "", text, flags=re.IGNORECASE)
    figures = figures.replace(" ", "")
    readings = []
    if grouped := re.fullmatch(r"([1-9]\d{0,2}([.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d{1,2}))?", figures):
        readings.append(Decimal(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"))
    if plain := re.fullmatch(r"(\d+)(?:([.,])(\d+))?", figures):
        decimal = Decimal(f"{plain[1]}.{plain[3] or 0}")
        if len(plain[3] or "") < 3 or plain[1] == "0" or plain[2] == decimal_mark:
            readings = [decimal]
        elif decimal_mark:
            readings.append(decimal)
    return tuple(reading + Decimal("0.5") * halves for reading in readings)
