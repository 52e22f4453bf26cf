"""From a field as it was asked for to its spec: type, choices, link, constraints and default."""

import re
from collections.abc import Collection
from typing import cast

from pydantic import ValidationError

from teliti_agent.coding import lookup, naming, prompts
from teliti_agent.coding.coherence import DATE_AND_TIME
from teliti_agent.coding.draft import Draft, Wish
from teliti_agent.coding.outline import Outline
from teliti_agent.coding.recall import model_names
from teliti_agent.coding.spec import LINK_DEFAULTS, NUMBERS, WITHOUT_COLUMN, Choice, FieldSpec, FieldType
from teliti_agent.judge import Judge, normalised, together
from teliti_agent.memory.tagger import Odds
from teliti_agent.rules import Refusal
from teliti_verifiers.index import Index

SURE = 0.7

# Within a family, a wrong guess still holds what the user meant to enter.
_FAMILIES = (("char", "text", "html"), ("int", "float", "money"), ("date", "datetime"), ("image", "file"))
_TYPE_NAMES = {
    "char": ("short text", "teks pendek"),
    "text": ("long text", "teks panjang"),
    "html": ("formatted text", "teks berformat"),
    "int": ("whole number", "bilangan bulat"),
    "float": ("decimal number", "bilangan desimal"),
    "money": ("amount of money", "nilai uang"),
    "bool": ("checkbox", "centang"),
    "date": ("date", "tanggal"),
    "datetime": ("date and time", "tanggal dan jam"),
    "choice": ("fixed choices", "pilihan tetap"),
    "image": ("image", "gambar"),
    "file": ("file", "berkas"),
    "link": ("link to one record", "tautan ke satu data"),
    "links": ("links to several records", "tautan ke beberapa data"),
}
# A developer who names Odoo's class means just that.
_BY_CLASS = {"char": "char", "Text": "text", "integer": "int", "float": "float", "monetary": "money", "html": "html"}
_ANY_LIST = re.compile(r"(?i)((our|the|odoo\S*) )?(list|[ck]atalog\w*|daftar|master)( kami| odoo)?")
_YES = r"ya|yes|true|on|aktif|enabled|(ter|di|ke)?centang|(di)?ceklis|checked|ticked|nyala|1"
_NO = r"no|false|off|tidak|nggak|gak|belum|kosong|mati|un(checked|ticked)|not|0"
_CURRENT = r"\b(today|now|current|present|(hari|hr|saat) ini|sekarang|login|logged|sedang masuk|me|env|pembuat)\b"


