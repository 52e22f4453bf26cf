"""Find the numbers of a request, with their scale and currency. What each is for is not decided here."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product

from teliti_agent.accounting.numerals import HALF, IN_FIGURES, IN_WORDS, from_figures, from_words, plain_spaces
from teliti_agent.language import Language, say
from teliti_verifiers.ledger import faults
from teliti_verifiers.ledger.stored import Currency

THOUSAND, MILLION, BILLION, TRILLION = (10**power for power in (3, 6, 9, 12))
SCALES = {
    **dict.fromkeys(("ribu", "rbu", "rebu", "rb", "k", "thousand"), (THOUSAND,)),
    **dict.fromkeys(("juta", "jta", "jt", "million", "millions", "milion", "mn"), (MILLION,)),
    **dict.fromkeys(("miliar", "milyar", "milliar", "miliyar", "milyard", "billion", "bn"), (BILLION,)),
    **dict.fromkeys(("triliun", "trilyun", "trillion", "t"), (TRILLION,)),
    # Miliar to one reader, million to another.
    **dict.fromkeys(("m", "mm", "mio", "mil"), (MILLION, BILLION)),
}
CURRENCIES = {
    "IDR": ("rp", "idr", "rupiah"),
    "USD": ("usd", "us$", "$", "dolar", "dollar", "dollars", "us dollars", "dolar as", "dolar amerika"),
    "SGD": ("sgd", "s$", "dolar singapura", "singapore dollars"),
    "AUD": ("aud", "a$", "dolar australia", "australian dollars"),
    "EUR": ("eur", "€", "euro", "euros"),
    "GBP": ("gbp", "£"),
    "JPY": ("jpy", "¥", "yen"),
    "CNY": ("cny", "rmb", "yuan"),
    "MYR": ("myr", "rm", "ringgit"),
    **{code: (code.lower(),) for code in ("HKD", "THB", "KRW", "CHF", "CAD", "INR", "SAR", "AED", "NZD", "VND")},
}
_CODES = {name: code for code, names in CURRENCIES.items() for name in names}
_CURRENCY = "|".join(map(re.escape, sorted(_CODES, key=len, reverse=True)))
_SCALE = "|".join(sorted(SCALES, key=len, reverse=True))
_LETTER = r"[^\W\d_]"

_START = re.compile(
    rf"(?:(?<!{_LETTER})(?P<currency>{_CURRENCY})\.? {{0,3}}(?P<sign>-)?|(?<![\w.,])|(?<=\D[.,])|(?<=(?<!{_LETTER})x))"
    rf"(?=\d|\b{_LETTER})",
    re.IGNORECASE,
)
_PART = re.compile(
    rf"(?:(?P<figures>{IN_FIGURES})|(?P<words>{IN_WORDS})|se(?=ribu|juta|mil[iy]ar)|a(?= (?:thousand|[mb]illion)))"
    rf"(?:(?P<gap> {{0,2}})(?P<scale>{_SCALE})(?P<roughly>(?<! \w)-?an|-?ish)?(?!{_LETTER}|(?<=jt) tempo)"
    rf"(?P<half> {HALF})?)?",
    re.IGNORECASE,
)
_JOIN = re.compile(r",? (?:and )?", re.IGNORECASE)
_NO_NOUN = re.compile(
    rf" *(?:$|[^\w %-])| (?:{_CURRENCY}|untuk|buat|ke|kepada|dari|dan|sudah|belum|termasuk|for|to|from|and|plus)\b",
    re.IGNORECASE,
)
_END = re.compile(
    rf" ?(?P<percent>%|(?:persen|percent)\b)|(?:[.,]-+)?(?: ?(?P<currency>{_CURRENCY})(?!\w|\.? ?\d))?", re.IGNORECASE
)
_ROUGHLY = re.compile(
    r"(?:\b(?:sekitar|sktr|kira(?:2|[- ]kira)|kurang lebih|kurleb|kisaran"
    r"|(?<!what )(?<!how )about|around|roughly|approx\w*\.?)"
    r"|[~±]|\+/?-|(?<![\d.,/-])\d{1,3} ?[-–]) ?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Number:
    """`readings` holds one value if the number is clear, several if it is ambiguous, and none if it is malformed."""

    start: int
    end: int
    text: str
    readings: tuple[Decimal, ...]
    currency: str | None = None
    scale: str = ""
    percent: bool = False
    rough: bool = False

    @property
    def is_money(self) -> bool:
        """Whether its spelling alone says so."""
        grouped = re.search(r"\d[.,]\d{3}\b", self.text)
        return not self.percent and bool(self.currency or len(self.scale) > 1 or self.scale in ("k", "M") or grouped)


def find_numbers(text: str, language: Language) -> list[Number]:
    numbers, position, plain = [], 0, plain_spaces(text)
    while start := _START.search(plain, position):
        if number := _read(plain, start, language):
            numbers.append(replace(number, text=text[number.start : number.end]))
        position = number.end if number else start.end() + 1
    return numbers


def parse_amount(text: str, language: Language) -> Decimal | None:
    """The value of a text that is one clear amount and nothing else."""
    text = text.strip().rstrip(".")
    match find_numbers(text, language):
        case [Number(text=whole, readings=(value,), percent=False, rough=False)] if whole == text:
            return value
    return None


def _read(text: str, start: re.Match[str], language: Language) -> Number | None:
    parts = _parts(text, start.end())
    if not parts:
        return None
    values = [_values(part, language) for part in parts]
    stop, last = parts[-1].end(), parts[-1]
    if _is_no_scale(last):
        stop, values[-1] = last.end("figures"), from_figures(last["figures"])
    readings = [sum(choice, Decimal(0)) for choice in product(*values)]
    if len(parts) > 1 and not last["scale"] and readings:
        # "Dua juta lima ratus" and "dua juta lima" are what people say for 2.500.000.
        scale = SCALES[parts[-2]["scale"].lower()][0]
        readings += [readings[0] + rest * (scale // (10 if rest < 10 else THOUSAND) - 1) for rest in values[-1]]
    if last.end("scale") == stop and (tail := re.compile(r"\d+").match(text, stop)):
        stop, readings = tail.end(), []
    end = _END.match(text, stop)
    assert end
    currency = start["currency"] or end["currency"]
    number = Number(
        start.start(),
        end.end(),
        text[start.start() : end.end()],
        tuple(dict.fromkeys(readings)),
        _CODES[currency.lower()] if currency else None,
        parts[0]["scale"] or "",
        bool(end["percent"]),
        bool(last["roughly"] or _ROUGHLY.search(text, max(0, start.start() - 16), start.start())),
    )
    negative = start["sign"] or re.search(r"[^\S\n]-$", text[max(0, number.start - 2) : number.start])
    return replace(number, readings=tuple(-value for value in number.readings)) if negative else number


def _is_no_scale(part: re.Match[str]) -> bool:
    """In "5.000.000 jt 30 hari" jt is the due date, and in "360.000 K" K is the credit side."""
    if not (part["figures"] and part["gap"]):
        return False
    least = THOUSAND if part["scale"].lower() in ("k", "t") else MILLION
    return max(from_figures(part["figures"]), default=0) >= least


def _parts(text: str, position: int) -> list[re.Match[str]]:
    """The falling parts of "1 juta 250 ribu"."""
    parts: list[re.Match[str]] = []
    while (part := _PART.match(text, position)) and (not parts or _continues(parts[-1], part)):
        parts.append(part)
        join = _JOIN.match(text, part.end())
        if not part["scale"] or (join and join[0] != " " and not part["words"]):
            break
        position = join.end() if join else part.end()
    return parts


def _continues(earlier: re.Match[str], part: re.Match[str]) -> bool:
    if bool(earlier["figures"]) and bool(part["words"]):
        return False
    if not part["scale"]:
        # The "dua" of "lima juta dua unit" is a count.
        return bool(part["words"] and (from_words(part["words"]) >= 10 or _NO_NOUN.match(part.string, part.end())))
    small = not part["figures"] or re.fullmatch(r"\d{1,3}", part["figures"])
    return bool(small) and SCALES[part["scale"].lower()][-1] < SCALES[earlier["scale"].lower()][-1]


def _values(part: re.Match[str], language: Language) -> tuple[Decimal, ...]:
    scales = SCALES[part["scale"].lower()] if part["scale"] else (1,)
    if part["scale"] == "M" and part["gap"] and language == "id":
        scales = (BILLION,)
    if part["figures"]:
        counts = from_figures(part["figures"], say(language, ".", ",") if scales[0] > THOUSAND else None)
    else:
        counts = (from_words(part["words"]) if part["words"] else Decimal(1),)
    return tuple((count + Decimal("0.5") * bool(part["half"])) * scale for count in counts for scale in scales)


def figure(value: Decimal, language: Language) -> str:
    """With the language's separators, and no needless decimals."""
    text = f"{value.normalize():,f}"
    return say(language, text, text.translate(str.maketrans(",.", ".,")))


def money(amount: Decimal, currency: str) -> str:
    return faults.money(amount, Currency(currency))


def spelt_out(amount: Decimal, currency: str, language: Language) -> str:
    """In figures and, from a million up, in words too, so that a miscounted zero shows."""
    scales = (BILLION, say(language, "billion", "miliar")), (MILLION, say(language, "million", "juta"))
    words = [f" ({figure(amount / scale, language)} {word})" for scale, word in scales if amount >= scale]
    return money(amount, currency) + "".join(words[:1])
