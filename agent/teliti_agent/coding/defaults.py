"""A field's default, from the words for it."""

import re

from pydantic import ValidationError

from teliti_agent.coding import lookup, naming
from teliti_agent.coding.spec import LINK_DEFAULTS, FieldSpec
from teliti_agent.judge import Judge

YES = r"ya|yes|true|on|aktif|enabled|(ter|di|ke)?centang|(di)?ceklis|checked|ticked|nyala|1"
NO = r"no|false|off|tidak|nggak|gak|belum|kosong|mati|un(checked|ticked)|not|0"
_CURRENT = r"\b(today|now|current|present|(hari|hr|saat) ini|sekarang|login|logged|sedang masuk|me|env|pembuat)\b"


def with_default(field: FieldSpec, words: str, judge: Judge) -> FieldSpec:
    while True:
        try:
            if (default := read_default(field, words)) is not None:
                return FieldSpec.model_validate({**dict(field), "default": default})
        except ValidationError:
            pass
        words = judge.ask(
            f"I cannot read “{words}” as the default of “{field.label}”. Give it again, or - for none.",
            f"“{words}” tidak terbaca sebagai nilai default “{field.label}”. Tulis lagi, atau - bila tidak ada.",
        )
        if words.strip() == "-":
            return field


def read_default(field: FieldSpec, words: str) -> bool | int | float | str | None:
    said = naming.plain(words)
    match field.type:
        case "bool":
            return False if re.search(rf"\b({NO})\b", said) else True if re.search(rf"\b({YES})\b", said) else None
        case "int" | "float" | "money":
            return _number(words)
        case "date" | "datetime":
            return {"date": "today", "datetime": "now"}[field.type] if re.search(_CURRENT, said) else words.strip()
        case "choice":
            found = lookup.spelt_like(words, {choice.key: [choice.label] for choice in field.choices})
            return found[0] if len(found) == 1 else None
        case "link":
            return LINK_DEFAULTS.get(field.comodel or "") if re.search(_CURRENT, said) else None
    return words


def _number(words: str) -> int | float | None:
    """Only what reads one way in both languages: "1.500" is 1.5 to some and 1500 to others."""
    digits = re.sub(r"^rp\.?\s*|\s*%$", "", words.strip().casefold())
    if scaled := re.fullmatch(r"(\d{1,9}) ?(rb|ribu|jt|juta)", digits):
        return int(scaled[1]) * (1000 if scaled[2][0] == "r" else 1_000_000)
    if re.fullmatch(r"-?\d{1,15}", digits):
        return int(digits)
    if re.fullmatch(r"\d{1,3}(\.000|,000|(\.\d{3}){2,4}|(,\d{3}){2,4})", digits):
        return int(re.sub(r"\D", "", digits))
    return float(digits.replace(",", ".")) if re.fullmatch(r"-?\d{1,15}[.,]\d{1,2}", digits) else None