class FieldReader:
    def __init__(self, draft: Draft, index: Index, judge: Judge, outline: Outline | None = None) -> None:
        """Without an `outline`, a link can only point at one of Odoo's models."""
        self._outline = outline
        self._draft, self._tagging, self._index, self._judge = draft, draft.tagging, index, judge

    def read(self, wish: Wish, taken: Collection[str]) -> FieldSpec:
        own = self._own_link(wish)
        kind, words = own[0] if own else self._type(wish), wish.name.text
        label = naming.label(words)
        if units := [unit.text for unit in wish.said("unit") if kind != "money"]:
            label += f" ({units[0]})"
        # "Everything is required" cannot mean the checkboxes, which always have a value.
        required = [note for note in wish.said("req") if kind != "bool" or not self._shared(wish, note.first)]
        if (required and kind == "bool") or (wish.said("uniq") and kind in (*WITHOUT_COLUMN, "bool")):
            rule = (wish.said("uniq") or required)[0].text
            raise Refusal(
                self._judge.say(
                    f"I cannot build “{rule}” for “{words}”, whose type is {_TYPE_NAMES[kind][0]}.",
                    f"Saya belum bisa membuat “{rule}” untuk “{words}”, yang bertipe {_TYPE_NAMES[kind][1]}.",
                )
            )
        comodel = own[1] if own else None
        if kind in ("link", "links") and not own:
            # The name decides where the target is only hinted at: "department (the HR one)".
            spans = [*wish.said("to"), wish.name]
            clear = [span for span in spans if naming.plain(span.text) in model_names() or "." in span.text]
            target = spans[0] if spans[0].odds > 0.8 or not clear else clear[0]
            target = wish.name if _ANY_LIST.fullmatch(target.text) and self._is_odoos(wish) else target
            comodel = lookup.find_model(target, self._tagging, self._index, self._judge, bool(self._outline))
            comodel = self._outline.target(wish) if self._outline and comodel == lookup.OWN_LIST else comodel
        field = FieldSpec(
            name=_name(words, kind, taken),
            label=label[:200],
            type=kind,
            required=bool(required),
            unique=bool(wish.said("uniq")),
            choices=self._choices(wish) if kind == "choice" else (),
            comodel=comodel,
            source=self._draft.source(wish),
        )
        return self._with_default(field, wish.said("default")[-1].text) if wish.said("default") else field

    def _own_link(self, wish: Wish) -> tuple[FieldType, str] | None:
        """A field that is named after another model of the request, or that takes several of its own choices."""
        if not self._outline:
            return None
        stated = [next(iter(self._tagging.value(span, "type"))) for span in wish.said("type")]
        odds = self._tagging.value(wish.name, "type")
        if self._options(wish):
            return ("links", self._outline.target(wish, self._choices(wish))) if "links" in stated else None
        named = self._outline.named_by(wish)
        if not named or set(stated) - {"link", "links", "choice"} or odds["link"] + odds["links"] + odds["char"] < 0.5:
            return None
        return "links" if "links" in stated or (not stated and odds["links"] > odds["link"]) else "link", named.name

    def _is_odoos(self, wish: Wish) -> bool:
        return next(iter(lookup.model_odds(wish.name, self._tagging, self._index))) in self._index.models

    def _shared(self, wish: Wish, position: int) -> bool:
        others = (other for other in self._draft.wishes if other is not wish)
        return any(note.first == position for other in others for note in other.notes)

    def _type(self, wish: Wish) -> FieldType:
        odds = by_name = self._tagging.value(wish.name, "type")
        for stated in wish.said("type")[-2:]:
            said = self._tagging.value(stated, "type")
            kind = next(iter(said))
            if sum(by_name[each] for each in _family(kind)) < 0.01 and self._shared(wish, stated.first):
                # "All with decimals" is not said of the names among them.
                continue
            if named := _BY_CLASS.get(stated.text if stated.text == "Text" else stated.text.lower()):
                said = dict.fromkeys(said, 0.0) | {named: 1.0}
            if re.search(r"(?i)\b(long|panjang|pn?jn?g)\b", stated.text) and kind in _FAMILIES[0][:2]:
                return "text"
            if stated.text in ("text", "teks"):
                # To most people this is any text. Only a developer's `Text` means a long one.
                said = dict.fromkeys(said, 0.001) | {"char": 0.5, "text": 0.5}
            odds = normalised({kind: (odds[kind] + 0.01) ** 0.5 * said[kind] for kind in odds})
        best, choices = next(iter(odds)), [naming.plain(choice) for choice in self._options(wish)]
        if choices:
            if best == "links" and wish.said("type"):
                raise Refusal(
                    self._judge.say(
                        f"Several choices at once for “{wish.name.text}” need a model of their own.",
                        f"Beberapa pilihan sekaligus untuk “{wish.name.text}” butuh model tersendiri.",
                    )
                )
            yes_or_no = len(choices) == 2 and re.fullmatch(_YES, choices[0]) and re.fullmatch(_NO, choices[1])
            if yes_or_no or odds["choice"] > 0.2 or not wish.said("opt"):
                return "bool" if yes_or_no else "choice"
            return self._ask_type(wish, ["choice", best])
        if wish.said("to"):
            odds = normalised({kind: odds[kind] for kind in ("link", "links")})
        elif not wish.said("type"):
            odds = self._unstated(wish, odds)
        best = next(iter(odds))
        kinds = {next(iter(self._tagging.value(span, "type"))) for span in wish.said("type")}
        if "bool" in kinds and len(kinds) > 1:
            return self._ask_type(wish, sorted(kinds))
        if sum(by_name[kind] for kind in _family(best)) < 0.01 and best in ("link", "links", "bool"):
            # The words that state this type were probably said of another field, which was missed.
            return self._ask_type(wish, [next(iter(by_name)), best])
        if sum(odds.get(kind, 0) for kind in _family(best)) >= SURE:
            # A decimal field holds a whole number too, so it takes more than a slim margin to forbid decimals.
            unsure = best == "int" and odds["int"] < 0.55 and not wish.said("type")
            if best == "text" and (odds["text"] < 2 * odds.get("char", 0) or (by_name["text"] < 0.5 and not kinds)):
                return "char"
            if best == "html" and not re.search(r"(?i)html|rich|format|editor|bold|tebal", self._draft.source(wish)):
                return "text" if by_name["text"] + by_name["html"] > 0.5 else "char"
            return "float" if unsure else cast(FieldType, best)
        if not wish.said("type") and "links" not in odds and sum(odds[kind] for kind in _FAMILIES[0]) > 0.55:
            # Text holds whatever was meant.
            return "char"
        return self._ask_type(wish, list(odds)[:3])

    def _options(self, wish: Wish) -> list[str]:
        """The choices, which may be all that names the field: "indoor or outdoor"."""
        named = re.split(r"(?i)\s*/\s*|\s+(?:or|atau|ato|apa)\s+", wish.name.text)
        spans = wish.name, *wish.said("type")
        listed = len(named) > 2 and " " not in "".join(named)
        by_name = listed or (
            len(named) > 1 and any(self._tagging.value(span, "type")["choice"] > 0.6 for span in spans)
        )
        return [choice.text for choice in wish.said("opt")] or named * by_name

    def _unstated(self, wish: Wish, odds: Odds) -> Odds:
        """With no choices given it is no dropdown, and with no clear target it is no link: it is typed in."""
        if re.search(
            r"(?i)\b(url|tautan|link|e-?mail|surel)\b(?! (body|text|content|template))(?<!isi email)", wish.name.text
        ):
            return {"char": 1}
        if DATE_AND_TIME.search(wish.name.text):
            return {"datetime": 1}
        if self._is_a_quantity(wish):
            return {"float": 1}
        odds = dict(odds)
        odds["char"] += odds.pop("choice")
        if wish.said("unit") and sum(odds[kind] for kind in NUMBERS) > 0.15:
            return normalised({kind: odds[kind] for kind in NUMBERS})
        target, sure = next(iter(lookup.model_odds(wish.name, self._tagging, self._index).items()))
        known = target in self._index.models or (
            target == lookup.OWN_LIST and self._outline and self._draft.marked("sub")
        )
        if known and sure >= lookup.SURE and odds["link"] + odds["links"] > 0.5:
            return normalised({kind: odds[kind] for kind in ("link", "links")})
        if odds["links"] > 0.15:
            return normalised(odds)
        odds["char"] += odds.pop("link") + odds.pop("links")
        words = " ".join([wish.name.text, *(f"({unit.text})" for unit in wish.said("unit"))])
        shares = self._judge.vote(prompts.field_type(words))
        # The model sees the name alone. So it weighs the families, and within one it yields to a sure memory.
        support = {kind: sum(shares.get(prompts.TYPE_WORDS.get(k, ""), 0) for k in _family(kind)) for kind in odds}
        if odds["text"] < 0.85:
            support |= {kind: shares[prompts.TYPE_WORDS[kind]] for kind in ("char", "text")}
        return together(odds, support)

    def _is_a_quantity(self, wish: Wish) -> bool:
        """ "Jumlah" is an amount of money too, but not beside a price or a product and no other quantity."""
        others = " ".join(w.name.text for w in self._draft.wishes if w is not wish and w.owner == wish.owner)
        priced = re.search(r"(?i)\b(harga|hrg|tarif|produk|barang|bahan|item)", others)
        counted = re.search(r"(?i)\b(qty|kuantitas|banyak\w*|berat|volume|jumlah|jml)\b", others)
        bare = re.fullmatch(r"(jumlah|jml)( b(e?)ra?pa?)?", naming.plain(wish.name.text))
        return bool(bare and priced and not counted and not wish.said("unit"))

    def _ask_type(self, wish: Wish, kinds: list[str]) -> FieldType:
        options = {kind: self._judge.say(*_TYPE_NAMES[kind]) for kind in [*kinds, *_TYPE_NAMES]}
        question = f"What does “{wish.name.text}” hold?", f"Apa isi field “{wish.name.text}”?"
        return cast(FieldType, self._judge.choose(*question, options))

    def _choices(self, wish: Wish) -> tuple[Choice, ...]:
        said = self._options(wish)
        if said and wish.said("opt") and self._tagging.between(wish.name, wish.said("opt")[0]).strip() == ",":
            # In "whether it is red, green or blue", the first choice may have been taken for part of the name.
            last = wish.name.text.split()[-1]
            question = f"Is “{last}” one of the choices?", f"Apakah “{last}” salah satu pilihannya?"
            said = [last, *said] if self._judge.confirm(*question) else said
        while len(labels := {" ".join(text.casefold().split()): text for text in said if text.strip()}) < 2:
            said = self._judge.ask(
                f"What are the choices for “{wish.name.text}”? Separate them with commas.",
                f"Apa saja pilihan untuk “{wish.name.text}”? Pisahkan dengan koma.",
            ).split(",")
        choices: dict[str, Choice] = {}
        for text in labels.values():
            key = naming.unused(naming.identifier(text, "choice"), choices)
            choices[key] = Choice(key=key, label=naming.label(text.strip())[:200])
        return tuple(choices.values())

    def _with_default(self, field: FieldSpec, words: str) -> FieldSpec:
        while True:
            try:
                if (default := read_default(field, words)) is not None:
                    return FieldSpec.model_validate({**dict(field), "default": default})
            except ValidationError:
                pass
            words = self._judge.ask(
                f"I cannot read “{words}” as the default of “{field.label}”. Give it again, or - for none.",
                f"“{words}” tidak terbaca sebagai nilai default “{field.label}”. Tulis lagi, atau - bila tidak ada.",
            )
            if words.strip() == "-":
                return field


def _family(kind: str) -> tuple[str, ...]:
    return next((family for family in _FAMILIES if kind in family), (kind,))


def _name(words: str, kind: FieldType, taken: Collection[str]) -> str:
    suffix = {"link": "_id", "links": "_ids"}.get(kind, "")
    typed = re.fullmatch(r"[a-z]\w*_\w+", words, re.ASCII)
    stem = naming.python_name(words, "field", 45) if typed else naming.python_name(naming.label(words), "field")
    stem = re.sub(r"_ids?$", "", stem) if suffix else stem
    prefix = "is_" if kind == "bool" else "custom_"
    names = [stem + suffix, prefix + stem + suffix]
    return next((name for name in names if name not in taken), None) or naming.unused(names[1], taken)


def read_default(field: FieldSpec, words: str) -> bool | int | float | str | None:
    said = naming.plain(words)
    match field.type:
        case "bool":
            return False if re.search(rf"\b({_NO})\b", said) else True if re.search(rf"\b({_YES})\b", said) else None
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
